# The Java binding, the Hadoop adapter and the collector for client_java. `make jars` builds them in build/java.

JAR := build/java/schedmetrics.jar
HADOOP_JAR := build/java/schedmetrics-hadoop.jar
COLLECTOR_JAR := build/java/schedmetrics-prometheus.jar
JARS := $(JAR) $(HADOOP_JAR) $(COLLECTOR_JAR)
# The collector is tested beside these versions of Micrometer and client_java.
NEIGHBOURS := $(addprefix build/java/neighbours/,1.13.15+1.2.1 1.16.0+1.10.0)

# Maven's runs are short, so a quick start is worth more than the best code. They share folders, so they take turns.
MVN := MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC $${MAVEN_OPTS:-}" flock java/pom.xml \
	mvn --batch-mode --quiet --file java/pom.xml -Drevision=$(VERSION)
JAVAC := javac --release 8 -encoding UTF-8 -Xlint:all,-options -Werror
JAR_PLATFORM := $(shell uname -s | tr A-Z a-z)-$(shell uname -m)$(if $(findstring musl,$(shell ldd --version 2>&1)),-musl)
JAR_LIBRARY := build/java/native/$(JAR_PLATFORM)/libschedmetrics.so
JAVA_GENERATED := build/java/generated/schedmetrics/Native.java
java_sources = java/pom.xml java/$1/pom.xml $(shell find java/$1/src/main -type f)

REPLAYS += build/replay-java
E2E_NEEDS += $(JAR) $(COLLECTOR_JAR) $(NEIGHBOURS)
LINTS += lint-java
TESTS += test-java
SOAKS += soak-java

.PHONY: jars dist-java need-java lint-java test-java soak-java

jars: $(JARS)

need-java:
	@mk/need javac default-jdk-headless
	@mk/need mvn maven

$(JAR_LIBRARY): build/lib/$(SONAME)
	@mkdir -p $(@D)
	objcopy --strip-debug $< $@

# Header.java is written with it.
$(JAVA_GENERATED): java/Generate.java include/schedmetrics.h $(sort $(wildcard src/jni/*.rs)) | need-java
	$(RM) -r $(@D)
	java -XX:TieredStopAtLevel=1 $< $(@D) $(filter-out $<,$^)

$(JAR): $(JAR_LIBRARY) $(JAVA_GENERATED) $(call java_sources,binding) | need-java
	$(MVN) --projects binding -Dmaven.test.skip package >&2
	cp java/binding/target/schedmetrics-$(VERSION).jar $@

$(HADOOP_JAR): $(call java_sources,hadoop)
$(COLLECTOR_JAR): $(call java_sources,prometheus)
$(HADOOP_JAR) $(COLLECTOR_JAR): build/java/schedmetrics-%.jar: $(JAR)
	$(MVN) --projects $* --also-make -Dmaven.test.skip package >&2
	cp java/$*/target/schedmetrics-$*-$(VERSION).jar $@

build/java/neighbours/%: tests/java/neighbours/pom.xml | need-java
	$(RM) -r $@
	mvn --batch-mode --quiet --file $< dependency:copy-dependencies -DoutputDirectory=$(CURDIR)/$@ \
		-Dmicrometer.version=$(firstword $(subst +, ,$*)) -Dclient.version=$(lastword $(subst +, ,$*))

# The release's Maven repository, whose binding holds the library of every platform, and a copy of each jar beside it.
dist-java: $$(PLATFORM_SHARED) $(JAVA_GENERATED) | need-java
	$(RM) -r java/target/dist java/*/target/dist build/java/dist-native $(DIST)/maven
	for platform in $(PLATFORMS); do \
		install -D --mode 644 build/platforms/$$platform/libschedmetrics.so -t build/java/dist-native/$$platform; done
	$(MVN) --activate-profiles dist -Dnative.folder=$(CURDIR)/build/java/dist-native \
		-DaltDeploymentRepository=dist::file:$(abspath $(DIST))/maven deploy >&2
	cp $(DIST)/maven/schedmetrics/*/$(VERSION)/*-$(VERSION).jar $(DIST)

# The API reference of the binding and the collector.
build/docs/java: $(JAVA_GENERATED) $(call java_sources,binding) $(call java_sources,prometheus) $(lastword $(NEIGHBOURS))
	$(RM) -r $@
	javadoc -quiet -Xdoclint:all,-missing -Werror -notimestamp -d $@ -windowtitle 'schedmetrics $(VERSION)' \
		-cp $(lastword $(NEIGHBOURS))/prometheus-metrics-model-$(lastword $(subst +, ,$(NEIGHBOURS))).jar \
		-sourcepath java/binding/src/main/java:java/prometheus/src/main/java:build/java/generated \
		schedmetrics schedmetrics.prometheus

build/replay-java: $(wildcard tools/replay-java/*) $(JAR)
	@mkdir -p build/java/replay
	$(JAVAC) -cp $(JAR) -d build/java/replay $(filter %.java,$^)
	install tools/replay-java/replay-java $@

lint-java: need-java
	$(MVN) --non-recursive checkstyle:check

# -Xcheck:jni only warns of most faults, so its warnings are looked for.
define run_java_tests
$(MVN) test $1 2>&1 | tee build/java/$@.log
! grep -E 'WARNING in native method|WARNING: JNI|Warning: (Calling other JNI|SIG)' build/java/$@.log
endef

test-java: $(JAR_LIBRARY) $(JAVA_GENERATED) need-java
	$(call run_java_tests,$(JAVA_TEST_ARGS))

soak-java: $(JAR) $(SHARED) $$(VENV)/installed
	$(call run_java_tests,--projects binding -Dschedmetrics.soak=20)
	SOAK=1 $(PYTEST) tests/test_jar.py -k 'large_heap or large_subtree'
