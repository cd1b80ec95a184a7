"""Draw the tables of docs/figures.md and the README from the results in bench/results.

python -m bench.figures
"""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, get_args

from bench import scoring
from hillock.settings import Gate

ROOT = Path(__file__).parent.parent
PAGES = (ROOT / "docs" / "figures.md", ROOT / "README.md")

_MARKED = re.compile(r"(?<=<!-- table: )(\w+) -->\n.*?(?=<!-- end -->)", re.DOTALL)

_UNSEEN = {
    "unseen-notes": "Typed notes",
    "unseen-lives": "Spending, plans and tasks",
    "unseen-documents": "Real manuals",
    "unseen-circumstances": "Real policies, asked with one's circumstances",
    "unseen-papers": "Real spreadsheets and a PDF",
}
_POOLED = (*_UNSEEN, "notes", "documents")
_SCORES = ("right", "blocked", "precision")
_CALIBRATED = ("notes", "documents")

Rows = Iterable[Sequence[object]]


def result(name: str) -> Any:
    return json.loads((ROOT / "bench" / "results" / f"{name}.json").read_text(encoding="utf-8"))


def card(figures: dict[str, Any], keys: Sequence[str] = ("right", "blocked")) -> str:
    return " / ".join("–" if figures[key] is None else f"{figures[key]:.2f}" for key in keys)


def pooled(name: str) -> tuple[int, dict[str, Any]]:
    """How many questions the sets of one run have, and their figures taken together."""
    kinds = (kind for row in result(name)["sets"].values() for kind in row["kinds"].values())
    outcomes = sum(map(Counter, kinds), Counter[str]())
    return outcomes.total(), scoring.figures(outcomes.elements())


def headline() -> Rows:
    yield "Text", "Questions", "Right", "Blocked", "Precision", "Stale"
    for name, label in _UNSEEN.items():
        count, figures = pooled(name)
        yield label, count, *(card(figures, [key]) for key in _SCORES), figures["stale"]


def questions(*names: str) -> Rows:
    yield "Set", "Questions", "Right / blocked / precision", "Stale", "Found", "True values retired"
    for name in names:
        for title, row in result(name)["sets"].items():
            others = row["stale"], card(row, ["found"]), row["true_values_retired"]
            yield f"`{title}`", row["questions"], card(row, _SCORES), *others
        if name in _POOLED:
            count, figures = pooled(name)
            yield "**Together**", count, f"**{card(figures, _SCORES)}**", figures["stale"], "", ""


def gates() -> Rows:
    yield "Fitted on", *get_args(Gate)
    for kind in _CALIBRATED:
        held_out = result(f"calibration-{kind}")["held_out"]
        yield (
            kind,
            *(card(sets["all"], _SCORES) for sets in held_out.values()),
        )


def fitted() -> Rows:
    yield "Set", "Right / blocked", "Stale"
    for kind in _CALIBRATED:
        for name, row in result(f"calibration-{kind}")["held_out"]["normal"].items():
            if name != "all":
                yield f"`{name}`", card(row), row["stale"]


def reliability() -> Rows:
    yield (
        "Mean confidence: share right (answers)",
        "0–0.2",
        "0.2–0.4",
        "0.4–0.6",
        "0.6–0.8",
        "0.8–1",
    )
    for kind in _CALIBRATED:
        bands = result(f"calibration-{kind}")["reliability"]
        yield kind, *("{confidence:.2f}: {right:.2f} ({answers})".format(**band) for band in bands)


def retiring() -> Rows:
    found = result("retiring")
    yield (
        "When told",
        f"Picks among {found['stale_values']} replaced values",
        f"Among {found['true_values']} true ones",
    )
    for label, key in (("Retired", "retire"), ("Retired or flagged", "link")):
        yield label, found[key]["rightly"], found[key]["wrongly"]


def picking() -> Rows:
    yield "Parts judged by", "Rightly", "Wrongly counted", "Missed"
    for label, key in (("The reader alone", "reader"), ("The reader and the gate", "with_gate")):
        yield label, *(result("picking")[key][name] for name in ("right", "extra", "missed"))


def ablation() -> Rows:
    yield "Without", "Right / blocked", "Stale", "Answers worse", "Better"
    for variant, row in result("ablation")["without"].items():
        yield variant, card(row), row["stale"], row["worse"], row["better"]


def extraction() -> Rows:
    yield "Set", "Sentences", "Precision", "Recall", "F1"
    for row in map(result, ("extraction-carb", "extraction")):
        scores = (f"{row[key]:.2f}" for key in ("precision", "recall", "f1"))
        yield f"`{row['set']}`", row["sentences"], *scores


def speed() -> Rows:
    found, install = result("speed"), result("speed-install")["install"]
    growth = found["life"]["growth"]
    yield "What", "Measured", "Aim"
    for name, row in found["reading"].items():
        time = f"{row['ratio']} ({row['mean_ms']} ms)"
        yield f"An answer on `{name}`, against the baseline's", time, "at most 2"
    faster = "{times_faster} times faster ({median_ms} ms)".format(**found["baseline"])
    yield "A fact's answer on `metaqa`, against the baseline's", faster, "100 times faster"
    for kind, row in install["one_shot"].items():
        time = f"{row['ratio']} ({row['hillock']['seconds']:.1f} s)"
        yield f"A one-shot `ask` of a {kind}, against the last release's", time, "at most 0.33"
    for label, key, most in (
        ("The install", "install_mb", 600),
        ("The models", "models_mb", 1100),
        ("The process, with every model", "peak_mb", 1000),
    ):
        yield label, f"{install[key]:.0f} MB", f"under {most:,} MB"
    for label, key in (
        ("A total", "total_ms"),
        ("A month's total", "total_of_a_month_ms"),
        ("The agenda", "agenda_ms"),
    ):
        yield (
            f"{label}, among 20,000 notes against 200",
            growth[key],
            "at most 1.5",
        )


def faults() -> Rows:
    kill, load = map(result, ("kill", "load"))
    busy = "{questions:,} questions, {statements} statements: {failed} errors, {lost_writes} lost"
    yield "Trial", "Result"
    yield "`kill -9` at random moments", "{survived} of {kills} survived".format(**kill)
    yield (
        f"{load['clients']} HTTP clients during an ingest",
        busy.format(**load, failed=sum(load["errors"].values())),
    )


def capacity() -> Rows:
    found, sizes = result("capacity"), ("100", "150", "300", "500", "1000")
    yield "Facts", *sizes
    for name, label in (("plain", "1,024 phasors"), ("quantised", "8,192 phasors in 8 bits")):
        yield label, *(f"{found[name][size]['top1']:.2f}" for size in sizes)


def wording() -> Rows:
    found = result("wording")
    yield "Trial", "Command", "Result"
    yield (
        "Sentences by `{model}`, in the `{mode}` mode".format(**found),
        "`python -m bench.wording HOST`",
        "{shown} of {answers} answers shown in its words; ".format(**found)
        + f"{found['planted_shown']} of {sum(found['planted'].values())} unfaithful ones pass",
    )


TABLES: dict[str, Callable[[], Rows]] = {
    "unseen": lambda: questions(*_UNSEEN),
    "questions": lambda: questions("notes", "documents", "questions"),
    **{f.__name__: f for f in (headline, fitted, gates, reliability, retiring, picking, ablation)},
    **{f.__name__: f for f in (extraction, speed, faults, capacity, wording)},
}


def redrawn(page: str) -> str:
    """A page with each marked table drawn afresh."""

    def table(marked: re.Match[str]) -> str:
        header, *rows = TABLES[marked[1]]()
        lines = (
            f"| {' | '.join(map(str, row))} |\n" for row in (header, ["---"] * len(header), *rows)
        )
        return f"{marked[1]} -->\n{''.join(lines)}"

    return _MARKED.sub(table, page)


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(redrawn(path.read_text(encoding="utf-8")), encoding="utf-8")
