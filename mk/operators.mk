# The status page's script, and monitoring/. Their end-to-end tests are in tests/.

STATUS_PAGE := src/status/page
PAGE_CHECKS := build/status-page

LINTS += lint-status-page
TESTS += test-alerts
E2E_NEEDS += need-chromium build/scheduler

.PHONY: lint-status-page test-alerts need-chromium

$(PAGE_CHECKS)/installed: $(wildcard mk/status-page/*)
	mk/need npm npm
	install -D --mode 644 --target-directory $(@D) $^
	cd $(@D) && npm ci --silent --ignore-scripts --no-audit --no-fund
	touch $@

lint-status-page: $(PAGE_CHECKS)/installed
	rm -rf $(PAGE_CHECKS)/page
	cp -r $(STATUS_PAGE) $(PAGE_CHECKS)/page
	cd $(PAGE_CHECKS) && node_modules/.bin/eslint --max-warnings 0 . && node_modules/.bin/tsc

test-alerts: need-prometheus
	promtool check rules --lint-fatal monitoring/alerts.yml
	promtool test rules monitoring/alerts.test.yml

need-chromium:
	mk/need chromium chromium
