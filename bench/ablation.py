"""Measure what each part of an answer buys, by taking it away.

    python -m bench.ablation SET [MORE...] [--name NAME] [--tape FILE]

Each memory is loaded whole, and the part is missing only while questions are asked. The confidence
is not fitted again. A right answer is better than a refusal, and a refusal than a wrong answer.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest.mock import patch

from bench import replay, report, scoring
from hillock.answer import gate
from hillock.answer.facts.lookup import Lookup
from hillock.answer.gate import Probe, Score

_RANK = {"missed": 1, "right": 2, "blocked": 2}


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
    return list(admitted[:1])


def _nothing(*_: object) -> list[Any]:
    return []


def _never(*_: object, **__: object) -> None:
    return None


# For each variant, the functions under hillock.answer that it replaces.
VARIANTS: dict[str, dict[str, Any]] = {
    "nothing": {},
    "HDC": {"gate.Probe.score": _by_equal_words, "gate.Probe.coverage": _coverage},
    "threads": {"reading.threads.thread": _best_alone, "reading.threads.further": _nothing},
    "further notes in the second reading": {"reading.threads.further": _nothing},
    "the reading of notes": {"reading.notes.propose": _nothing},
    "the calculator": {"calculating.working.propose": _nothing},
    "facts": {"facts.lookup.look_up": lambda *_: Lookup()},
    "the checks": {"reading.notes._veto": _never, "reading.documents._veto": _never},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--name", default="ablation", help="of the results")
    parser.add_argument("--tape", type=Path, help="keep the models' outputs here between runs")
    options = parser.parse_args()
    found = replay.each(_outcomes, options.sets, options.tape)
    outcomes = {variant: [one for by in found for one in by[variant]] for variant in VARIANTS}
    rows = {variant: _compared(outcomes["nothing"], own) for variant, own in outcomes.items()}
    report.write(options.name, {"questions": len(outcomes["nothing"]), "without": rows})


def _outcomes(folder: Path) -> dict[str, list[str]]:
    found, cases = {}, scoring.cases(folder)
    with scoring.loaded(folder) as memory:
        for variant, replaced in VARIANTS.items():
            with ExitStack() as patches:
                for name, function in replaced.items():
                    patches.enter_context(patch(f"hillock.answer.{name}", function))
                found[variant] = [case.judge(scoring.ask(memory, case)) for case in cases]
    return found


def _compared(whole: Sequence[str], found: Sequence[str]) -> dict[str, float | None]:
    steps = (_RANK.get(b, 0) - _RANK.get(a, 0) for a, b in zip(whole, found, strict=True))
    moved = Counter("better" if step > 0 else "worse" for step in steps if step)
    return {**scoring.figures(found), "better": moved["better"], "worse": moved["worse"]}


if __name__ == "__main__":
    main()
