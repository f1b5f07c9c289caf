# The Go binding. It builds against build/ through pkg-config, as a user's module does against a prefix.
#
# make go-api   renews the API baseline, after an addition

GO_ENV := PKG_CONFIG_PATH=$(CURDIR)/build/lib/pkgconfig LD_LIBRARY_PATH=$(CURDIR)/build/lib
GO := $(GO_ENV) go
GO_NEEDS := $(SHARED) $(PKG_CONFIG_FILE) build/include/schedmetrics.h
GO_MODULES := go go/promcollector tests/go
GO_API := tests/go/api/baseline.txt
# Go's cache of results cannot see the library change.
GO_TEST_FLAGS := -count=1

STATICCHECK_VERSION := v0.8.2
STATICCHECK := build/tools/staticcheck-$(STATICCHECK_VERSION)/staticcheck

REPLAYS += build/replay-go
E2E_NEEDS += need-go
LINTS += lint-go
TESTS += test-go test-go-api
SOAKS += soak-go test-go-oldest

.PHONY: need-go lint-go test-go test-go-api test-go-oldest go-api soak-go build/go-api.txt

need-go:
	@mk/need go golang-go
	@mk/need pkg-config pkgconf

build/replay-go: $(GO_NEEDS) $(wildcard go/*.go go/shim.* go/cmd/replay/*.go) | need-go
	$(GO) build -C go -buildvcs=false -ldflags '-extldflags -Wl,-rpath,$(CURDIR)/build/lib' -o $(CURDIR)/$@ ./cmd/replay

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
	MALLOC_PERTURB_=165 $(GO) test -C go $(GO_TEST_FLAGS) -skip AllocateNothing . -collect

soak-go: $(GO_NEEDS) | need-go
	MALLOC_PERTURB_=165 $(GO) test -C go $(GO_TEST_FLAGS) -run Stress . -collect -rounds 200
	$(GO) test -C go $(GO_TEST_FLAGS) -race -run Stress . -rounds 30
	$(GO) test -C tests/go $(GO_TEST_FLAGS) ./yunikorn -calls 500000

test-go-oldest: $(GO_NEEDS) | need-go
	GOTOOLCHAIN=go$$(sed -n 's/^go //p' go/go.mod).0 $(GO) test -C go $(GO_TEST_FLAGS) ./...

build/go-api.txt: $(GO_NEEDS) | need-go
	$(GO) run -C tests/go ./api >$@

go-api: build/go-api.txt
	cp $< $(GO_API)

test-go-api: build/go-api.txt
	@if grep --fixed-strings --line-regexp --invert-match --file $< $(GO_API); then \
		echo 'The Go API has lost or changed the lines above.' >&2; exit 1; fi
