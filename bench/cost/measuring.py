"""Time a command with all its workers, or the same questions on several memories."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from bench.cost.synthetic import Asked
from hillock import Conversation, Memory

Figures = dict[str, Any]

_SAMPLE_SECONDS = 0.1


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # unlike `seconds`, hardly changed by other work on the machine
    peak_mb: int  # resident, summed over the process and its workers


def hillock(db: Path, *arguments: object) -> list[str]:
    """The command line of one `hillock` run."""
    command = Path(sys.executable).with_name("hillock")
    return [str(word) for word in (command, "--db", db, "--no-llm", *arguments)]


def watched(command: Sequence[str], **options: Any) -> Cost:
    """Run a command to its end. `options` are those of `Popen`."""
    started, used, peak = time.perf_counter(), _children_cpu(), 0
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, **options) as child:
        root = psutil.Process(child.pid)
        while child.returncode is None:
            with suppress(psutil.NoSuchProcess):
                family = (root, *root.children(recursive=True))
                peak = max(peak, sum(process.memory_info().rss for process in family))
            with suppress(subprocess.TimeoutExpired):
                child.wait(_SAMPLE_SECONDS)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    seconds, cpu_seconds = time.perf_counter() - started, _children_cpu() - used
    return Cost(round(seconds, 2), round(cpu_seconds, 2), round(peak / 1e6))


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def answer_times(
    trials: Mapping[int, tuple[Memory, Sequence[Asked]]], route: str
) -> dict[int, Figures]:
    """Each size's median, and its share of right answers by `route`, as a check on the time.

    The memories take turns, so that a busy spell on the machine slows them all.
    """
    times: dict[int, list[float]] = {size: [] for size in trials}
    right = dict.fromkeys(trials, 0)
    for memory, asked in trials.values():
        memory.ask(asked[0].question, conversation=Conversation(), llm=False)
    # One process keeps the vectors of one memory, so the passage route takes longer turns.
    count = min(len(asked) for _, asked in trials.values())
    stride = 1 if route == "fact" else 10
    for start in range(0, count, stride):
        for size, (memory, asked) in trials.items():
            if route == "passage":
                memory.ask(asked[-1].question, conversation=Conversation(), llm=False)
            for question, wanted in asked[start : min(start + stride, count)]:
                conversation, started = Conversation(), time.perf_counter()
                answer = memory.ask(question, conversation=conversation, llm=False)
                times[size].append(1000 * (time.perf_counter() - started))
                right[size] += (answer.route == "fact") == (route == "fact") and wanted in " ".join(
                    answer.answers
                )
    return {
        size: {
            "median_ms": round(statistics.median(times[size]), 2),
            "right": round(right[size] / count, 2),
        }
        for size in trials
    }


def median_ms(run: Callable[[str], object], texts: Iterable[str]) -> float:
    """The first run only warms up."""
    times = []
    for text in texts:
        started = time.perf_counter()
        run(text)
        times.append(1000 * (time.perf_counter() - started))
    return round(statistics.median(times[1:]), 2)


def ratio(top: float, bottom: float) -> float:
    return round(top / bottom, 2)
