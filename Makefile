PYTHON ?= python3
BIN := .venv/bin

.PHONY: run demo test format bench chaos messages

# The demo is large, so it is installed only when it is about to run.
run: .venv/installed-postgres
	@if $(BIN)/snakes wants-demo; then $(MAKE) --no-print-directory .venv/installed-demo; fi
	$(BIN)/snakes run --or-demo

demo: .venv/installed-demo
	$(BIN)/snakes demo

# Tests start many processes, which would each compile the source where Python keeps no bytecode.
test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m compileall -q bot engine storage
	$(BIN)/pytest -q -n 3 --dist worksteal

format: .venv/installed-dev
	$(BIN)/ruff check --fix --exit-zero -q .
	$(BIN)/ruff format .

bench: .venv/installed-dev
	$(BIN)/python -m tests.bench $(ONLY)

chaos: .venv/installed-dev
	$(BIN)/python -m tests.wire.chaos

messages: .venv/installed-dev
	$(BIN)/python -m tests.text.catalogues

$(BIN)/python:
	$(PYTHON) -m venv .venv

# PostgreSQL's driver comes along, so that DATABASE_URL is all that a host has to change.
.PRECIOUS: .venv/installed-%
.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[$*,postgres]"
	touch $@
