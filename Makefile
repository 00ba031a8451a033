PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmark

demo: .venv/has-all
	$(BIN)/widthwise demo

# SciPy reads SCIPY_ARRAY_API on import; without it scikit-learn skips one estimator check.
test: .venv/has-test
	SCIPY_ARRAY_API=1 $(BIN)/pytest -q -n auto --dist loadfile

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: .venv/has-benchmark
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
