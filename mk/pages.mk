# Further checks of the pages: without TLS, at full size, and against Prometheus 3.
#
# The tests run the first prometheus and promtool on PATH, which is how another version is chosen.

PROMETHEUS_3_VERSION := v0.316.0
PROMETHEUS_3 := build/tools/prometheus-$(PROMETHEUS_3_VERSION)
PROMETHEUS_TESTS := $(patsubst %,tests/test_%.py,formats prometheus tls monitoring)

LINTS += lint-without-tls
SOAKS += soak-pages soak-prometheus-3
E2E_NEEDS += need-openssl

.PHONY: lint-without-tls soak-pages soak-prometheus-3 need-openssl

lint-without-tls:
	cargo clippy --locked --no-default-features --features exporter -- -D warnings

need-openssl:
	mk/need openssl openssl

soak-pages: $$(VENV)/installed build/replay
	PAGE_QUEUES=99000 $(PYTEST) -s tests/test_pages.py -k gibibyte

$(PROMETHEUS_3)/%: | need-go
	GOBIN=$(CURDIR)/$(@D) go install -tags remove_all_sd github.com/prometheus/prometheus/cmd/$*@$(PROMETHEUS_3_VERSION)

soak-prometheus-3: $(PROMETHEUS_3)/prometheus $(PROMETHEUS_3)/promtool $$(VENV)/installed build/replay $$(E2E_NEEDS)
	PATH=$(CURDIR)/$(PROMETHEUS_3):$$PATH $(MAKE) test-alerts
	PATH=$(CURDIR)/$(PROMETHEUS_3):$$PATH $(PYTEST) $(PROMETHEUS_TESTS)
