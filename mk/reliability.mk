# The tests behind docs/reliability.md. `make reliability-races` runs one program; SEED=n changes its random choices.

RELIABILITY := c-tests/reliability
RELIABILITY_OUT := build/reliability
RELIABILITY_PROGRAMS := $(basename $(notdir $(wildcard $(RELIABILITY)/*.c)))
RELIABILITY_RUNS := $(RELIABILITY_PROGRAMS:%=reliability-%)
RELIABILITY_HEADERS := $(wildcard $(RELIABILITY)/support/*.h) include/schedmetrics.h
reliability_support = $(1:%=$(RELIABILITY_OUT)/support/%.o)
MEMCHECK := valgrind --quiet --error-exitcode=1 --leak-check=full --show-leak-kinds=definite --errors-for-leak-kinds=definite

TESTS += test-reliability
SOAKS += soak-reliability

.PHONY: test-reliability soak-reliability $(RELIABILITY_RUNS) reliability-rust-host reliability-memcheck

test-reliability: $(RELIABILITY_RUNS) reliability-rust-host reliability-memcheck

soak-reliability: $(RELIABILITY_PROGRAMS:%=$(RELIABILITY_OUT)/%) $(SHARED)
	for program in $(RELIABILITY_PROGRAMS); do SOAK=1 $(RELIABILITY_OUT)/$$program; done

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

reliability-memcheck: $(RELIABILITY_OUT)/callbacks $(SHARED)
	mk/need valgrind valgrind
	$(MEMCHECK) $(RELIABILITY_OUT)/callbacks

# The host brings a standard library of its own, so this also shows the archive beside another copy of Rust's.
RUST_HOST = rustc --edition 2024 -D warnings $< -o $(RELIABILITY_OUT)/rust-host -C link-arg=$(word 2,$^)

reliability-rust-host: $(RELIABILITY)/rust_host.rs $(call reliability_support,broken_clock) $(SHARED) $(STATIC)
	$(RUST_HOST) -C link-args='$(LINK_SHARED) -lc' && $(RELIABILITY_OUT)/rust-host
	$(RUST_HOST) -C link-args='$(STATIC) -lgcc_s -lm -lc' && $(RELIABILITY_OUT)/rust-host
