"""Switch each family of English rules off in turn, and count the answers that change.

    python -m bench.rules {notes,documents} SET [MORE...] [--tape FILE]

Give it sets that the rules were not written for. A family is off both while a set is loaded and
while it is asked. The confidence is not fitted again.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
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
        "small forms": {f"{_FORM}.{n}": _first for n in ("_left", "_succeeded", "_measured", "_named")},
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
        "changed since": {f"{_PASSAGE}.vetoes.changed_since": _never},
        "empty": {f"{_PASSAGE}.vetoes.empty_answer": _never},
        "kind": {f"{_PASSAGE}.vetoes.wrong_kind": _never},
        "namesake": {f"{_PASSAGE}.vetoes.namesake": _never},
        "lacking": {f"{_PASSAGE}.vetoes.lacking": _never},
        "other thing": {f"{_PASSAGE}.vetoes.other_thing": _never},
        "backwards": {f"{_PASSAGE}.vetoes._reads_backwards": _never},
        "reversed in": {f"{_PASSAGE}.parties.reversed_in": _never},
        "owner": {f"{_PASSAGE}.parties.other_owner": _never},
        "excluded": {"answer.exclusions.excluded": _nothing},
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
    cases = scoring.cases(folder)
    with scoring.loaded(folder) as whole:
        for name, off in families.items():
            with _without(off), ExitStack() as stack:
                learns = not all(function.startswith("answer.") for function in off)
                memory = stack.enter_context(scoring.loaded(folder)) if learns else whole
                yield name, [case.judge(scoring.ask(memory, case)) for case in cases]


@contextmanager
def _without(off: Off) -> Iterator[None]:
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
