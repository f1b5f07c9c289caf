# The plugin on a real ResourceManager. tests/yarn plays its nodes and applications.
#
# make bench-yarn   the cost of a poll at 1,000 nodes and 50,000 containers, and of a heartbeat with 20,000 asks

HADOOP_VERSIONS := 3.3.6 3.4.2 3.5.0
HADOOP_NEWEST := $(lastword $(HADOOP_VERSIONS))
YARN_CLUSTER := build/yarn/classes/Cluster.class

E2E_NEEDS += yarn-needs
SOAKS += soak-yarn

.PHONY: yarn-needs soak-yarn bench-yarn

yarn-needs: $$(JARS) $(YARN_CLUSTER) build/yarn/$(firstword $(HADOOP_VERSIONS)).classpath $$(VENV)/installed

build/yarn/%.classpath: tests/yarn/pom.xml | need-java
	mvn --batch-mode --quiet --file $< -Dhadoop.version=$* -Dmdep.outputFile=$(CURDIR)/$@ \
		org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath
	@touch $@

$(YARN_CLUSTER): $(wildcard tests/yarn/*.java) build/yarn/$(HADOOP_NEWEST).classpath
	@javac -proc:none -Xlint:all,-path,-classfile -Werror -cp "$$(cat $(filter %.classpath,$^))" -d $(@D) $(filter %.java,$^)

soak-yarn: yarn-needs $(HADOOP_VERSIONS:%=build/yarn/%.classpath)
	HADOOP_VERSIONS='$(HADOOP_VERSIONS)' $(PYTEST) tests/yarn $(PYTEST_ARGS)

bench-yarn: yarn-needs
	cd tests && ../$(VENV)/bin/python -m yarn.measure
