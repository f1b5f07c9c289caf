# The C examples, the replay program and the C tests.

ADDR ?= 127.0.0.1:9464

C_WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow
C_FLAGS := -std=gnu11 -g -Iinclude $(C_WARNINGS)
C_PROGRAM = $(CC) $(C_FLAGS) -O2 $(CFLAGS) -o $@ $(filter %.c,$^) $(LINK_SHARED) $(LDFLAGS)

REPLAYS += build/replay
E2E_NEEDS += build/scheduler $(STATIC)
LINTS += lint-c

.PHONY: run lint-c

run: build/scheduler
	@exec build/scheduler '$(ADDR)'

build/scheduler: examples/scheduler.c include/schedmetrics.h | $(SHARED)
	@$(C_PROGRAM)

build/replay: $(wildcard examples/replay/*) include/schedmetrics.h | $(SHARED)
	@$(C_PROGRAM)

# Warnings are errors here and not in the programs' own rules, so that a newer compiler cannot break `make run`.
lint-c:
	$(CC) -x c -std=c99 $(C_WARNINGS) -Wstrict-prototypes -Werror -fsyntax-only include/schedmetrics.h
	$(CXX) -x c++ -std=c++17 $(C_WARNINGS) -Wold-style-cast -Werror -fsyntax-only include/schedmetrics.h
	for source in examples/*.c examples/replay/*.c; do $(CC) $(C_FLAGS) -O2 -Werror -c -o /dev/null $$source; done
