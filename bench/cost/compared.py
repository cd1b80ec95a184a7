"""What a set's answers cost beside the baseline's, both warm."""

from __future__ import annotations

import random
import statistics
import time
from pathlib import Path

from bench import scoring
from bench.cost.measuring import Figures, ratio
from bench.cost.workshop import Workshop
from hillock import Answer

_SAMPLE = 40  # questions


def by_fact(shop: Workshop, folder: Path) -> Figures:
    """The questions that a fact answers, with the baseline on a sample of them."""
    cases = scoring.cases(folder)
    cases = cases[: max(shop.scaled(len(cases)), _SAMPLE // 4)]
    with scoring.loaded(folder) as memory:
        # Half the questions warm the code, so that no timed one finds its own words cached.
        for case in cases[::2]:
            scoring.ask(memory, case)
        answers = [scoring.ask(memory, case) for case in cases[1::2]]
    answers = [answer for answer in answers if answer.route == "fact"]
    sample = random.Random(0).sample(answers, min(_SAMPLE, len(answers)))
    ours = statistics.median(answer.ms for answer in answers)
    theirs = statistics.median(_baseline_ms(folder, sample))
    return {
        "set": folder.name,
        "questions": len(answers),
        "median_ms": round(ours, 2),
        "baseline_median_ms": round(theirs, 2),
        "times_faster": ratio(theirs, ours),
    }


def by_reading(shop: Workshop, folder: Path) -> Figures:
    """A sample of the questions, refused or not, less those that a fact answers."""
    cases = scoring.cases(folder)
    first, *rest = random.Random(0).sample(cases, min(len(cases), 3 + shop.scaled(_SAMPLE)))
    with scoring.loaded(folder) as memory:
        memory.warm()
        scoring.ask(memory, first)
        answers = [one for case in rest if (one := scoring.ask(memory, case)).route != "fact"]
    ours = statistics.mean(answer.ms for answer in answers)
    theirs = statistics.mean(_baseline_ms(folder, answers))
    return {
        "questions": len(answers),
        "mean_ms": round(ours),
        "baseline_mean_ms": round(theirs),
        "ratio": ratio(ours, theirs),
    }


def _baseline_ms(folder: Path, answers: list[Answer]) -> list[float]:
    from bench.baseline import Baseline

    baseline, times = Baseline(folder), []
    for answer in (answers[-1], *answers):
        started = time.perf_counter()
        baseline.ask(answer.question)
        times.append(1000 * (time.perf_counter() - started))
    return times[1:]
