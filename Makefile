PYTHON ?= python3
# micromamba, mamba or conda, for `make test-all`.
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
NEEDS_CONDA = $(if $(CONDA),,$(error This needs micromamba, mamba or conda on the PATH))
BIN := .venv/bin
PYTEST := -m pytest -n 2 --dist loadfile

.PHONY: lab update fetch handout test test-all test-slow test-conda test-oldest test-workflow
.PHONY: lint notebooks bench site slides

lab: .venv/.ready
	$(BIN)/bioenergy lab $(DIR) $(ARGS)

update: .venv/.ready
	$(BIN)/bioenergy update $(DIR)

fetch: .venv/.ready
	$(BIN)/bioenergy fetch

handout: .venv/.ready
	$(BIN)/bioenergy copy handout --no-solutions

test: .venv/.ready
	$(BIN)/python $(PYTEST)

test-all: test-slow test-conda test-oldest test-workflow

test-slow: .venv/.dev
	$(BIN)/python $(PYTEST) -m slow tests

test-conda: .conda/.ready
	.conda/bin/python $(PYTEST)

# Older libraries print tables differently, so the notebooks' text is not compared. All else is.
test-oldest: .oldest/.ready
	.oldest/bin/python $(PYTEST) --nbval-lax
	.oldest/bin/python $(PYTEST) -m slow tests/slow/test_colab.py

test-workflow: .tools/bin/actionlint
	.tools/bin/actionlint .github/workflows/*.yml

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: .venv/.ready
	$(BIN)/python -m tools.notebooks $(NAME)
	$(BIN)/python -m tools.scoreboard

bench: .venv/.dev
	$(BIN)/python -m benchmarks.methods
	$(BIN)/python -m benchmarks.large_lssvr
	$(BIN)/python -m benchmarks.tables
	$(BIN)/python -m benchmarks.waits_own_data
	$(BIN)/python -m benchmarks.waits_hydrogen
	$(BIN)/python -m benchmarks.measured
	$(BIN)/python -m benchmarks.course
	$(BIN)/python -m benchmarks.browser
	$(BIN)/python -m benchmarks.classroom

site: .venv/.dev
	$(BIN)/python -m tools.site build/site

slides: .venv/.dev
	$(BIN)/python -m tools.slides build/slides

.venv/.ready: pyproject.toml constraints.txt
	$(PYTHON) -c "import sys; sys.exit(0 if sys.version_info >= (3, 11) else 'Python 3.11 or newer is needed: make PYTHON=python3.11')"
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[test]"
	touch $@

.venv/.dev: .venv/.ready
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[test,dev]"
	touch $@

.conda/.ready: environment.yml pyproject.toml
	$(NEEDS_CONDA)
	rm -rf .conda
	$(CONDA) env create --yes --quiet --prefix "$(CURDIR)/.conda" --file environment.yml
	touch $@

# Colab's Python and libraries. Installing the course there must change none of them.
.oldest/.ready: pyproject.toml
	$(NEEDS_CONDA)
	rm -rf .oldest
	$(CONDA) create --yes --quiet --prefix "$(CURDIR)/.oldest" --channel conda-forge python=3.13 pip
	.oldest/bin/python -m tools.oldest > .oldest/pins.txt
	.oldest/bin/python -m pip install --quiet --requirement .oldest/pins.txt
	.oldest/bin/python -m pip freeze > .oldest/before.txt
	.oldest/bin/python -m pip install --quiet --editable ".[test]"
	! .oldest/bin/python -m pip freeze | grep --invert-match -Fxf - .oldest/before.txt
	touch $@

.tools/bin/actionlint:
	$(NEEDS_CONDA)
	$(CONDA) create --yes --quiet --prefix "$(CURDIR)/.tools" --channel conda-forge actionlint
