# The release, and the baseline of its C ABI.

E2E_NEEDS += need-abigail $(STATIC)

.PHONY: need-abigail abi-baseline

need-abigail:
	mk/need abidiff abigail-tools

abi-baseline: need-abigail
	tests/abi/describe include/schedmetrics.h tests/abi
