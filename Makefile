# Every target sets up what it needs, in .venv and node_modules. Pass arguments as in: make run ARGS=--lan
PYTHON ?= python3
BIN := .venv/bin
NODE := node_modules/.package-lock.json
# This is older than the JavaScript checks. biome.json lists it too.
UNCHECKED := i18n

.PHONY: run site sample test test-slow test-training test-lowest lint train benchmark

run: .venv/has-base
	$(BIN)/cardtally serve $(ARGS)

site: .venv/has-base $(NODE)
	$(BIN)/python -m cardtally.phone.build site

sample: .venv/has-base
	$(BIN)/cardtally sample $(ARGS)

test: .venv/has-dev
	$(BIN)/pytest -n auto --dist worksteal -m "not training and not slow" $(ARGS)

test-slow: .venv/has-dev $(if $(shell command -v npm),$(NODE))
	$(BIN)/pytest -n auto --dist worksteal -m slow $(ARGS)

test-training: .venv/has-dev .venv/has-train
	$(BIN)/pytest -m training $(ARGS)

# With the lowest version of each dependency that pyproject.toml allows.
test-lowest: .venv/has-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-lowest
	$(BIN)/uv pip install --quiet --python .venv-lowest --resolution lowest-direct --editable .
	$(BIN)/uv pip install --quiet --python .venv-lowest httpx hypothesis pytest
	.venv-lowest/bin/pytest -m "not slow" tests/test_cli.py tests/api tests/batch/test_batch.py tests/vision/test_photos.py $(ARGS)

lint: .venv/has-dev .venv/has-train $(NODE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cmp node_modules/idb/build/index.js cardtally/web/vendor/idb.js
	cmp node_modules/preact/dist/preact.mjs cardtally/web/vendor/preact.js
	sed 's|from"preact"|from"./preact.js"|' node_modules/preact/hooks/dist/hooks.mjs | cmp - cardtally/web/vendor/preact-hooks.js
	$(BIN)/python -m cardtally.api.declarations > cardtally/web/js/api.d.ts
	node_modules/.bin/biome ci --error-on-warnings
	! node_modules/.bin/tsc --checkJs --pretty false 2>&1 | grep -vE '^( |cardtally/web/js/($(UNCHECKED))\.js)'

train: .venv/has-train
	$(BIN)/cardtally train $(ARGS)

benchmark: .venv/has-dev .venv/has-train $(if $(filter phone%,$(ARGS)),$(NODE))
	$(BIN)/python -m benchmarks.$(or $(ARGS),reading)

$(NODE): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/has-base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
