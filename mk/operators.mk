# The status page's script. Its end-to-end tests are in tests/.

STATUS_PAGE := src/status/page
PAGE_CHECKS := build/status-page

LINTS += lint-status-page
E2E_NEEDS += need-chromium build/scheduler

.PHONY: lint-status-page need-chromium

$(PAGE_CHECKS)/installed: $(wildcard mk/status-page/*)
	mk/need npm npm
	install -D --mode 644 --target-directory $(@D) $^
	cd $(@D) && npm ci --silent --ignore-scripts --no-audit --no-fund
	touch $@

lint-status-page: $(PAGE_CHECKS)/installed
	rm -rf $(PAGE_CHECKS)/page
	cp -r $(STATUS_PAGE) $(PAGE_CHECKS)/page
	cd $(PAGE_CHECKS) && node_modules/.bin/eslint --max-warnings 0 . && node_modules/.bin/tsc

need-chromium:
	mk/need chromium chromium
