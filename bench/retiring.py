"""Fit how sure Hillock is that a note replaces a value, and choose when it retires or links.

    python -m bench.retiring JOURNAL [MORE...] [--tape FILE]

Rewrites that part of hillock/data/calibration.json. Run it before `bench.calibrate notes`. A
stretch was rightly picked if it is a question's stale value, and wrongly if it is a true answer;
others have no label. The figures are from fits that left each journal out.
"""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple
from unittest.mock import patch

from bench import calibrate, replay, report, scoring
from hillock.operations import replacing
from hillock.operations.replacing import Suspect

# The share of true values that may be retired, and that may be linked to a later note.
_WRONGLY = {"retire": 0.01, "link": 0.03}


class Pick(NamedTuple):
    journal: str
    signals: dict[str, float]
    is_right: bool


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--tape", type=Path, help="keep the models' outputs here between runs")
    options = parser.parse_args()
    picks = [pick for found in replay.each(_picks, options.sets, options.tape) for pick in found]
    cases = [case for folder in options.sets for case in scoring.cases(folder)]
    scored, standing = [], sum(bool(case.standing) for case in cases)
    for folder in options.sets:
        curve = calibrate.fit([pick[1:] for pick in picks if pick.journal != folder.name])
        scored += [(curve.confidence(s), right) for name, s, right in picks if name == folder.name]
    wrong = [*sorted((chance for chance, right in scored if not right), reverse=True), 0.0]
    least = {
        action: round(wrong[min(int(share * standing), len(wrong) - 1)] + 0.001, 3)
        for action, share in _WRONGLY.items()
    }
    calibrate.save("replacement", replace(calibrate.fit([p[1:] for p in picks]), thresholds=least))
    counts = {
        action: {
            "rightly": sum(right and chance >= threshold for chance, right in scored),
            "wrongly": sum(not right and chance >= threshold for chance, right in scored),
        }
        for action, threshold in least.items()
    }
    stale = {(f, old) for f in options.sets for case in scoring.cases(f) for old in case.stale}
    report.write("retiring", {"true_values": standing, "stale_values": len(stale)} | counts)


def _picks(folder: Path) -> list[Pick]:
    found: list[Suspect] = []
    picks, really_record = [], replacing.record

    def record(c: Connection, suspects: Sequence[Suspect], *rest: Any) -> None:
        found.extend(one for one in suspects if one.most == Suspect._field_defaults["most"])
        really_record(c, suspects, *rest)

    with patch.object(replacing, "record", record), scoring.loaded(folder):
        cases, notes = scoring.cases(folder), scoring.statements(folder)
    for suspect in found:
        stale = any(scoring.overlaps(suspect.value, old) for case in cases for old in case.stale)
        stale = (
            stale
            or any(  # a plan may be labelled by its matter, and picked by its day
                scoring.overlaps(suspect.passage.text[part.start : part.end], old)
                for part in suspect.passage.parts
                if part.kind == "plan" and part.start < suspect.end and suspect.start < part.end
                for case in cases
                if case.of_items
                for old in case.stale
            )
        )
        true = any(
            scoring.overlaps(suspect.value, label)
            and suspect.passage.text in [n for n in notes if scoring.overlaps(n, label)][-1]
            for case in cases
            for label in case.standing
            if any(scoring.overlaps(n, label) for n in notes)
        )
        if stale or true:
            picks.append(Pick(folder.name, suspect.signals, stale))
    return picks


if __name__ == "__main__":
    main()
