PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: check test test-slow test-full lint emit bench constraints

check: $(READY)
	$(BIN)/zag-audit check

test: $(READY)
	$(BIN)/pytest -n auto --dist worksteal --warm -m "not slow and not full" $(PYTEST_FLAGS)

test-slow: $(READY)
	$(BIN)/pytest -n auto --dist worksteal --warm -m "slow and not full" $(PYTEST_FLAGS)

test-full: $(READY)
	$(BIN)/pytest -n auto --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	$(BIN)/zag-audit emit --check

emit: $(READY)
	$(BIN)/zag-audit emit
	$(BIN)/python -m tests.support.public

bench: $(READY)
	$(BIN)/python -m bench

constraints: $(READY)
	$(BIN)/pip freeze --exclude-editable > constraints.txt

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
