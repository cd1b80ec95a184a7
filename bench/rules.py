"""Switch each family of English rules off in turn, and count the answers that change.

    python -m bench.rules {notes,documents} SET [MORE...] [--tape FILE]

Give it sets that the rules were not written for. A family is off both while a set is loaded and
while it is asked. The confidence is not fitted again.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch

from bench import replay, report, scoring

Off = dict[str, Any]  # each function under `hillock`, with what takes its place

_GOOD = ("right", "blocked")


def _second(_: object, value: Any, *__: object) -> Any:
    return value


def _nothing(*_: object, **__: object) -> list[Any]:
    return []


def _never(*_: object) -> None:
    return None


_PASSAGE = "answer.passage"

FAMILIES: dict[str, dict[str, Off]] = {
    "notes": {
        "A fragment revises a fact": {"learn.supersession.Reviser.revisions": _nothing},
        "Typos are mended": {"answer.spelling.mended": _second},
        "Words that a fact need not hold": {"answer.coverage._is_idle": _never},
        "A relation by its meaning": {"answer.lookup.by_synonym": _nothing},
        "Two hops": {"answer.lookup.two_hops": _never},
        "Retired and reversed facts bar the reader": {
            "answer.exclusions.fallen": _nothing,
            "answer.exclusions.reversed_roles": _nothing,
        },
        "Names, numbers and kinds are checked": {"answer.checks.of_notes": _never},
    },
    "documents": {
        "Denied, hedged and former clauses": {f"{_PASSAGE}.vetoes.untrue": _never},
        "Values that a later sentence outdates": {f"{_PASSAGE}.reading.Read.outdates": _never},
        "The kind of answer": {f"{_PASSAGE}.vetoes.wrong_kind": _never},
        "Names and numbers are checked": {f"{_PASSAGE}.vetoes.lacking": _never},
        "Reversed roles": {f"{_PASSAGE}.parties.reversed_in": _never},
        "A value grows to its phrase": {f"{_PASSAGE}.spans._phrase": lambda one: one.tokens},
    },
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kind", choices=FAMILIES)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--tape", type=Path, help="keep the models' outputs here between runs")
    options = parser.parse_args()
    families = {"whole": {}, **FAMILIES[options.kind]}
    outcomes: dict[str, list[str]] = {name: [] for name in families}
    with replay.taped(options.tape):
        for folder in options.sets:
            for name, found in _outcomes(folder, families):
                outcomes[name] += found
            print(folder.name, file=sys.stderr)
    rows = {name: _compared(outcomes["whole"], found) for name, found in outcomes.items()}
    report.write(f"rules-{options.kind}", {"questions": len(outcomes["whole"]), "without": rows})


def _outcomes(folder: Path, families: dict[str, Off]) -> Iterator[tuple[str, list[str]]]:
    """A family that acts only on questions is tried on those where it did anything."""
    cases = scoring.cases(folder)
    asking = {n: off for n, off in families.items() if all(f.startswith("answer.") for f in off)}
    with scoring.loaded(folder) as memory:
        acted: set[str] = set()
        spies = {f: _spy(f, by, acted) for off in asking.values() for f, by in off.items()}
        whole = []
        with _replaced(spies):
            for case in cases:
                whole.append((case, case.judge(scoring.ask(memory, case)), set(acted)))
                acted.clear()
        for name, off in asking.items():
            with _replaced(off):
                found = [
                    outcome if used.isdisjoint(off) else case.judge(scoring.ask(memory, case))
                    for case, outcome, used in whole
                ]
            yield name, found
    for name in families.keys() - asking:
        with _replaced(families[name]), scoring.loaded(folder) as memory:
            found = [case.judge(scoring.ask(memory, case)) for case in cases]
        yield name, found


def _spy(name: str, stand_in: Callable[..., Any], acted: set[str]) -> Callable[..., Any]:
    function = resolve_name(f"hillock.{name}")

    def spied(*arguments: Any, **options: Any) -> Any:
        result = function(*arguments, **options)
        if (result or None) != (stand_in(*arguments, **options) or None):
            acted.add(name)
        return result

    return spied


@contextmanager
def _replaced(off: Off) -> Iterator[None]:
    with ExitStack() as patches:
        for name, function in off.items():
            patches.enter_context(patch(f"hillock.{name}", function))
        yield


def _compared(whole: Sequence[str], found: Sequence[str]) -> dict[str, float | None]:
    """A refusal in place of a wrong answer is better, and a right answer is better still."""
    rank = {"missed": 1, **dict.fromkeys(_GOOD, 2)}
    steps = (rank.get(b, 0) - rank.get(a, 0) for a, b in zip(whole, found, strict=True))
    moved = Counter("better" if step > 0 else "worse" for step in steps if step)
    return {**scoring.figures(found), "better": moved["better"], "worse": moved["worse"]}


if __name__ == "__main__":
    main()
