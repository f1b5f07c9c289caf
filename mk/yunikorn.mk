# The companion of an unmodified YuniKorn.

COMPANION := build/schedmetrics-yunikorn
# With Go's own resolver, so that the static file needs nothing of the system's.
COMPANION_BUILD := -buildvcs=false -trimpath -tags netgo,osusergo

E2E_NEEDS += $(COMPANION)

$(COMPANION): $$(GO_NEEDS) $$(GO_SOURCES) | need-go
	$(GO) build -C go $(COMPANION_BUILD) -ldflags '-extldflags -Wl,-rpath,$(CURDIR)/build/lib' -o $(CURDIR)/$@ ./yunikorn/companion

# For a release: one static file, linked with musl.
build/platforms/%/schedmetrics-yunikorn: build/go-module | need-go
	CGO_ENABLED=1 GOARCH=$(if $(filter x86_64,$(call platform_arch,$*)),amd64,arm64) CC='$(call platform_cc,$*)' \
		go build -C $< $(COMPANION_BUILD) -ldflags '-s -linkmode external -extldflags -static' -o $(CURDIR)/$@ ./yunikorn/companion
