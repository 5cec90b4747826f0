# Every target sets up what it needs in .venv. Pass arguments as in: make run ARGS=--lan
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run sample test test-training lint train benchmark

run: .venv/has-base
	$(BIN)/cardtally serve $(ARGS)

sample: .venv/has-base
	$(BIN)/cardtally sample $(ARGS)

test: .venv/has-dev
	$(BIN)/pytest -m "not training" $(ARGS)

test-training: .venv/has-dev .venv/has-train
	$(BIN)/pytest -m training $(ARGS)

lint: .venv/has-dev .venv/has-train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

train: .venv/has-train
	$(BIN)/cardtally train $(ARGS)

benchmark: .venv/has-dev .venv/has-train
	$(BIN)/python -m benchmarks.$(or $(ARGS),reading)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/has-base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
