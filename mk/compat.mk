# What release 1.0 promised. tests/compat holds today's code to it.
#
# make baselines   records additions to every API. Other fragments add their targets to BASELINES.

BASELINES += native-baselines
E2E_NEEDS += compat-needs

.PHONY: baselines native-baselines compat-needs

baselines: $$(BASELINES)

compat-needs: $(SHARED) $(PKG_CONFIG_FILE) build/include/schedmetrics.h $$(JAR) need-go
	@mk/need abidiff abigail-tools
	@mk/need clang++ clang

native-baselines: compat-needs $$(VENV)/installed
	tests/abi/describe include/schedmetrics.h tests/abi
	cd tests && ../$(VENV)/bin/python -m compat.renew
