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
    found = result("speed-compared")
    install, fact, tables = found["install"], found["baseline"], result("speed-tables")["tables"]
    yield "What", "Measured", "Aim"
    for name, row in found["reading"].items():
        time = f"{row['ratio']} ({row['mean_ms']} ms)"
        yield f"An answer on `{name}`, against the baseline's", time, "at most 2"
    faster = "{times_faster} times faster ({median_ms} ms)".format(**fact)
    yield f"A fact's answer on `{fact['set']}`, against the baseline's", faster, "100 times faster"
    for name, row in install["one_shot"].items():
        time = f"{row['ratio']} ({row['hillock']['seconds']:.1f} s)"
        yield f"A one-shot `ask` of a {name}, against commit e2a6a4f", time, "at most 0.33"
    yield "The default install", f"{install['install_mb']} MB", "under 600 MB"
    models = "{models_mb} MB, from a download of {download_mb:,} MB".format(**install)
    yield "The models", models, "under 1.1 GB"
    yield "The process, with every model in use", f"{install['peak_mb']} MB", "under 1 GB"
    for label, key in (("A total", "total_ms"), ("An agenda", "agenda_ms")):
        growth = result("speed-life")["life"]["growth"][key]
        yield f"{label}, among 20,000 other notes against 200", growth, "at most 1.5"
    faster = f"{tables['faster_than_released']} times faster"
    yield "Ingest of 20,000 rows, against 79 s of CPU at e2a6a4f", faster, "5 times faster"
    yield "Ingest of ten times the rows", tables["tenfold_rows_ratio"], "at most 11"
    summed = tables["sum_to_document_ratio"]
    yield "A sum over 100,000 rows, against a document's answer", summed, "at most 1"


def capacity() -> Rows:
    found, sizes = result("capacity"), ("100", "150", "300", "500", "1000")
    yield "Facts", *sizes
    for name, label in (("plain", "1,024 phasors"), ("quantised", "8,192 phasors in 8 bits")):
        yield label, *(f"{found[name][size]['top1']:.2f}" for size in sizes)


def faults() -> Rows:
    kill, load, wording = map(result, ("kill", "load", "wording"))
    busy = "{questions:,} questions and {statements} statements: "
    busy += "{failed} errors, {lost_writes} lost writes"
    yield "Trial", "Command", "Result"
    yield (
        "`kill -9` at random moments",
        "`python -m bench.kill`",
        "{survived} of {kills} survived".format(**kill),
    )
    yield (
        f"{load['clients']} HTTP clients during an ingest",
        "`python -m bench.load`",
        busy.format(**load, failed=sum(load["errors"].values())),
    )
    yield (
        "Sentences by `{model}`, in the `{mode}` mode".format(**wording),
        "`python -m bench.wording HOST`",
        "{shown} of {answers} answers shown in its words; ".format(**wording)
        + f"{wording['planted_shown']} of {sum(wording['planted'].values())} unfaithful ones pass",
    )


TABLES: dict[str, Callable[[], Rows]] = {
    "unseen": lambda: questions(*_UNSEEN),
    "questions": lambda: questions("notes", "documents", "questions"),
    **{f.__name__: f for f in (headline, fitted, gates, reliability, retiring, picking, ablation)},
    **{f.__name__: f for f in (extraction, speed, capacity, faults)},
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
