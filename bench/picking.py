"""Fit how sure Hillock is that a part of a note counts for a question.

    python -m bench.picking LIFE [MORE...] [--tape FILE]

Rewrites that part of hillock/data/calibration.json. Run it after `bench.retiring` and before
`bench.calibrate notes`. The figures are from fits that left each set out.
"""

from __future__ import annotations

import argparse
from collections import Counter
from pathlib import Path
from typing import Any
from unittest.mock import patch

from bench import calibrate, replay, report, scoring
from hillock.answer.calculating import picking
from hillock.answer.calculating.picking import Picked

Example = tuple[dict[str, float], bool]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--tape", type=Path, help="keep the models' outputs here between runs")
    options = parser.parse_args()
    found = replay.each(_examples, options.sets, options.tape)
    counts = {"reader": Counter[str](), "with_gate": Counter[str]()}
    for own in found:
        curve = calibrate.fit([one for other in found if other is not own for one in other])
        for signals, does_count in own:
            for name, odds in zip(counts, (signals["score"], curve.log_odds(signals)), strict=True):
                verdict = "right" if (odds > 0) == does_count else "extra" if odds > 0 else "missed"
                counts[name][verdict] += 1
    calibrate.save("pick", calibrate.fit([one for own in found for one in own]))
    report.write("picking", dict(counts))


def _examples(folder: Path) -> list[Example]:
    """Of a note that counts, only the likeliest part is labelled; of a comparison, none.

    Nor is a note that corrects another, which code leaves out whatever its odds.
    """
    notes = [line.rpartition("\t")[2] for line in scoring.statements(folder)]
    calls: list[list[Picked]] = []
    examples, really_weigh = [], picking.weighed

    def weighed(*arguments: Any) -> list[Picked]:
        calls.append(really_weigh(*arguments))
        return calls[-1]

    with patch.object(picking, "weighed", weighed), scoring.loaded(folder) as memory:
        for case in scoring.cases(folder):
            if case.instances is None or case.kind in ("compare", "interval"):
                continue
            calls.clear()
            scoring.ask(memory, case)
            counting, seen = {notes[number - 1] for number in case.instances}, set[int]()
            read = calls[0] if calls else []
            changes = (change for one in read for change in one.layout.changed)
            mending = {change.successor for change in changes if change.verdict == "replaced"}
            for one in sorted(read, key=lambda one: -one.counted.score):
                does_count = any(one.layout.text in note for note in counting)
                is_mending = one.section.key in mending and not does_count
                if not (is_mending or (does_count and one.section.key in seen)):
                    examples.append((one.signals, does_count))
                seen.add(one.section.key)
    return examples


if __name__ == "__main__":
    main()
