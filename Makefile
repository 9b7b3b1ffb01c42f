PYTHON ?= python3
BIOME ?= biome
BIN := .venv/bin

.PHONY: demo install test test-lowest lint lint-page platforms

demo: install
	$(BIN)/index examples/documents -c examples --apart
	$(BIN)/research -c examples "What is the monthly rent?"

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest -q -n 2 --dist loadfile --no-loadscope-reorder

test-lowest: | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest/bin/python --resolution lowest-direct -e '.[dev,ocr,mcp,postgres]'
	.venv/lowest/bin/pytest -q -n 2 --dist loadfile --no-loadscope-reorder

platforms: | $(BIN)/uv
	.ci/resolve

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-page:
	$(BIOME) ci --error-on-warnings

# uv installs in a fraction of pip's time.
$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

.venv/installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -e .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -e '.[dev,ocr,mcp,postgres]'
	touch $@ .venv/installed
