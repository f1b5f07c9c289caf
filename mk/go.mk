# The Go binding. It builds against build/ through pkg-config, as a user's module does against a prefix.
#
# make go-abi            generates go/internal/abi again, after a change to the header
# make build/go-module   the module of a release, which carries the header and the archives
# make dist-go GO_MODULE=example.org/x/schedmetrics   that module under this path, as a Go proxy in $(DIST)/go

GO_ENV := PKG_CONFIG_PATH=$(CURDIR)/build/lib/pkgconfig LD_LIBRARY_PATH=$(CURDIR)/build/lib
GO := $(GO_ENV) go
# Go's cache does not see what pkg-config says, nor, with -trimpath, where the checkout is. It does see this, and so
# links no library that another checkout had.
GO_TRIMPATH_ENV := CGO_LDFLAGS=-L$(CURDIR)/build/lib
GO_NEEDS := $(SHARED) $(PKG_CONFIG_FILE) build/include/schedmetrics.h
GO_MODULES += go go/promcollector tests/go tools/replay-go
GO_SOURCES = $(shell find go -type f)
GO_ABI := go/internal/abi
GO_ARCHIVES = $(PLATFORM_STATIC)
# Go's cache of results cannot see the library change.
GO_TEST_FLAGS := -count=1

STATICCHECK_VERSION := v0.8.2
STATICCHECK := build/tools/staticcheck-$(STATICCHECK_VERSION)/staticcheck

REPLAYS += build/replay-go
E2E_NEEDS += need-go need-zip
LINTS += lint-go lint-go-abi
TESTS += test-go test-go-unlinked
SOAKS += soak-go test-go-oldest
DOCS += build/docs/go

.PHONY: need-go go-abi lint-go lint-go-abi test-go test-go-unlinked test-go-oldest soak-go
.PHONY: build/docs/go build/go-module dist-go need-zip

need-go:
	@mk/need go golang-go
	@mk/need pkg-config pkgconf

build/replay-go: $(GO_NEEDS) $(GO_SOURCES) $(wildcard tools/replay-go/*) | need-go
	$(GO) build -C tools/replay-go -buildvcs=false -ldflags '-extldflags -Wl,-rpath,$(CURDIR)/build/lib' -o $(CURDIR)/$@

generate_go_abi = go run -C go ./internal/abi/generate $(abspath $1 include/schedmetrics.h $(GO_ABI)/shim.h)

go-abi: | need-go
	$(call generate_go_abi,$(GO_ABI))

lint-go-abi: | need-go
	mkdir -p build/go-abi
	$(call generate_go_abi,build/go-abi)
	for file in build/go-abi/*; do diff -u $(GO_ABI)/$${file##*/} $$file || { echo 'Run make go-abi.' >&2; exit 1; }; done

need-zip:
	@mk/need zip zip

build/go-module: $$(GO_ARCHIVES)
	mk/go-module $@ $^

dist-go: $$(GO_ARCHIVES) | need-go need-zip
	mk/go-proxy $(DIST)/go '$(GO_MODULE)' $(VERSION) $^

build/docs/go: | need-go
	mkdir -p $@
	for package in . testutil promcollector yunikorn/metrics yunikorn/metrics/history; do \
		(cd go/$$package && go doc -all) >$@/$$(cd go/$$package && go list | tr / -).txt; done

$(STATICCHECK): | need-go
	GOBIN=$(CURDIR)/$(@D) go install honnef.co/go/tools/cmd/staticcheck@$(STATICCHECK_VERSION)

lint-go: $(GO_NEEDS) $(STATICCHECK)
	gofmt -d $(GO_MODULES) | diff /dev/null -
	for module in $(GO_MODULES); do (cd $$module && $(GO) vet ./... && $(GO_ENV) $(CURDIR)/$(STATICCHECK) ./...); done

# The checks of pointers allocate, as does a forced collection. Freed memory is overwritten, so that a
# handle that was collected too early shows.
test-go: $(GO_NEEDS) | need-go
	for module in $(GO_MODULES); do $(GO) test -C $$module $(GO_TEST_FLAGS) ./...; done
	GOEXPERIMENT=cgocheck2 $(GO) test -C go $(GO_TEST_FLAGS) -race -skip AllocateNothing ./...
	MALLOC_PERTURB_=165 $(GO) test -C go $(GO_TEST_FLAGS) -skip 'AllocateNothing|SlowClients|Churn|TakeAThread' . -collect

test-go-unlinked: | need-go
	CGO_ENABLED=0 go test -C go -run 'Unlinked|NilOrZero' .
	CGO_ENABLED=0 go build -C go/promcollector ./...
	GOOS=windows GOARCH=386 go build -C go $$(go list -C go ./... | grep -v /slurm)

soak-go: $(GO_NEEDS) | need-go
	MALLOC_PERTURB_=165 $(GO) test -C go $(GO_TEST_FLAGS) -run Stress -skip 'Churn|TakeAThread' . -collect -rounds 200
	$(GO) test -C go $(GO_TEST_FLAGS) -run 'Churn|TakeAThread' . -rounds 200
	$(GO) test -C go $(GO_TEST_FLAGS) -race -run Stress -skip TakeAThread . -rounds 30
	$(GO) test -C tests/go $(GO_TEST_FLAGS) ./yunikorn -calls 500000

test-go-oldest: $(GO_NEEDS) | need-go
	GOTOOLCHAIN=go$$(sed -n 's/^go //p' go/go.mod).0 $(GO) test -C go $(GO_TEST_FLAGS) ./...
