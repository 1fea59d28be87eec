PYTHON ?= python3
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install -q --no-compile
# pip leaves bytecode to the first import, so that must be allowed to keep it.
unexport PYTHONDONTWRITEBYTECODE
ADVICE = Python 3.13 works on every platform: rm -rf .venv, then make run PYTHON=python3.13

.PHONY: run compile test lint bench load picture

run: .venv/run.stamp
	$(BIN)/svm-lab serve $(ARGS)

compile: .venv/run.stamp
	$(BIN)/python -c "from svm_core.server.startup import warm_up; warm_up()"

test: .venv/dev.stamp compile
	node --test tests/js/*.test.mjs
	$(BIN)/python -m tests.chromium
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/dev.stamp .ci/node_modules
	.ci/check-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev.stamp
	$(BIN)/python -m benchmarks $(ARGS)

load: .venv/dev.stamp
	$(BIN)/python -m benchmarks.load $(ARGS)

picture: .venv/dev.stamp
	$(BIN)/python -m docs.record_drag

.venv/run.stamp: requirements.txt pyproject.toml
	$(PYTHON) -c "import sys; sys.exit('SVM Lab needs Python 3.11 or later. $(ADVICE)' if sys.version_info < (3, 11) else 0)"
	$(PYTHON) -m venv .venv
	$(INSTALL) "pip>=25.3"  # it installs the rest in half the time
	@$(INSTALL) --only-binary=:all: -r requirements.txt -e ".[files]" \
	|| { echo "The tested versions did not install. Trying the newest that have wheels here."; \
	     $(INSTALL) --only-binary=:all: -e ".[files]"; } \
	|| { echo "Numba may have no wheel for this Python. $(ADVICE)"; exit 1; }
	touch $@

.venv/dev.stamp: .venv/run.stamp
	$(INSTALL) -e ".[files,notebook,dev]"
	touch $@

.ci/node_modules: .ci/package.json
	npm install --prefix .ci --no-package-lock --no-audit --no-fund
	touch $@
