# The Go binding. It builds against build/ through pkg-config, as a user's module does against a prefix.

GO := PKG_CONFIG_PATH=$(CURDIR)/build/lib/pkgconfig LD_LIBRARY_PATH=$(CURDIR)/build/lib go
GO_NEEDS := $(SHARED) $(PKG_CONFIG_FILE) build/include/schedmetrics.h

REPLAYS += build/replay-go

.PHONY: need-go

need-go:
	@mk/need go golang-go
	@mk/need pkg-config pkgconf

build/replay-go: $(GO_NEEDS) $(wildcard go/*.go go/shim.* go/cmd/replay/*.go) | need-go
	$(GO) build -C go -buildvcs=false -ldflags '-extldflags -Wl,-rpath,$(CURDIR)/build/lib' -o $(CURDIR)/$@ ./cmd/replay
