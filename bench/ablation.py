"""Measure what each part of an answer buys, by taking it away.

    python -m bench.ablation SET [MORE...] [--tape FILE]

Each memory is loaded whole, and the part is missing only while questions are asked. The confidence
is not fitted again. Every question is asked as typed, and again with two seeded typos.
"""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

from bench import replay, report, scoring
from hillock.answer import gate, gathering
from hillock.answer.facts.lookup import Found
from hillock.answer.gate import Probe, Score
from training.swaps import mistyped

_ANSWER = "hillock.answer"


def _by_equal_words(probe: Probe, text: str, *_: object) -> Score:
    """The gate with no vectors: the same weights, on stems that are equal as strings."""
    ours, theirs = probe.rarity.weights(probe.stems), probe.rarity.weights(gate.content(text))
    norms = (sum(w * w for w in ours.values()) * sum(w * w for w in theirs.values())) ** 0.5
    letters = sum(ours[stem] ** 2 for stem in ours.keys() & theirs) / (norms or 1)
    # The overlap stands in for meaning too, so that totals keep the scale of the thresholds.
    return Score(letters, letters / 2, _coverage(probe, text))


def _coverage(probe: Probe, text: str) -> float:
    weights = probe.rarity.weights(probe.stems)
    return sum(weights.get(stem, 0) for stem in gate.content(text)) / (sum(weights.values()) or 1)


def _best_alone(_: object, __: object, admitted: Sequence[Any], *___: object) -> list[Any]:
    return gathering.oldest_first(admitted[:1])


# For each variant, the functions that it replaces.
VARIANTS: dict[str, dict[str, Any]] = {
    "whole": {},
    "no HDC": {
        f"{_ANSWER}.gate.Probe.score": _by_equal_words,
        f"{_ANSWER}.gate.Probe.coverage": _coverage,
    },
    "no thread, only the best note": {
        f"{_ANSWER}.gathering.thread": _best_alone,
        f"{_ANSWER}.gathering.further": lambda *_: [],
    },
    "no further notes in the second reading": {f"{_ANSWER}.gathering.further": lambda *_: []},
    "no reader": {f"{_ANSWER}.threads.propose": lambda *_, **__: []},
    "no facts": {
        f"{_ANSWER}.lookup.one_hop": lambda *_: Found(),
        f"{_ANSWER}.lookup.two_hops": lambda *_: None,
    },
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--tape", type=Path, help="keep the models' outputs here between runs")
    options = parser.parse_args()
    outcomes: dict[str, dict[str, list[str]]] = {v: {"typed": [], "typos": []} for v in VARIANTS}
    with replay.taped(options.tape):
        for folder in options.sets:
            typed, random = scoring.cases(folder), Random(0)
            typos = [
                replace(c, question=mistyped(mistyped(c.question, random), random)) for c in typed
            ]
            with scoring.loaded(folder) as memory:
                for variant, replaced in VARIANTS.items():
                    with ExitStack() as patches:
                        for name, function in replaced.items():
                            patches.enter_context(patch(name, function))
                        for form, cases in (("typed", typed), ("typos", typos)):
                            outcomes[variant][form] += [
                                c.judge(scoring.ask(memory, c)) for c in cases
                            ]
    figures = {
        v: {form: scoring.figures(o) for form, o in by.items()} for v, by in outcomes.items()
    }
    report.write("ablation", {"variants": figures})


if __name__ == "__main__":
    main()
