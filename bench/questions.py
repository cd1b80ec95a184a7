"""Score question sets at each gate, beside the baseline and two controls, and draw the result.

    python -m bench.questions fixtures/SET [MORE...] [--baseline-sample 100]

Each set and each system runs in a process of its own, so that peak memory is its own.
"""

from __future__ import annotations

import argparse
import random
import resource
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, get_args

from bench import replay, report, scoring
from hillock.settings import Gate

Figures = dict[str, Any]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--name", default="questions", help="of the results and the plot")
    parser.add_argument(
        "--baseline-sample", type=int, metavar="N", help="ask the baseline only N questions a set"
    )
    parser.add_argument(
        "--tape", type=Path, help="keep the models' outputs here; only the sample is then timed"
    )
    options = parser.parse_args()
    results = {f.name: compare(f, options.baseline_sample, options.tape) for f in options.sets}
    draw(results, report.write(options.name, {"sets": results}).with_suffix(".png"))


def compare(folder: Path, sample_size: int | None, tape: Path | None) -> Figures:
    cases = scoring.cases(folder)
    size = len(cases) if sample_size is None else min(sample_size, len(cases))
    sample = random.Random(0).sample(range(len(cases)), size)
    result: Figures = {
        "questions": len(cases),
        "hillock": _apart(partial(run_hillock, kept=tape), folder, sample),
        "always_refuse": scoring.figures(case.outcome([]) for case in cases),
    }
    if sample:
        theirs = _apart(run_baseline, folder, sample)
        ratio = result["hillock"]["mean_ms"] / theirs["baseline"]["mean_ms"]
        result |= {**theirs, "time_ratio": round(ratio, 4)}
    return result


def run_hillock(folder: Path, sample: list[int], kept: Path | None) -> Figures:
    cases, timed = scoring.cases(folder), {}
    with replay.taped(kept) as tape, scoring.loaded(folder) as memory:
        if sample:
            memory.warm()
            tape.playing = False
            times = [scoring.ask(memory, cases[index]).ms for index in sample]
            timed = {**_times(times), "peak_mb": _peak_mb()}
            tape.playing = True
        answers = {gate: [scoring.ask(memory, c, gate) for c in cases] for gate in get_args(Gate)}
        found, retired = scoring.found(memory, cases), scoring.retired(memory, cases)
    outcomes = {
        gate: list(map(scoring.Case.judge, cases, given)) for gate, given in answers.items()
    }
    kinds: dict[str, Counter[str]] = {}
    for case, outcome in zip(cases, outcomes["normal"], strict=True):
        kinds.setdefault(case.kind, Counter())[outcome] += 1
    return {
        "gates": {gate: scoring.figures(judged) for gate, judged in outcomes.items()},
        "found": found,
        "true_values_retired": retired,
        "kinds": dict(sorted(kinds.items())),
        "routes": Counter(answer.route or "refused" for answer in answers["normal"]),
        **timed,
    }


def run_baseline(folder: Path, sample: list[int]) -> Figures:
    from bench.baseline import Baseline

    baseline, cases = Baseline(folder), scoring.cases(folder)
    baseline.ask(cases[0].question)
    outcomes, guesses, times = [], [], []
    for case in (cases[index] for index in sample):
        started = time.perf_counter()
        reply = baseline.ask(case.question)
        times.append(1000 * (time.perf_counter() - started))
        outcomes.append(case.outcome(reply.answers))
        guesses.append(case.outcome([reply.guess]))
    measured = {"questions": len(sample), **_times(times), "peak_mb": _peak_mb()}
    return {
        "baseline": {**scoring.figures(outcomes), **measured},
        "always_guess": scoring.figures(guesses),
    }


def draw(results: dict[str, Figures], path: Path) -> None:
    from matplotlib.figure import Figure

    columns = min(len(results), 3)
    rows = -(-len(results) // columns)
    figure = Figure(figsize=(3.6 * columns, 3.4 * rows), layout="constrained")
    for index, (name, result) in enumerate(results.items(), start=1):
        axes = figure.add_subplot(rows, columns, index, title=name)
        axes.set(xlabel="blocked", ylabel="right", xlim=(-0.04, 1.04), ylim=(-0.04, 1.04))
        axes.grid(alpha=0.3)
        gates = [result["hillock"]["gates"][gate] for gate in get_args(Gate)]
        points = [
            ("Hillock, eager to careful", ".-", "C0", gates),
            ("Hillock, normal", "o", "C0", gates[1:2]),
            ("baseline", "s", "C1", [result.get("baseline")]),
            ("controls", "x", "grey", [result["always_refuse"], result.get("always_guess")]),
        ]
        for label, style, colour, cards in points:
            x, y = ([card[key] for card in cards if card] for key in ("blocked", "right"))
            axes.plot(x, y, style, color=colour, label=label)
    figure.axes[0].legend(loc="lower left", fontsize="small")
    figure.savefig(path, dpi=110)


def _apart(run: Callable[[Path, list[int]], Figures], folder: Path, sample: list[int]) -> Figures:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(run, folder, sample).result()


def _times(times: list[float]) -> dict[str, float]:
    return {
        "mean_ms": round(statistics.mean(times), 2),
        "median_ms": round(statistics.median(times), 2),
    }


def _peak_mb() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6)


if __name__ == "__main__":
    main()
