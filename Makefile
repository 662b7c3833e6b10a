PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PEER := $(VENV)/medspacy
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint constraints.txt --editable
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder --durations 10

.PHONY: demo ui check test test-all lint package bench parser model vectors

demo: $(VENV)/.base  ## Label the example reports
	$(BIN)/hilum label examples/reports.csv -o labels.csv --evidence evidence.csv

ui: $(VENV)/.base  ## Open the review app on the example reports
	[ -f demo/hilum.toml ] || $(BIN)/hilum init demo
	$(BIN)/hilum add examples/reports.csv -w demo
	$(BIN)/hilum ui -w demo

check: lint  ## The quick loop: lint, types, and the tests that need no server, browser or training
	$(BIN)/pytest --quiet --numprocesses 2 --dist loadfile -m "not slow and not longest"

test: $(VENV)/.dev
	$(PYTEST) -m "not longest"

test-all: $(VENV)/.dev  ## With the longest tests too, as before a release
	$(PYTEST)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

package: $(BIN)/uv  ## Install as users do, with no constraints, and at the lowest bounds
	$(BIN)/python tests/packaging_check.py

bench: $(VENV)/.dev $(PEER)/bin/python  ## make bench OPENI=folder-or-csv
	$(BIN)/python benchmarks/speed.py $(OPENI) --medspacy $(PEER)/bin/python

$(PEER)/bin/python: $(BIN)/uv
	$(BIN)/uv venv --quiet --python $(BIN)/python $(PEER)
	$(BIN)/uv pip install --quiet --compile-bytecode --python $@ medspacy==1.3.1 "numpy<2"

parser: $(VENV)/.dev  ## Rebuild the shipped parser from its corpus
	$(BIN)/python -m hilum.reports.training

model: $(VENV)/.dev  ## Rebuild the shipped BERT from the corpus
	$(BIN)/python -m hilum.extraction.training

vectors: $(VENV)/.dev  ## Rebuild the vectors that link unknown phrases, from the ontology and the corpus
	$(BIN)/python -m hilum.findings.training

$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt uv

$(VENV)/.base: $(BIN)/uv pyproject.toml constraints.txt
	$(INSTALL) .
	touch $@

$(VENV)/.dev: $(BIN)/uv pyproject.toml constraints.txt
	$(INSTALL) ".[cluster,train,dev]"
	touch $@
