# make            the shared and the static library, in build/lib
# make run        an example scheduler that serves its metrics; ADDR=host:port moves it
# make test       every linter and test
# make soak       the long forms of the stress tests
# make bench      this library beside its peers
# make docs       the API reference of each language, in build/docs
# make install    to PREFIX, under DESTDIR
# make dist       the release, for each of PLATFORMS, in build/dist
#
# PROFILE=dev builds the library quickly, without optimisation.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.DEFAULT_GOAL := all

# Each fragment adds its own targets to LINTS, TESTS, SOAKS and DOCS.
FIRST_FRAGMENTS := mk/library.mk mk/platforms.mk
include $(FIRST_FRAGMENTS)
include $(filter-out $(FIRST_FRAGMENTS),$(sort $(wildcard mk/*.mk)))

.PHONY: all lint test soak docs clean

all: $(SHARED) $(STATIC)
lint: $(LINTS)
soak: $(SOAKS)
docs: $(DOCS)

# The end-to-end tests take longest. As a prerequisite they would start last, and run alone.
test: e2e-needs
	$(MAKE) --no-print-directory run-e2e lint $(TESTS)

clean:
	rm -rf build target java/target java/*/target
