# This library beside its peers. `make bench CASES='scrape go-*'` runs some of the cases.

BENCH_CPP := $(wildcard bench/cpp/*.cpp)
BENCH_CPP_FLAGS = -std=c++17 -Iinclude -pthread $(C_WARNINGS)
BENCH_RUST := --locked --manifest-path bench/rust/Cargo.toml --target-dir target/bench
BENCH_JAVA := build/bench/java

LINTS += lint-bench
TIDY_NEEDS += need-prometheus-cpp

.PHONY: bench bench-workers lint-bench need-prometheus-cpp need-protoc build/bench/rust build/bench/go

bench:
	@$(MAKE) --no-print-directory PROFILE=release bench-workers >&2
	@set -f; python3 bench/driver $(CASES)
	@$(if $(CASES),,$(MAKE) --no-print-directory bench-yunikorn)

bench-workers: build/bench/cpp build/bench/rust build/bench/go $(BENCH_JAVA)/classes

need-prometheus-cpp:
	@mk/need /usr/include/prometheus/registry.h prometheus-cpp-dev

build/bench/cpp: $(wildcard bench/cpp/*) include/schedmetrics.h | $(SHARED) need-prometheus-cpp
	@mkdir -p $(@D)
	$(CXX) $(BENCH_CPP_FLAGS) -O2 -g -o $@ $(BENCH_CPP) $(LINK_SHARED) -lprometheus-cpp-core

# prometheus-client compiles its messages when it is built.
need-protoc:
	@mk/need protoc protobuf-compiler
	@mk/need /usr/include/google/protobuf/timestamp.proto libprotobuf-dev

build/bench/rust: need-protoc
	cargo build --release $(BENCH_RUST)
	@install -D target/bench/release/bench-rust $@

build/bench/go: $$(GO_NEEDS) need-go
	$(GO) build -C bench/go -buildvcs=false -ldflags='-r $(CURDIR)/build/lib' -o $(CURDIR)/$@

$(BENCH_JAVA)/lib: bench/java/pom.xml | need-java
	$(RM) -r $@
	mvn --batch-mode --quiet --file $< dependency:copy-dependencies -DoutputDirectory=$(CURDIR)/$@

$(BENCH_JAVA)/classes: $(shell find bench/java -name '*.java') $(BENCH_JAVA)/lib $$(JAR)
	$(RM) -r $@
	javac -Xlint:all,-processing,-path -Werror -processor org.openjdk.jmh.generators.BenchmarkProcessor \
		-cp '$(JAR):$(BENCH_JAVA)/lib/*' -d $@ $(filter %.java,$^) || { $(RM) -r $@; exit 1; }

# clang-format, clang-tidy, Checkstyle and Ruff see bench/ with the rest of the tree.
lint-bench: $$(GO_NEEDS) $$(STATICCHECK) need-go $(BENCH_JAVA)/classes $$(VENV)/installed need-prometheus-cpp need-protoc
	$(CXX) $(BENCH_CPP_FLAGS) -Werror -fsyntax-only $(BENCH_CPP)
	cargo fmt --check --manifest-path bench/rust/Cargo.toml
	cargo clippy $(BENCH_RUST) -- -D warnings
	gofmt -d bench/go | diff /dev/null -
	cd bench/go && $(GO) vet && $(GO_ENV) $(CURDIR)/$(STATICCHECK)
	$(VENV)/bin/mypy --strict --cache-dir build/mypy bench/driver
