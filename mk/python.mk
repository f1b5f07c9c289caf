# The end-to-end tests in tests/. `make test-e2e PYTEST_ARGS='-k replay'` runs some of them.
#
# Other fragments add their replay programs to REPLAYS, and whatever else their tests run to E2E_NEEDS.

VENV := build/venv
PYTEST = REPLAYS='$(REPLAYS)' PROFILE='$(PROFILE)' $(VENV)/bin/pytest

LINTS += lint-python

define NEED_VENV
mk/need python3 python3
mk/need "$$(python3 -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')/ensurepip" python3-venv
endef

$(VENV)/installed: tests/requirements.txt
	$(NEED_VENV)
	python3 -m venv --clear $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

.PHONY: lint-python e2e-needs run-e2e test-e2e need-prometheus

lint-python: $(VENV)/installed
	$(VENV)/bin/ruff check --config tests/ruff.toml .
	$(VENV)/bin/ruff format --check --config tests/ruff.toml .

need-prometheus:
	mk/need prometheus prometheus
	mk/need promtool prometheus

e2e-needs: $(VENV)/installed need-prometheus $$(REPLAYS) $$(E2E_NEEDS)

run-e2e:
	$(PYTEST) tests $(PYTEST_ARGS)

test-e2e: e2e-needs
	$(MAKE) --no-print-directory run-e2e
