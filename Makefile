# `make run` and `make test` do all their set-up into .venv.
# On Linux they take PyTorch's CPU build, from TORCH_INDEX if set. `make cuda` swaps in the CUDA one.

PYTHON ?= python3
BIN := .venv/bin

# Some tests need a real Ollama. Where there is none, micromamba can put one in .ollama.
OLLAMA := $(if $(shell command -v ollama),,$(if $(shell command -v micromamba),.ollama/bin/ollama))

.PHONY: run test lint cuda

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

cuda: | $(BIN)/pip
	@$(BIN)/python tools/install.py --cuda requirements.txt
	@touch .venv/requirements.done

$(BIN)/pip:
	@$(PYTHON) tools/install.py
	$(PYTHON) -m venv .venv

.venv/%.done: %.txt requirements.txt pyproject.toml | $(BIN)/pip
	@$(BIN)/python tools/install.py $<
	@touch $@

.ollama/bin/ollama:
	micromamba create --yes --quiet --prefix "$(CURDIR)/.ollama" --channel conda-forge "ollama=*=cpu*"
