"""Measure what each part of the gate buys, by taking it away.

    python -m bench.ablation SET [MORE...] [--tape FILE]

The confidence is fitted afresh for each variant, and the figures are at the normal gate, on
documents left out of that fit.
"""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest.mock import patch

from bench import calibrate, replay, report, scoring
from hillock.answer.lookup import Found
from hillock.evidence import Refusal

_PASSAGE = "hillock.answer.passage"


def _nothing(*_: object) -> None:
    return None


def _in_shortlist_order(_: str, texts: Sequence[str]) -> list[float]:
    return [-float(rank) for rank in range(len(texts))]


# For each variant, the functions that it replaces.
VARIANTS: dict[str, dict[str, Any]] = {
    "whole": {},
    "no reader": {f"{_PASSAGE}.route.answer": lambda *_: Refusal("no such relation")},
    "no vetoes": {f"{_PASSAGE}.vetoes.{n}": _nothing for n in ("veto", "standing", "overtaken")},
    "no fact gate": {
        "hillock.answer.lookup.one_hop": lambda *_: Found(),
        "hillock.answer.lookup.two_hops": _nothing,
    },
    "no vector search": {"hillock.store.search.by_meaning": lambda *_: []},
    "no ranker": {"hillock.models.ranker.score": _in_shortlist_order},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--tape", type=Path, help="keep the models' outputs here between runs")
    options = parser.parse_args()
    trials: dict[str, list[calibrate.Trial]] = {variant: [] for variant in VARIANTS}
    with replay.taped(options.tape):
        for folder in options.sets:
            with scoring.loaded(folder) as memory:
                for variant, replaced in VARIANTS.items():
                    with ExitStack() as patches:
                        for name, function in replaced.items():
                            patches.enter_context(patch(name, function))
                        trials[variant] += calibrate.collect(memory, folder)
    normal = calibrate.THRESHOLDS["normal"]
    figures = {name: calibrate.by_set(calibrate.held_out(t), normal) for name, t in trials.items()}
    report.write("ablation", {"variants": figures})


if __name__ == "__main__":
    main()
