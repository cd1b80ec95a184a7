# `make run` and `make test` do all their set-up into .venv.

PYTHON ?= python3
BIN := .venv/bin

# Some tests need a real Ollama. Where there is none, micromamba can put one in .ollama.
OLLAMA := $(if $(shell command -v ollama),,$(if $(shell command -v micromamba),.ollama/bin/ollama))

.PHONY: run test lint

run: .venv/requirements.done
	@$(BIN)/python main.py $(ARGS)

test: .venv/requirements-dev.done $(OLLAMA)
	$(BIN)/hillock setup
	PATH="$$PATH:$(CURDIR)/.ollama/bin" $(BIN)/python -m pytest -rs $(ARGS)

lint: .venv/requirements-dev.done
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Hillock needs Python 3.11 or later. Name one: make run PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/%.done: %.txt requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing $< into .venv. The first time, this takes a few minutes."
	$(BIN)/pip install --quiet --requirement $< --editable .
	@touch $@

.ollama/bin/ollama:
	micromamba create --yes --quiet --prefix "$(CURDIR)/.ollama" --channel conda-forge "ollama=*=cpu*"
