# What earlier releases promised. tests/compat holds today's code to it.
#
# make baselines   records additions to the C ABI. Other fragments add their targets to BASELINES.

BASELINES += c-baseline
E2E_NEEDS += compat-needs

.PHONY: baselines c-baseline compat-needs need-abidiff

baselines: $$(BASELINES)

compat-needs: $(SHARED) $(PKG_CONFIG_FILE) build/include/schedmetrics.h $$(JAR) need-go need-abidiff

need-abidiff:
	@mk/need abidiff abigail-tools

c-baseline: need-abidiff
	tests/abi/describe include/schedmetrics.h tests/abi
