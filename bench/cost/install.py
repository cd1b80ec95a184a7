"""What a default install weighs, and its one-shot question beside an earlier release's."""

from __future__ import annotations

import os
import shutil
import statistics
import subprocess
import sys
import venv
from pathlib import Path
from typing import NamedTuple

from bench.cost.measuring import Cost, Figures, ratio, watched
from bench.cost.workshop import Workshop
from hillock.models import catalogue

_ROOT = Path(__file__).parents[2]
_DOCUMENT = _ROOT / "fixtures" / "observatory.pdf"
_NOTE = "wifi pw is heron-4471 btw"
# No fact answers these, so each needs a reader.
_ASKED = {"document": "Why is the dome not heated?", "note": "wifi password?"}
_EVERY_MODEL = """
import sys, hillock
with hillock.Memory("peak.db") as memory:
    memory.warm()
    memory.ingest(sys.argv[1])
    memory.tell("spent £4 on tea. " * 20)
    for question in sys.argv[2:]:
        memory.ask(question, llm=False)
"""


class Side(NamedTuple):
    """One Hillock, run from a folder that holds its memory and no code."""

    python: Path
    folder: Path
    variables: dict[str, str]

    def run(self, *arguments: object) -> Cost:
        command = [str(word) for word in (self.python, *arguments)]
        return watched(command, cwd=self.folder, env={**os.environ, **self.variables})

    def hillock(self, *arguments: object) -> Cost:
        return self.run("-m", "hillock", "--db", "memory.db", "--no-llm", *arguments)


def costs(shop: Workshop, release: Path, cache: Path, installed: Path | None) -> Figures:
    """The release runs in this environment, which has torch, with its models in `cache`."""
    installed = installed or _install(shop.folder)
    ours = Side(installed.absolute() / "bin" / "python", shop.folder / "ours", {"PYTHONPATH": ""})
    places = {"PYTHONPATH": str(release.absolute()), "XDG_CACHE_HOME": str(cache.absolute())}
    theirs = Side(Path(sys.executable), shop.folder / "theirs", places)
    for side in (ours, theirs):
        side.folder.mkdir()
        side.hillock("ingest", _DOCUMENT)
        side.hillock("tell", _NOTE)
    runs = max(1, shop.scaled(3))
    return {
        "install_mb": _megabytes(installed),
        "models_mb": sum(_megabytes(catalogue.folder(model)) for model in catalogue.MODELS),
        "download_mb": round(sum(model.size_bytes for model in catalogue.MODELS) / 1e6),
        "peak_mb": ours.run("-c", _EVERY_MODEL, _DOCUMENT, *_ASKED.values()).peak_mb,
        "one_shot": {key: _one_shot(ours, theirs, asked, runs) for key, asked in _ASKED.items()},
    }


def _one_shot(ours: Side, theirs: Side, question: str, runs: int) -> Figures:
    """They take turns. A refusal has a status that ends the run."""
    turns = [[side.hillock("ask", question) for side in (ours, theirs)] for _ in range(runs)]
    now, then = (
        Cost(*map(statistics.median, zip(*side, strict=True))) for side in zip(*turns, strict=True)
    )
    return {
        "hillock": now._asdict(),
        "release": then._asdict(),
        "ratio": ratio(now.seconds, then.seconds),
        "cpu_ratio": ratio(now.cpu_seconds, then.cpu_seconds),
    }


def _install(scratch: Path) -> Path:
    """A new environment with the pinned dependencies, and a wheel that is built from a copy."""
    source, target = scratch / "source", scratch / "venv"
    shutil.copytree(_ROOT / "hillock", source / "hillock")
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(_ROOT / name, source)
    venv.create(target, symlinks=True, with_pip=True)
    pins = _ROOT / "requirements.txt"
    pip = [f"{target}/bin/pip", "install", "--quiet", f"--constraint={pins}", str(source)]
    alone = {**os.environ, "PYTHONPATH": ""}
    subprocess.run(pip, check=True, cwd=scratch, env=alone, stdout=sys.stderr)
    return target


def _megabytes(folder: Path) -> int:
    """On the disk, where a small file takes a whole block."""
    return round(sum(path.lstat().st_blocks * 512 for path in folder.rglob("*")) / 1e6)
