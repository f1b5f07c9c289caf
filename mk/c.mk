# The C examples, the replay program and the C tests.

ADDR ?= 127.0.0.1:9464

C_WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow
C_FLAGS := -std=gnu11 -g -Iinclude $(C_WARNINGS)
C_PROGRAM = $(CC) $(C_FLAGS) -O2 $(CFLAGS) -o $@ $(filter %.c,$^) $(LINK_SHARED) $(LDFLAGS)

REPLAYS += build/replay
E2E_NEEDS += build/scheduler $(STATIC) need-pkg-config
LINTS += lint-c lint-past-alerts
TESTS += test-c
SOAKS += soak-c

.PHONY: run lint-c lint-past-alerts test-c soak-c need-pkg-config

run: build/scheduler
	@exec build/scheduler '$(ADDR)'

build/scheduler: $(wildcard examples/scheduler/*) include/schedmetrics.h | $(SHARED)
	@$(C_PROGRAM)

build/replay: $(wildcard tools/replay/*) include/schedmetrics.h | $(SHARED)
	@$(C_PROGRAM)

# Warnings are errors here and not in the programs' own rules, so that a newer compiler cannot break `make run`.
lint-c:
	$(CC) -x c -std=c99 $(C_WARNINGS) -Wstrict-prototypes -Werror -fsyntax-only include/schedmetrics.h
	$(CXX) -x c++ -std=c++17 $(C_WARNINGS) -Wold-style-cast -Werror -fsyntax-only include/schedmetrics.h
	for source in examples/*.c examples/*/*.c tools/*/*.c; do $(CC) $(C_FLAGS) -O2 -Werror -c -o /dev/null $$source; done

lint-past-alerts: $$(VENV)/installed
	$(VENV)/bin/mypy --strict --cache-dir build/mypy tools/past_alerts.py

C_HARNESS := c-tests/runner.c c-tests/fixture.c $(wildcard c-tests/*.h) include/schedmetrics.h
C_SUITE := $(filter-out c-tests/null.c $(C_HARNESS),$(wildcard c-tests/*.c))
C_TEST_PROGRAM = $(CC) $(C_FLAGS) -Werror -o $@ $(filter %.c,$^) $(LINK_SHARED) -Wl,-z,lazy -pthread -lm
C_SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
COMMA_LOCALE := build/c-tests/de_DE.UTF-8

build/c-tests/suite build/c-tests/plain: $(C_SUITE)
build/c-tests/null: c-tests/null.c

build/c-tests/suite build/c-tests/null: $(C_HARNESS) | $(SHARED) $(COMMA_LOCALE)
	$(C_TEST_PROGRAM) $(C_SANITIZERS)

build/c-tests/plain: $(C_HARNESS) c-tests/null.c | $(SHARED) $(COMMA_LOCALE)
	$(C_TEST_PROGRAM)

$(COMMA_LOCALE):
	mk/need /usr/share/i18n/locales/de_DE locales
	mkdir -p $(@D)
	localedef -i de_DE -f UTF-8 $@

test-c: build/c-tests/suite build/c-tests/null
	for program in $^; do LOCPATH=build/c-tests c-tests/run-covering $$program; done

# AddressSanitizer sees the library's allocations and copies; Valgrind also sees its every load and store.
soak-c: build/c-tests/plain
	mk/need valgrind valgrind
	LOCPATH=build/c-tests valgrind --quiet --error-exitcode=1 --leak-check=full --show-leak-kinds=definite \
		--errors-for-leak-kinds=definite $<

need-pkg-config:
	mk/need pkg-config pkgconf
