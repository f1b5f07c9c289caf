# The release, and the baseline of its C ABI.

RELEASE := schedmetrics-$(VERSION)-linux-$(shell uname -m)
RELEASE_SHARE := build/stage/$(RELEASE)/share/schedmetrics

E2E_NEEDS += need-abigail dist
SOAKS += soak-clone

.PHONY: dist soak-clone need-abigail abi-baseline

dist: $$(JARS)
	$(RM) -r build/stage build/dist
	$(MAKE) --no-print-directory install DESTDIR=build/stage PREFIX=/$(RELEASE)
	mkdir -p build/dist $(RELEASE_SHARE)
	cp -r go monitoring docs examples README.md CONTRIBUTING.md LICENSE $(RELEASE_SHARE)
	tar --create --gzip --sort=name --owner=0 --group=0 --file build/dist/$(RELEASE).tar.gz -C build/stage $(RELEASE)
	for jar in $(JARS); do cp $$jar build/dist/$$(basename $$jar .jar)-$(VERSION).jar; done

# The same test as in `make test`, on a release made from a fresh clone.
soak-clone: $$(VENV)/installed
	clone=$$(mktemp -d); trap 'rm -rf "$$clone"' EXIT; git clone --quiet file://$(CURDIR) $$clone; \
		$(MAKE) -C $$clone dist; DIST=$$clone/build/dist $(PYTEST) tests/test_dist.py

need-abigail:
	mk/need abidiff abigail-tools

abi-baseline: need-abigail
	tests/abi/describe include/schedmetrics.h tests/abi
