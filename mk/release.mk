# The release: a tarball for each platform, the jars and their Maven repository.

TARBALLS = $(PLATFORMS:%=$(DIST)/schedmetrics-$(VERSION)-%.tar.gz)
# The files of a prefix that are the same on every platform, by their paths under build/.
PORTABLE = $(patsubst build/%,%,$(filter-out $(STATIC),$(INSTALLED)))
COMPANIONS := schedmetrics-yunikorn schedmetrics-slurm
# The static companions of a platform's architecture, if musl is among PLATFORMS for it.
companions_for = $(foreach musl,$(filter $(1:-musl=)-musl,$(PLATFORMS)),$(COMPANIONS:%=build/platforms/$(musl)/%))
HOST_ARCH := $(shell uname -m)
# One build for each architecture and for each C library.
QUICK_PLATFORMS := linux-$(HOST_ARCH) linux-$(filter-out $(HOST_ARCH),x86_64 aarch64)-musl
RELEASE_TESTS := tests/test_dist.py tests/test_platforms.py

E2E_NEEDS += dist-quick need-emulation
SOAKS += soak-release

.PHONY: dist clean-dist dist-quick soak-release need-emulation

dist: clean-dist
	$(MAKE) --no-print-directory $(TARBALLS) dist-java $(if $(GO_MODULE),dist-go)

clean-dist:
	$(RM) -r build/stage $(DIST)/schedmetrics-* $(DIST)/maven $(DIST)/go
	mkdir -p $(DIST)

$(DIST)/schedmetrics-$(VERSION)-%.tar.gz: STAGE = build/stage/schedmetrics-$(VERSION)-$*
$(DIST)/schedmetrics-$(VERSION)-%.tar.gz: build/platforms/%/libschedmetrics.so build/platforms/%/libschedmetrics.a \
		$$(addprefix build/,$$(PORTABLE)) build/go-module $$(call companions_for,$$*)
	install -D build/platforms/$*/libschedmetrics.so $(STAGE)/lib/$(SONAME)
	ln -s $(SONAME) $(STAGE)/lib/libschedmetrics.so
	install --mode 644 build/platforms/$*/libschedmetrics.a $(STAGE)/lib
	for file in $(PORTABLE); do install -D --mode 644 build/$$file $(STAGE)/$$file; done
	$(if $(call companions_for,$*),install -D --target-directory $(STAGE)/bin $(call companions_for,$*))
	cp CMakeLists.txt $(STAGE)
	mkdir -p $(STAGE)/share/schedmetrics
	cp -r deploy monitoring docs examples tools README.md CHANGELOG.md CONTRIBUTING.md LICENSE $(STAGE)/share/schedmetrics
	cp -r build/go-module $(STAGE)/share/schedmetrics/go
	tar --create --gzip --sort=name --owner=0 --group=0 --file $@ -C $(dir $(STAGE)) $(notdir $(STAGE))

.SECONDARY: $(PLATFORM_SHARED) $(PLATFORM_STATIC) $(foreach platform,$(PLATFORMS),$(call companions_for,$(platform)))

# What `make test` tries. It is not optimised, so it stays out of build/dist.
dist-quick:
	$(MAKE) --no-print-directory dist PROFILE=dev PLATFORMS='$(QUICK_PLATFORMS)' DIST=build/dist-quick

# The whole release, made in a fresh clone.
soak-release: $$(VENV)/installed need-emulation need-cmake need-pkg-config $(CROSS_TOOLS)/installed
	clone=$$(mktemp -d); trap 'rm -rf "$$clone"' EXIT; git clone --quiet file://$(CURDIR) $$clone; \
		$(MAKE) -C $$clone dist; SOAK=1 DIST=$$clone/build/dist $(PYTEST) $(RELEASE_TESTS)

need-emulation: build/sysroots/x86_64/unpacked build/sysroots/aarch64/unpacked $$(COMMA_LOCALE)
	mk/need qemu-aarch64 qemu-user

build/sysroots/%/unpacked: mk/unpack-sysroot
	$< $* $(@D)
	touch $@
