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


def _first(value: Any, *_: object) -> Any:
    return value


def _second(_: object, value: Any, *__: object) -> Any:
    return value


def _nothing(*_: object, **__: object) -> list[Any]:
    return []


def _never(*_: object) -> None:
    return None


_FORM, _PASSAGE = "extract.normal_form", "answer.passage"

FAMILIES: dict[str, dict[str, Off]] = {
    "notes": {
        "reviser": {"learn.supersession.Reviser.revisions": _nothing},
        "restating": {"learn.restating.Restater.restate": _second},
        "split": {"learn.learner.Learner._split_details": _never},
        "changed": {f"{_FORM}._changed": _first},
        "small forms": {
            f"{_FORM}.{n}": _first for n in ("_left", "_succeeded", "_measured", "_named")
        },
        "mending": {"extract.trees.mend": _never},
        "old value": {"extract.parser._without_old_value": _first},
        "asides": {"extract.parser._is_aside": _never},
        "idle": {"answer.coverage._is_idle": _never},
        "converses": {"answer.frames._converses": _nothing},
        "synonym": {"answer.lookup.by_synonym": _nothing},
        "two hops": {"answer.lookup.two_hops": _never},
        "second hop": {"answer.judging._is_second_hop": _never},
        "typos": {"answer.spelling.mended": _second},
        "fallen": {"answer.exclusions.fallen": _nothing},
        "reversed": {"answer.exclusions.reversed_roles": _nothing},
        "other relations": {"answer.exclusions.other_relations": _nothing},
        "checks": {"answer.checks.of_notes": _never},
    },
    "documents": {
        "untrue": {f"{_PASSAGE}.vetoes.untrue": _never},
        "outdated": {f"{_PASSAGE}.reading.Read.outdates": _never},
        "empty": {f"{_PASSAGE}.vetoes.empty_answer": _never},
        "kind": {f"{_PASSAGE}.vetoes.wrong_kind": _never},
        "namesake": {f"{_PASSAGE}.vetoes.namesake": _never},
        "lacking": {f"{_PASSAGE}.vetoes.lacking": _never},
        "other thing": {f"{_PASSAGE}.vetoes.other_thing": _never},
        "backwards": {f"{_PASSAGE}.vetoes._reads_backwards": _never},
        "reversed in": {f"{_PASSAGE}.parties.reversed_in": _never},
        "owner": {f"{_PASSAGE}.parties.other_owner": _never},
        "excluded": {"answer.exclusions.in_documents": _nothing},
        "opposite": {f"{_PASSAGE}.signals._has_opposite": lambda *_: False},
        "coordinated": {f"{_PASSAGE}.spans._coordinated": _second},
        "phrase": {f"{_PASSAGE}.spans._phrase": lambda finding: finding.tokens},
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
