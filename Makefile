PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test reproduce

demo: .venv/installed
	$(BIN)/headstart

test: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal

reproduce: .venv/installed
	for study in $(basename $(notdir $(wildcard conf/study/*.yaml))); do \
		$(BIN)/headstart study=$$study || exit; done
	$(BIN)/python docs/findings.py

.venv/installed: pyproject.toml uv.lock
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv; }
	$(BIN)/uv sync --quiet --frozen --inexact --all-extras --no-extra sb3 --python $(BIN)/python
	touch $@
