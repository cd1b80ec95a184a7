"""Score question sets with the default settings.

python -m bench.questions SET [MORE...] [--name NAME] [--baseline] [--tape FILE]
"""

from __future__ import annotations

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

from bench import replay, report, scoring

Figures = dict[str, Any]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--name", default="questions", help="of the results")
    parser.add_argument("--baseline", action="store_true", help="score the baseline too")
    parser.add_argument("--tape", type=Path, help="keep the models' outputs here between runs")
    options = parser.parse_args()
    found = replay.each(scored, options.sets, options.tape)
    for folder, figures in zip(options.sets, found, strict=True):
        figures |= {"baseline": by_baseline(folder)} if options.baseline else {}
    names = (folder.name for folder in options.sets)
    report.write(options.name, {"sets": dict(zip(names, found, strict=True))})


def scored(folder: Path) -> Figures:
    cases = scoring.cases(folder)
    with scoring.loaded(folder) as memory:
        answers = [scoring.ask(memory, case) for case in cases]
        found, retired = scoring.found(memory, cases), scoring.retired(memory, cases)
    outcomes = list(map(scoring.Case.judge, cases, answers))
    kinds: dict[str, Counter[str]] = {}
    for case, outcome in zip(cases, outcomes, strict=True):
        kinds.setdefault(case.kind, Counter())[outcome] += 1
    return {
        "questions": len(cases),
        **scoring.figures(outcomes),
        "found": found,
        "true_values_retired": retired,
        "kinds": dict(sorted(kinds.items())),
        "routes": Counter(answer.route or "refused" for answer in answers),
    }


def by_baseline(folder: Path) -> Figures:
    from bench.baseline import Baseline

    baseline = Baseline(folder)
    cases = scoring.cases(folder)
    return scoring.figures(case.outcome(baseline.ask(case.question).answers) for case in cases)


if __name__ == "__main__":
    main()
