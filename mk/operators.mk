# The status page's script, and the OpenTelemetry recipe. Their end-to-end tests are in tests/.

STATUS_PAGE := src/status/page
PAGE_CHECKS := build/status-page

LINTS += lint-status-page
SOAKS += soak-opentelemetry
E2E_NEEDS += need-chromium build/scheduler

.PHONY: lint-status-page soak-opentelemetry need-chromium

$(PAGE_CHECKS)/installed: $(wildcard mk/status-page/*)
	mk/need npm npm
	install -D --mode 644 --target-directory $(@D) $^
	cd $(@D) && npm ci --silent --ignore-scripts --no-audit --no-fund
	touch $@

lint-status-page: $(PAGE_CHECKS)/installed
	rm -rf $(PAGE_CHECKS)/page
	cp -r $(STATUS_PAGE) $(PAGE_CHECKS)/page
	cd $(PAGE_CHECKS) && node_modules/.bin/eslint --max-warnings 0 . && node_modules/.bin/tsc

build/tools/otelcol/otelcol: tests/otel/builder.yaml | need-go
	go run go.opentelemetry.io/collector/cmd/builder@v0.165.0 --config $<

soak-opentelemetry: build/tools/otelcol/otelcol $$(VENV)/installed build/replay
	$(PYTEST) tests/otel/check_recipe.py

need-chromium:
	mk/need chromium chromium
