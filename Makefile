PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n 2
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --constraint constraints.txt

# Compiling every dependency would be most of the install, so modules are compiled, and kept, as they are first used.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow lint

run: $(VENV)/installed-run  ## Serve on http://127.0.0.1:8000. ARGS passes flags, as in ARGS="--port 9000".
	$(BIN)/jurybox serve $(ARGS)

test: $(VENV)/installed-dev  ## Run the quick tests. ARGS passes flags to pytest.
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: $(VENV)/installed-oracles  ## Run the rest: PostgreSQL, browser, faults, packaging, oracles, real data, fuzzing.
	$(PYTEST) -m slow $(ARGS)

lint: $(VENV)/installed-dev  ## Check style, types and the direction of imports.
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "jurybox needs Python 3.11 or later.")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed-run: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing jurybox into $(VENV). The first time takes a minute."
	$(INSTALL) --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[test,lint]"
	@touch $@

$(VENV)/installed-oracles: $(VENV)/installed-dev
	$(INSTALL) --editable ".[oracles]"
	@touch $@
