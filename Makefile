PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# pip would compile every module on one core, the libraries' own tests included.
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile \
	--constraint constraints.txt --editable
COMPILE := $(BIN)/python -W ignore -m compileall -qq -j 0 -x /tests/ $(VENV)/lib src || true

.DEFAULT_GOAL := help
.PHONY: help install run verify test lint reference wheel bench scale strength league model draft-model fits calibration tune-expert reports

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-12s %s\n", $$1, $$2}' $(MAKEFILE_LIST)
	@echo 'Pass options on with ARGS, as in: make run ARGS="--games 2k"'

install: $(VENV)/.installed ## Install seqsim into .venv

run: $(VENV)/.installed ## Play the default field over a million games
	@$(BIN)/seqsim tournament $(ARGS)

verify: $(VENV)/.installed ## Check the rules guide's numbers
	@$(BIN)/seqsim verify $(ARGS)

# Many tests wait for a process, so even two cores have room for three at once.
test: $(VENV)/.installed-dev ## Run the tests
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 3 --dist loadfile $(ARGS)

lint: $(VENV)/.installed-dev ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: $(VENV)/.installed ## Make the Python reference from the docstrings
	$(BIN)/python -m docs.reference

wheel: $(VENV)/.installed-dev ## Build a wheel, install it elsewhere, and play with it
	PYTHON=$(BIN)/python .ci/check-wheel

bench: $(VENV)/.installed-dev ## Measure games per CPU-second, beside plain Python
	@$(BIN)/python -m benchmarks.speed $(ARGS)
ifndef ARGS
	@$(BIN)/python -m benchmarks.learning
	@$(BIN)/python -m benchmarks.programs
endif

scale: $(VENV)/.installed-dev ## Measure memory, time and disk up to 100 million games
	@$(BIN)/python -m benchmarks.scale $(ARGS)

strength: $(VENV)/.installed ## Judge the strong players on deals new to them
	@$(BIN)/python -m benchmarks.strength $(ARGS)

league: $(VENV)/.installed ## Measure how well a league ranks bots of known strength
	@OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.league $(ARGS)

model: $(VENV)/.installed ## Learn the model of the chance of winning again, in under an hour
	@OMP_NUM_THREADS=1 $(BIN)/python -m training.model $(ARGS)

draft-model: $(VENV)/.installed ## The same for the draft game, in a quarter of an hour
	@OMP_NUM_THREADS=1 $(BIN)/python -m training.model.draft $(ARGS)

fits: $(VENV)/.installed ## Fit the spectator again, at the tables that the model is trained for
	@$(BIN)/python -m training.model.fits $(ARGS)

calibration: $(VENV)/.installed ## Check the model's chances against fresh games
	@$(BIN)/python -m training.model.calibration $(ARGS)

tune-expert: $(VENV)/.installed ## Find expert's numbers again
	@$(BIN)/python -m training.tuning $(ARGS)

reports: $(VENV)/.installed ## Rebuild the published study in reports/
	@$(BIN)/python -m reports.source $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "seqsim needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing seqsim into $(VENV)" >&2
	@$(INSTALL) . >&2
	@$(COMPILE)
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing seqsim and its tools into $(VENV)" >&2
	@$(INSTALL) '.[dev,cluster,rl]' >&2
	@$(COMPILE)
	@touch $(VENV)/.installed $@
