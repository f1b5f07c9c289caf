# The library for each platform of a release, in build/platforms/PLATFORM. Zig is the C compiler and linker of all of them.

PLATFORMS ?= linux-x86_64 linux-x86_64-musl linux-aarch64 linux-aarch64-musl
DIST ?= build/dist
GLIBC_FLOOR := 2.17

PLATFORM_SHARED = $(PLATFORMS:%=build/platforms/%/libschedmetrics.so)
PLATFORM_STATIC = $(PLATFORMS:%=build/platforms/%/libschedmetrics.a)

ZIG_VERSION := 0.17.1
ZIGBUILD_VERSION := 0.24.1
CROSS_TOOLS := build/tools/zig-$(ZIG_VERSION)-zigbuild-$(ZIGBUILD_VERSION)
export ZIG := $(CURDIR)/$(CROSS_TOOLS)/bin/python-zig

# Each takes a platform.
platform_arch = $(word 2,$(subst -, ,$1))
is_musl = $(filter %-musl,$1)
rust_target = $(call platform_arch,$1)-unknown-linux-$(if $(call is_musl,$1),musl,gnu)
glibc_suffix = $(if $(call is_musl,$1),,.$(GLIBC_FLOOR))
platform_cc = $(ZIG) cc -target $(subst -unknown,,$(call rust_target,$1))$(call glibc_suffix,$1)
binutils_prefix = $(call platform_arch,$1)-linux-gnu-
platform_out = $(CARGO_TARGET)/$(call rust_target,$1)/$(PROFILE_FOLDER)

SOAKS += soak-macos

.PHONY: soak-macos ask-cargo
.PRECIOUS: build/platforms/%/cargo.so build/platforms/%/cargo.a

$(CROSS_TOOLS)/installed:
	$(NEED_VENV)
	python3 -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check ziglang==$(ZIG_VERSION) cargo-zigbuild==$(ZIGBUILD_VERSION)
	touch $@

# Rust makes no shared library for musl unless it is told that musl is shared too.
build/platforms/%/cargo.so build/platforms/%/cargo.a: ask-cargo $(CROSS_TOOLS)/installed
	mk/need $(call binutils_prefix,$*)ld binutils-$(subst _,-,$(call platform_arch,$*))-linux-gnu
	rustup --quiet target add $(call rust_target,$*)
	PATH=$(CURDIR)/$(CROSS_TOOLS)/bin:$$PATH RUSTFLAGS='-C target-feature=-crt-static' \
		CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false \
		cargo-zigbuild rustc --quiet --locked --profile $(PROFILE) $(C_LIBRARY) --target $(call rust_target,$*)$(call glibc_suffix,$*)
	install -D --compare $(call platform_out,$*)/libschedmetrics.so $(@D)/cargo.so
	install -D --compare --mode 644 $(call platform_out,$*)/libschedmetrics.a $(@D)/cargo.a

build/platforms/%/libschedmetrics.so: build/platforms/%/cargo.so
	$(call binutils_prefix,$*)objcopy --strip-debug $< $@

# Not every compiler for musl brings an unwinder, so those archives carry Rust's.
build/platforms/%/libschedmetrics.a: build/platforms/%/cargo.so build/platforms/%/cargo.a
	BINUTILS_PREFIX=$(call binutils_prefix,$*) mk/seal-archive $@ $^ \
		$(if $(call is_musl,$*),$$(rustc --print target-libdir --target $(call rust_target,$*))/self-contained/libunwind.a)

# Nothing is linked, so this takes no SDK. Zig compiles the C parts of the dependencies.
soak-macos: $(CROSS_TOOLS)/installed
	rustup --quiet target add aarch64-apple-darwin
	PATH=$(CURDIR)/$(CROSS_TOOLS)/bin:$$PATH cargo-zigbuild check --quiet --locked --features capi --target aarch64-apple-darwin
