"""How long the `hillock` command takes to be of use, and where a one-shot question's time goes."""

from __future__ import annotations

import json
import os
import pty
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from bench.cost.measuring import Figures, hillock
from bench.cost.workshop import Workshop

_RUNS = 5
# The steps of `hillock ask`, in a fresh interpreter.
_STEPS = """
import json, sys, time
marks = {"": time.perf_counter()}
def mark(step): marks[step] = time.perf_counter()
import hillock.cli; mark("import_command_line")
from hillock import Memory
memory = Memory(sys.argv[1]); mark("open_memory")
import numpy; mark("import_numpy")
import hillock.operations.ask; mark("import_gate")
answer = memory.ask(sys.argv[2], llm=False); mark("first_answer")
memory.close(); mark("close")
assert answer.route == "fact"
times = list(marks.values())
steps = {step: b - a for step, a, b in zip(list(marks)[1:], times, times[1:])}
print(json.dumps([steps, sorted({"torch", "spacy", "onnxruntime"} & set(sys.modules))]))
"""


def commands(shop: Workshop) -> Figures:
    """Median seconds, on the smallest and the largest memory of facts."""
    small, *_, large = shop.fact_sizes
    sizes = {}
    for size in (small, large):
        db = shop.imported(size).db
        sizes[size] = {
            "prompt": _median(partial(_until_prompt, db)),
            **{
                word: _median(partial(_seconds, hillock(db, word)))
                for word in ("--help", "facts", "stats")
            },
        }
    return {
        "facts": sizes,
        "slowest_seconds": max(max(row.values()) for row in sizes.values()),
        "bytecode_cached": not sys.dont_write_bytecode,  # if not, each run compiles Hillock anew
    }


def one_shot(shop: Workshop) -> Figures:
    built = shop.imported(shop.fact_sizes[-1])
    question = built.asked[0].question
    total = _median(partial(_seconds, hillock(built.db, "ask", question)))
    probe = [sys.executable, "-c", _STEPS, str(built.db), question]
    runs = [json.loads(subprocess.check_output(probe)) for _ in range(_RUNS)]
    steps = {"python": _median(partial(_seconds, [sys.executable, "-c", ""]))} | {
        step: round(statistics.median(run[0][step] for run in runs), 3) for step in runs[0][0]
    }
    return {
        "facts": shop.fact_sizes[-1],
        "seconds": total,
        "steps": steps | {"printing_and_exit": round(total - sum(steps.values()), 3)},
        "heavy_imports": runs[0][1],
    }


def _median(run: Callable[[], float]) -> float:
    return round(statistics.median(run() for _ in range(_RUNS)), 3)


def _seconds(command: Sequence[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    return time.perf_counter() - started


def _until_prompt(db: Path) -> float:
    """Open the REPL on a terminal, and leave as soon as its prompt shows."""
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    started, shown = time.perf_counter(), b""
    with subprocess.Popen(
        hillock(db), stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    ) as repl:
        os.close(theirs)
        while f"{db.stem}>".encode() not in shown:
            shown += os.read(ours, 4096)
        seconds = time.perf_counter() - started
        repl.kill()
    os.close(ours)
    return seconds
