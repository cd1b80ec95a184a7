# `make run` and `make test` do all their set-up into .venv.
# Only the tests need PyTorch. On Linux they take its CPU build, and never the CUDA one.

PYTHON ?= python3
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install
TORCH := $(shell grep '^torch==' requirements-dev.txt)+cpu

# Some tests need a real Ollama. Where there is none, micromamba can put one in .ollama.
OLLAMA := $(if $(shell command -v ollama),,$(if $(shell command -v micromamba),.ollama/bin/ollama))

.PHONY: run test lint

run: .venv/requirements.done
	@$(BIN)/python main.py $(ARGS)

test: .venv/requirements-dev.done $(OLLAMA)
	$(BIN)/hillock setup
	PATH="$$PATH:$(CURDIR)/.ollama/bin" OMP_NUM_THREADS=1 $(BIN)/python -m pytest -rs -n 2 --dist loadfile $(ARGS)

lint: .venv/requirements-dev.done
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

$(BIN)/pip:
	@$(PYTHON) tools/machine.py
	@$(PYTHON) -m venv .venv

# Standard output is kept for the command that `make run` goes on to run.
.venv/requirements.done: requirements.txt pyproject.toml | $(BIN)/pip
	@$(INSTALL) --requirement requirements.txt --editable . >&2
	@touch $@

# Where pip's own sources have the CPU build, as behind a mirror, no other host is called.
.venv/requirements-dev.done: requirements-dev.txt .venv/requirements.done
ifeq ($(shell uname),Linux)
	$(INSTALL) --no-deps $(TORCH) 2>/dev/null || $(INSTALL) --no-deps --index-url $(TORCH_INDEX) $(TORCH)
endif
	$(INSTALL) --requirement requirements-dev.txt
	@touch $@

.ollama/bin/ollama:
	micromamba create --yes --quiet --prefix "$(CURDIR)/.ollama" --channel conda-forge "ollama=*=cpu*"
