"""Write a benchmark's figures to bench/results, with the command and hardware that gave them."""

from __future__ import annotations

import json
import os
import platform
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path

import psutil

RESULTS = Path(__file__).parent / "results"


def write(name: str, figures: Mapping[str, object]) -> Path:
    """Save `figures` as results/NAME.json, and print them."""
    report = {"command": _command(), "hardware": _hardware(), **figures}
    text = json.dumps(report, indent=2, ensure_ascii=False)
    RESULTS.mkdir(exist_ok=True)
    path = RESULTS / f"{name}.json"
    path.write_text(text + "\n", encoding="utf-8")
    print(text)
    return path


def _command() -> str:
    arguments = [os.path.relpath(word) if Path(word).is_absolute() else word for word in sys.argv]
    script = Path(sys.argv[0])
    return shlex.join(["python", "-m", f"{script.parent.name}.{script.stem}", *arguments[1:]])


def _hardware() -> dict[str, object]:
    info = Path("/proc/cpuinfo")
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return {
        "processor": next(names, platform.processor() or platform.machine()),
        "cores": os.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 2**30),
        "system": platform.system(),
        "python": platform.python_version(),
    }
