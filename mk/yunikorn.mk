# The companion of an unmodified YuniKorn.
#
# make test-yunikorn                              its tests alone
# make record-yunikorn YUNIKORN_SCHEDULER=FILE    runs them with a real scheduler, and renews the recordings
# make bench-yunikorn                             its memory beside 120,000 pods

COMPANION := build/schedmetrics-yunikorn
COMPANION_MODULE := go/yunikorn/companion
# With Go's own resolver, so that the static file needs nothing of the system's. The tests and the linters take the same
# flags, and so compile client-go no second time.
COMPANION_FLAGS := GOFLAGS='-buildvcs=false -trimpath -tags=netgo,osusergo'
COMPANION_ENV = $(COMPANION_FLAGS) $(GO_TRIMPATH_ENV) $(GO_ENV)
COMPANION_GO = $(COMPANION_ENV) go -C $(COMPANION_MODULE)

KUBERNETES_VERSION := 1.34.3
KUBERNETES := build/tools/kubernetes

E2E_NEEDS += $(COMPANION) need-kubernetes
LINTS += lint-yunikorn
TESTS += test-yunikorn-units

.PHONY: need-kubernetes lint-yunikorn test-yunikorn-units test-yunikorn record-yunikorn bench-yunikorn

$(COMPANION): $$(GO_NEEDS) $$(GO_SOURCES) | need-go
	$(COMPANION_GO) build -ldflags '-extldflags -Wl,-rpath,$(CURDIR)/build/lib' -o $(CURDIR)/$@

# For a release: one static file, linked with musl. A copy of go.mod names the binding that carries the archives.
build/platforms/%/schedmetrics-yunikorn: build/go-module | need-go
	cp $(COMPANION_MODULE)/go.mod $@.mod
	cp $(COMPANION_MODULE)/go.sum $@.sum
	go mod edit -replace schedmetrics=$(CURDIR)/$< $@.mod
	CGO_ENABLED=1 GOARCH=$(if $(filter x86_64,$(call platform_arch,$*)),amd64,arm64) CC='$(call platform_cc,$*)' $(COMPANION_FLAGS) \
		go build -C $(COMPANION_MODULE) -modfile $(CURDIR)/$@.mod -ldflags '-s -linkmode external -extldflags -static' -o $(CURDIR)/$@

$(KUBERNETES)/$(KUBERNETES_VERSION):
	micromamba create --yes --quiet --prefix $(CURDIR)/$(@D) --override-channels --channel conda-forge \
		kubernetes-server=$(KUBERNETES_VERSION) kubernetes-client=$(KUBERNETES_VERSION) etcd
	touch $@

need-kubernetes: $(KUBERNETES)/$(KUBERNETES_VERSION)
	@mk/need ip iproute2
	@mk/need openssl openssl

lint-yunikorn: $$(GO_NEEDS) $$(STATICCHECK) $$(VENV)/installed
	$(COMPANION_GO) vet ./...
	cd $(COMPANION_MODULE) && $(COMPANION_ENV) $(CURDIR)/$(STATICCHECK) ./...
	$(VENV)/bin/mypy --strict --cache-dir build/mypy bench/yunikorn.py

test-yunikorn-units: $$(GO_NEEDS) | need-go
	$(COMPANION_GO) test $(GO_TEST_FLAGS) ./...

test-yunikorn: test-yunikorn-units $(COMPANION) $$(VENV)/installed need-kubernetes need-prometheus
	$(PYTEST) tests/test_yunikorn_companion.py tests/test_yunikorn_kubernetes.py $(PYTEST_ARGS)

record-yunikorn: $(COMPANION) $$(VENV)/installed need-kubernetes need-prometheus
	YUNIKORN_SCHEDULER='$(or $(YUNIKORN_SCHEDULER),$(error Give YUNIKORN_SCHEDULER, the program of yunikorn-k8shim))' \
		$(PYTEST) tests/test_yunikorn_kubernetes.py $(PYTEST_ARGS)

bench-yunikorn:
	@$(MAKE) --no-print-directory PROFILE=release $(COMPANION) >&2
	@python3 bench/yunikorn.py $(COMPANION)
