# The C++ header, its CMake package, examples and tests, and the linters of all C and C++ code.
#
# Other fragments add what clang-tidy needs for their files to TIDY_FLAGS, and the targets that provide it to TIDY_NEEDS.

CPP_HEADERS := $(wildcard include/*.h include/*.hpp include/schedmetrics/*.hpp)
CPP_FLAGS = -std=c++17 -Iinclude -pthread $(C_WARNINGS) -Wold-style-cast -Werror
CPP_TESTS := $(patsubst c-tests/cpp/%.cpp,build/cpp/%.o,$(wildcard c-tests/cpp/*.cpp))
MESOS_MASTER := build/cpp/mesos-master

INSTALLED += $(addprefix build/lib/cmake/schedmetrics/schedmetricsConfig,.cmake Version.cmake)
DOCS += build/docs/c
E2E_NEEDS += build/cpp/first need-cmake need-curl
LINTS += lint-clang-format lint-clang-tidy lint-telegraf
TESTS += test-cpp test-cpp-misuse test-telegraf
SOAKS += soak-cpp

.PHONY: lint-clang-format lint-clang-tidy lint-telegraf test-cpp test-cpp-misuse test-telegraf soak-cpp need-cmake need-curl need-gtest

build/lib/cmake/schedmetrics/%.cmake: mk/%.cmake.in Cargo.toml
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/; s/@SONAME@/$(SONAME)/' $< >$@

need-cmake:
	mk/need cmake cmake

need-curl:
	mk/need curl curl

need-gtest:
	mk/need /usr/include/gtest/gtest.h libgtest-dev

build/docs/c: mk/Doxyfile $(CPP_HEADERS)
	mk/need doxygen doxygen
	$(RM) -r $@
	mkdir -p $(@D)
	doxygen $<

build/cpp/first: examples/first.cpp
$(MESOS_MASTER): $(wildcard examples/mesos-master/*pp)

build/cpp/first $(MESOS_MASTER): $(CPP_HEADERS) | $(SHARED)
	@mkdir -p $(@D)
	$(CXX) $(CPP_FLAGS) -o $@ $(filter %.cpp,$^) $(LINK_SHARED)

build/cpp/%.o: c-tests/cpp/%.cpp c-tests/cpp/support.hpp $(CPP_HEADERS) | need-gtest
	@mkdir -p $(@D)
	$(CXX) $(CPP_FLAGS) -g1 $(C_SANITIZERS) -c -o $@ $<

build/cpp/tests: $(CPP_TESTS) | $(SHARED)
	$(CXX) $(C_SANITIZERS) -pthread -o $@ $^ -lgtest_main -lgtest $(LINK_SHARED)

# The loop fails on a public C function that the C++ header does not bind.
test-cpp: build/cpp/tests
	for name in $$(nm --dynamic --defined-only $(SHARED) | grep -o 'schedm_.*' | grep -owFf - include/schedmetrics.h); do \
		grep -qw $$name include/schedmetrics/*.hpp || { echo "C++ lacks $$name" >&2; exit 1; }; \
	done
	$< --gtest_brief=1

# Each line of the file that ends in `// refused` must be a compile error, and no other.
test-cpp-misuse: c-tests/cpp/misuse.txt
	diff <(grep -n '// refused$$' $< | cut -d: -f1) \
		<($(CXX) -std=c++17 -Iinclude -fsyntax-only -w -x c++ $< 2>&1 | grep -oP '^$<:\K\d+(?=:\d+: error)' | uniq)

soak-cpp: build/cpp/tests
	SOAK=1 $< --gtest_filter='Races.*'

lint-telegraf: need-go
	cd tests/telegraf && gofmt -d . | diff /dev/null - && go vet ./...

test-telegraf: $(MESOS_MASTER) need-go
	cd tests/telegraf && MESOS_MASTER=$(CURDIR)/$< go test -count=1 ./...

C_AND_CPP = $(shell git ls-files '*.c' '*.h' '*.cpp' '*.hpp' ':!:include/schedmetrics.h')

lint-clang-format:
	mk/need clang-format clang-format
	clang-format --dry-run --Werror $(C_AND_CPP)

# The path-by-path analyzer takes minutes on the tests and benchmarks, so it reads only the rest.
tidy_command = clang-tidy --quiet $(if $(filter bench/% c-tests/%,$1),'--checks=-clang-analyzer-*') $1 -- \
	-std=$(if $(filter %.c,$1),gnu11,c++17) -Iinclude -isystem build/cpp/cgo -Igo/internal/abi $(TIDY_FLAGS)

# What cgo declares for the Go binding's shim.c.
build/cpp/cgo/_cgo_export.h: go/internal/abi/callbacks.go go/internal/abi/shim.h | need-go
	@mkdir -p $(@D)
	cd $(<D) && go tool cgo -objdir $(CURDIR)/$(@D) -- -I$(CURDIR)/include -I. callbacks.go

lint-clang-tidy: need-gtest build/cpp/cgo/_cgo_export.h $$(TIDY_NEEDS)
	mk/need clang-tidy clang-tidy
	@$(MAKE) --no-print-directory --keep-going --jobs=$$(nproc) $(addprefix tidy/,$(filter %.c %.cpp,$(C_AND_CPP)))

tidy/%:
	@$(call tidy_command,$*) 2>&1 | sed '/warnings* generated/d'
