# The Rust library. It is laid out under build/ as it is under a prefix, so everything else in the
# tree builds against it as a user's program would.

PROFILE ?= release
PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
SONAME := libschedmetrics.so.$(firstword $(subst ., ,$(VERSION)))
CARGO_TARGET := $(or $(CARGO_TARGET_DIR),target)
PROFILE_FOLDER := $(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
CARGO_OUT := $(CARGO_TARGET)/$(PROFILE_FOLDER)
# For `cargo rustc`. The manifest has only the Rust library, beside which these would lose their LTO.
C_LIBRARY := --lib --features capi --crate-type cdylib,staticlib

SHARED := build/lib/libschedmetrics.so
STATIC := build/lib/libschedmetrics.a
PKG_CONFIG_FILE := build/lib/pkgconfig/schedmetrics.pc
# What `make install` copies, by its path under build/. Other fragments may add to it.
INSTALLED := $(STATIC) $(PKG_CONFIG_FILE) $(patsubst %,build/%,$(wildcard include/*.* include/*/*))
# For programs in build/ that use the shared library.
LINK_SHARED := -Lbuild/lib -lschedmetrics -Wl,-rpath,$(CURDIR)/build/lib

CBINDGEN_VERSION := 0.29.4
CBINDGEN := build/tools/cbindgen-$(CBINDGEN_VERSION)/bin/cbindgen

LINTS += lint-rust lint-header lint-shell
TESTS += test-rust
SOAKS += soak-model
DOCS += build/docs/rust

.PHONY: cargo-build install header lint-rust lint-header lint-shell test-rust soak-model build/docs/rust

# Cargo runs only after a change, so that `sudo make install` does not need it.
$(CARGO_OUT)/libschedmetrics.so: Cargo.toml Cargo.lock build.rs $(shell find src)
	@cargo rustc --locked --profile $(PROFILE) $(C_LIBRARY) >&2
	@touch $@

cargo-build: $(CARGO_OUT)/libschedmetrics.so

# Copied only when they differ, so that what links them is not rebuilt in vain.
build/lib/$(SONAME): cargo-build
	@install -D --compare $(CARGO_OUT)/libschedmetrics.so $@

build/whole.a: cargo-build
	@install -D --compare --mode 644 $(CARGO_OUT)/libschedmetrics.a $@

$(SHARED): build/lib/$(SONAME)
	@ln -sf $(SONAME) $@

$(STATIC): $(SHARED) build/whole.a
	mk/seal-archive $@ $^

$(PKG_CONFIG_FILE): mk/schedmetrics.pc.in Cargo.toml
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@

build/include/%: include/%
	@install -D --mode 644 $< $@

install: $(SHARED) $$(INSTALLED)
	install -D build/lib/$(SONAME) '$(DESTDIR)$(PREFIX)/lib/$(SONAME)'
	ln -sf $(SONAME) '$(DESTDIR)$(PREFIX)/lib/libschedmetrics.so'
	for file in $(INSTALLED:build/%=%); do install -D --mode 644 build/$$file '$(DESTDIR)$(PREFIX)'/$$file; done
	if [[ -z '$(DESTDIR)' && -w /etc/ld.so.cache ]]; then /sbin/ldconfig; fi

$(CBINDGEN):
	cargo install --quiet --locked --debug --root $(@D)/.. --version $(CBINDGEN_VERSION) cbindgen

header: $(CBINDGEN)
	$(CBINDGEN) --quiet --config cbindgen.toml --output include/schedmetrics.h src/ffi/mod.rs

lint-header: $(CBINDGEN)
	$(CBINDGEN) --quiet --config cbindgen.toml src/ffi/mod.rs | diff -u include/schedmetrics.h -

# The reference starts at schedmetrics/index.html.
build/docs/rust:
	RUSTDOCFLAGS=--deny=warnings cargo doc --quiet --locked --no-deps
	$(RM) -r $@
	mkdir -p $(@D)
	cp -r $(CARGO_TARGET)/doc $@

lint-rust: build/docs/rust
	cargo fmt --check
	rustfmt --check --edition 2024 tests/rust/*.rs
	cargo clippy --locked --all-targets --features capi -- -D warnings
	cargo clippy --locked --no-default-features -- -D warnings
	cargo clippy --locked --no-default-features --features capi -- -D warnings

lint-shell:
	mk/need shellcheck shellcheck
	grep -rlI --exclude-dir={.git,build,target} '^#!/usr/bin/env bash' . | xargs shellcheck

test-rust:
	cargo test --locked --features capi

soak-model:
	SEEDS=300 cargo test --locked --profile soak tests::naive
