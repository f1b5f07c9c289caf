# The alerts. `make monitoring` writes their PrometheusRule again, after a change to monitoring/alerts.yml.

LINTS += lint-monitoring
TESTS += test-alerts

.PHONY: monitoring lint-monitoring test-alerts

define PRINT_RULE
{ printf '%s\n' '# Made from alerts.yml by `make monitoring`. Change that file, not this one.' \
	'apiVersion: monitoring.coreos.com/v1' 'kind: PrometheusRule' 'metadata:' '  name: schedmetrics' 'spec:'; \
	sed -n '/^groups:/,$$ { s/^./  &/; p }' monitoring/alerts.yml; }
endef

monitoring:
	$(PRINT_RULE) >monitoring/prometheus-rule.yml

lint-monitoring:
	$(PRINT_RULE) | diff -u monitoring/prometheus-rule.yml - || { echo 'Run make monitoring.' >&2; exit 1; }

test-alerts: need-prometheus
	promtool check rules --lint-fatal monitoring/alerts.yml
	promtool test rules monitoring/alerts.test.yml
