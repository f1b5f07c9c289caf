# The companion of a stock Slurm cluster. Its end-to-end tests, in tests/slurm, run a real one and need root.

SLURM_COMPANION := build/schedmetrics-slurm
SLURM_BUILD := -buildvcs=false -trimpath -tags netgo,osusergo

E2E_NEEDS += $(SLURM_COMPANION) need-slurm
LINTS += lint-slurm

.PHONY: need-slurm lint-slurm

bench-workers: $(SLURM_COMPANION)

lint-slurm: $$(VENV)/installed
	$(VENV)/bin/mypy --strict --cache-dir build/mypy bench/slurm_poll.py

$(SLURM_COMPANION): $$(GO_NEEDS) $$(GO_SOURCES) | need-go
	$(GO_TRIMPATH_ENV) $(GO) build -C go $(SLURM_BUILD) -ldflags '-extldflags -Wl,-rpath,$(CURDIR)/build/lib' -o $(CURDIR)/$@ ./slurm

# For a release: one static file, linked with musl.
build/platforms/%/schedmetrics-slurm: build/go-module | need-go
	CGO_ENABLED=1 GOARCH=$(if $(filter x86_64,$(call platform_arch,$*)),amd64,arm64) CC='$(call platform_cc,$*)' \
		go build -C $< $(SLURM_BUILD) -ldflags '-s -linkmode external -extldflags -static' -o $(CURDIR)/$@ ./slurm

# The two variables keep the packages from starting their services, under systemd and without it.
need-slurm: export SYSTEMD_OFFLINE := 1
need-slurm: export RUNLEVEL := 1
need-slurm:
	@mk/need /usr/sbin/slurmdbd slurmctld slurmd slurmdbd slurm-client munge
	@mk/need /usr/sbin/mariadbd mariadb-server-core
	@mk/need my_print_defaults mariadb-client-core
	@mk/need ip iproute2
