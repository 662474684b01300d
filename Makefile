VENV ?= .venv
PYTHON ?= python3
BIN = $(VENV)/bin

# Homebrew keeps Pango where the loader does not look, and macOS drops this variable from a shell's environment.
ifeq ($(shell uname),Darwin)
BIN = DYLD_FALLBACK_LIBRARY_PATH="$(shell brew --prefix)/lib" $(VENV)/bin
endif

.PHONY: help example test lint reports docs bench system

help:
	@echo "make example   set up, then write lenses.pdf and lenses.svg"
	@echo "make test      set up, then run the tests"
	@echo "make lint      check style, types and the direction of imports"
	@echo "make reports   remake the examples in reports/, and the README's picture"
	@echo "make docs      build the manual; then open site/index.html"
	@echo "make bench     time gaintree beside its peers"

example: system $(VENV)/.has-gaintree
	$(BIN)/gaintree report data/lenses.csv
	$(BIN)/gaintree diagram data/lenses.csv

test: system $(VENV)/.has-extra-dev
	$(BIN)/python -m pytest -n auto

lint: $(VENV)/.has-extra-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

reports: system $(VENV)/.has-extra-dev
	$(BIN)/gaintree build --all
	$(BIN)/python scripts/draw_page_one.py

docs: system $(VENV)/.has-extra-dev
	$(BIN)/zensical build --clean --strict

bench: system $(VENV)/.has-extra-bench
	$(BIN)/python -m compileall -q src templates benchmarks
	$(BIN)/python -m benchmarks
	$(BIN)/python -m benchmarks.engines

system:
	@sh scripts/setup.sh system

$(VENV)/bin/pip:
	@sh scripts/setup.sh environment "$(PYTHON)" "$(VENV)"

$(VENV)/.has-gaintree: pyproject.toml | $(VENV)/bin/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q src templates
	@touch $@

$(VENV)/.has-extra-%: pyproject.toml | $(VENV)/bin/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$*]"
	$(BIN)/python -m compileall -q src templates
	@touch $@ $(VENV)/.has-gaintree
