# The tests behind docs/reliability.md. `make reliability-races` runs one program; SEED=n changes its random choices.

RELIABILITY := c-tests/reliability
RELIABILITY_OUT := build/reliability
RELIABILITY_PROGRAMS := $(basename $(notdir $(wildcard $(RELIABILITY)/*.c)))
RELIABILITY_RUNS := $(RELIABILITY_PROGRAMS:%=reliability-%)
RELIABILITY_HEADERS := $(wildcard $(RELIABILITY)/support/*.h) include/schedmetrics.h
reliability_support = $(1:%=$(RELIABILITY_OUT)/support/%.o)
CARGO_DIR := $(or $(CARGO_TARGET_DIR),target)
MEMCHECK := valgrind --quiet --error-exitcode=1 --leak-check=full --show-leak-kinds=definite --errors-for-leak-kinds=definite

LINTS += lint-loom
TESTS += test-reliability
SOAKS += soak-reliability

.PHONY: test-reliability soak-reliability $(RELIABILITY_RUNS) reliability-rust-host reliability-memcheck
.PHONY: reliability-tsan reliability-overflow reliability-loom lint-loom need-parsers

test-reliability: $(RELIABILITY_RUNS) reliability-rust-host reliability-memcheck reliability-loom

soak-reliability: $(RELIABILITY_PROGRAMS:%=$(RELIABILITY_OUT)/%) $(SHARED) reliability-tsan reliability-overflow
	mk/need valgrind valgrind
	for program in $(RELIABILITY_PROGRAMS); do SOAK=1 $(RELIABILITY_OUT)/$$program; done
	SLOW=1 $(MEMCHECK) $(RELIABILITY_OUT)/fuzz_calls
	LOOM_MAX_PREEMPTIONS=3 $(LOOM) run --quiet --locked $(LOOM_CRATE)

$(RELIABILITY_RUNS): reliability-%: $(RELIABILITY_OUT)/% $(SHARED)
	$<

$(RELIABILITY_OUT)/support/%.o: $(RELIABILITY)/support/%.c $(RELIABILITY_HEADERS)
	@mkdir -p $(@D)
	@$(CC) $(C_FLAGS) -O1 $(CFLAGS) -c -o $@ $<

# The library is linked only if it is called, so `unload` can load it for itself.
$(RELIABILITY_PROGRAMS:%=$(RELIABILITY_OUT)/%): $(RELIABILITY_OUT)/%: $(RELIABILITY)/%.c $(RELIABILITY_HEADERS) \
		$(call reliability_support,harness host) | $(SHARED)
	@$(CC) $(C_FLAGS) -O1 $(CFLAGS) -o $@ $(filter %.c %.o,$^) -Wl,--as-needed $(LINK_SHARED) $(RELIABILITY_LIBS) \
		-pthread -ldl $(LDFLAGS)

$(addprefix $(RELIABILITY_OUT)/,$(filter-out unload,$(RELIABILITY_PROGRAMS))): $(call reliability_support,calls)
$(RELIABILITY_OUT)/panic: $(call reliability_support,broken_clock)
$(RELIABILITY_OUT)/fuzz_calls: $(call reliability_support,random_arguments)

RELIABILITY_PARSING := $(addprefix $(RELIABILITY_OUT)/,fuzz_calls fuzz_requests views)
$(RELIABILITY_PARSING): $(call reliability_support,replies)
$(RELIABILITY_PARSING): RELIABILITY_LIBS := -ljansson -lz
$(call reliability_support,replies): | need-parsers
TIDY_NEEDS += need-parsers

need-parsers:
	mk/need /usr/include/jansson.h libjansson-dev
	mk/need /usr/include/zlib.h zlib1g-dev

# loom tries every interleaving that has at most so many preemptions.
LOOM = CARGO_TARGET_DIR=$(CARGO_DIR)/loom cargo
LOOM_CRATE := --manifest-path tests/loom/Cargo.toml

reliability-loom:
	LOOM_MAX_PREEMPTIONS=2 $(LOOM) run --quiet --locked $(LOOM_CRATE)

lint-loom:
	cargo fmt --check $(LOOM_CRATE)
	$(LOOM) clippy --quiet --locked $(LOOM_CRATE) -- -D warnings

reliability-memcheck: $(RELIABILITY_OUT)/callbacks $(SHARED)
	mk/need valgrind valgrind
	$(MEMCHECK) $(RELIABILITY_OUT)/callbacks

# The host brings a standard library of its own, so this also shows the archive beside another copy of Rust's.
RUST_HOST = rustc --edition 2024 -D warnings $< -o $(RELIABILITY_OUT)/rust-host -C link-arg=$(word 2,$^)

reliability-rust-host: $(RELIABILITY)/rust_host.rs $(call reliability_support,broken_clock) $(SHARED) $(STATIC)
	$(RUST_HOST) -C link-args='$(LINK_SHARED) -lc' && $(RELIABILITY_OUT)/rust-host
	$(RUST_HOST) -C link-args='$(STATIC) -lgcc_s -lm -lc' && $(RELIABILITY_OUT)/rust-host

# The library itself is instrumented, or the sanitizer would see none of its locks. That takes an unstable flag.
RUST_TARGET = $(shell rustc --print host-tuple)
TSAN_DIR := $(CARGO_DIR)/tsan

reliability-tsan: $(RELIABILITY)/races.c $(patsubst %,$(RELIABILITY)/support/%.c,harness host calls thread_sanitizer)
	RUSTC_BOOTSTRAP=1 RUSTFLAGS='-Zsanitizer=thread -Cunsafe-allow-abi-mismatch=sanitizer' \
		cargo rustc --quiet --locked --target $(RUST_TARGET) --target-dir $(TSAN_DIR) --lib --features capi --crate-type staticlib
	$(CC) $(C_FLAGS) -fsanitize=thread -r -nostdlib -o $(TSAN_DIR)/races.o $^
	$(CXX) -o $(TSAN_DIR)/races $(TSAN_DIR)/races.o $(TSAN_DIR)/$(RUST_TARGET)/debug/libschedmetrics.a \
		-Wl,--wrap=__tsan_atomic64_fetch_sub,--wrap=__tsan_atomic64_compare_exchange_val,--gc-sections -pthread -ldl \
		-Wl,--whole-archive $$(rustc --print target-libdir)/librustc-*_rt.tsan.a -Wl,--no-whole-archive
	$(TSAN_DIR)/races

# Only an unoptimised library turns an overflow into a panic.
reliability-overflow: $(RELIABILITY_OUT)/fuzz_calls $(RELIABILITY_OUT)/fuzz_requests
	cargo rustc --quiet --locked $(C_LIBRARY)
	install -D $(CARGO_DIR)/debug/libschedmetrics.so $(RELIABILITY_OUT)/debug/$(SONAME)
	for program in $^; do SLOW=1 LD_PRELOAD=$(RELIABILITY_OUT)/debug/$(SONAME) $$program; done
