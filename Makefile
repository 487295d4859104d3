PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python .venv --constraint requirements.txt

.PHONY: install run up lint test test-cluster bench peers lock

install: .venv/installed

# An environment keeps the Python that made it, so that is checked first, and it is made only once.
$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "tcm needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/uv
	$(INSTALL) --editable '.[dev,cluster]'
	touch $@

# Each dump gets a workspace of its own, since a release is held against the one before it.
run: install $(if $(DUMP),,sample/_SUCCESS)
	$(BIN)/tcm run "$(or $(DUMP),sample)" $(addprefix --set ,$(SET)) \
		--workspace "workspace-$$(basename "$(or $(DUMP),sample)")"

sample/_SUCCESS: | install
	$(BIN)/tcm sample sample

up: install
	$(BIN)/tcm up

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint sql

test: lint
	$(BIN)/pytest -m 'not cluster' --numprocesses 2 --dist loadgroup

test-cluster: install
	$(BIN)/pytest -m cluster

peers: install
	$(INSTALL) --editable '.[bench]'

bench: peers
	$(BIN)/python -m benchmarks

lock: install
	$(BIN)/uv pip compile --quiet --universal --no-header --python-version 3.11 \
		--extra cluster --extra dev pyproject.toml --output-file requirements.txt
