# The Java binding and the Hadoop adapter. `make jars` builds them in build/java.

JAR := build/java/schedmetrics.jar
JARS := $(JAR)

# Maven's runs are short, so a quick start is worth more than the best code.
MVN := MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC $${MAVEN_OPTS:-}" mvn --batch-mode --quiet --file java/pom.xml
JAR_LIBRARY := build/java/native/$(shell uname -s | tr A-Z a-z)-$(shell uname -m)/libschedmetrics.so
java_sources = java/pom.xml java/$1/pom.xml $(shell find java/$1/src/main -type f)

.PHONY: jars need-java

jars: $(JARS)

need-java:
	@mk/need javac default-jdk-headless
	@mk/need mvn maven

$(JAR_LIBRARY): build/lib/$(SONAME)
	@mkdir -p $(@D)
	objcopy --strip-debug $< $@

$(JAR): $(JAR_LIBRARY) $(call java_sources,binding) | need-java
	$(MVN) --projects binding -Dmaven.test.skip package >&2
	cp java/binding/target/schedmetrics-$(VERSION).jar $@
