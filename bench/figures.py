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

_POOLED = ("unseen-notes", "unseen-documents", "notes", "documents")
_CALIBRATED = ("notes", "documents")

Rows = Iterable[Sequence[object]]


def result(name: str) -> Any:
    return json.loads((ROOT / "bench" / "results" / f"{name}.json").read_text(encoding="utf-8"))


def card(figures: dict[str, Any], keys: Sequence[str] = ("right", "blocked")) -> str:
    return " / ".join("–" if figures[key] is None else f"{figures[key]:.2f}" for key in keys)


def pooled(name: str) -> tuple[int, dict[str, Any]]:
    """How many questions the sets of one run have, and their figures taken together."""
    kinds = (
        kind for row in result(name)["sets"].values() for kind in row["hillock"]["kinds"].values()
    )
    outcomes = sum(map(Counter, kinds), Counter[str]())
    return outcomes.total(), scoring.figures(outcomes.elements())


def headline() -> Rows:
    yield "Text", "Questions", "Right", "Blocked", "Stale"
    for label, name in (("Typed notes", "unseen-notes"), ("Real documents", "unseen-documents")):
        count, figures = pooled(name)
        yield label, count, card(figures, ["right"]), card(figures, ["blocked"]), figures["stale"]


def questions(*names: str) -> Rows:
    yield "Set", "Questions", "Right / blocked", "Stale", "Found", "True values retired", "Baseline"
    for name in names:
        for title, row in result(name)["sets"].items():
            ours, theirs = row["hillock"], row.get("baseline")
            normal = ours["gates"]["normal"]
            baseline = f"{card(theirs)}, {theirs['stale']} stale" if theirs else "–"
            others = card(ours, ["found"]), ours["true_values_retired"], baseline
            yield f"`{title}`", row["questions"], card(normal), normal["stale"], *others
        if name in _POOLED:
            count, figures = pooled(name)
            yield "**Together**", count, f"**{card(figures)}**", figures["stale"], "", "", ""


def gates() -> Rows:
    yield "Fitted on", *get_args(Gate)
    for kind in _CALIBRATED:
        held_out = result(f"calibration-{kind}")["held_out"]
        yield (
            kind,
            *(card(sets["all"], ("right", "blocked", "precision")) for sets in held_out.values()),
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


def ablation() -> Rows:
    yield "Variant", "As typed", "With typos"
    for variant, forms in result("ablation")["variants"].items():
        yield variant, *(f"{card(row)} ({row['stale']})" for row in forms.values())


def rules() -> Rows:
    yield "Rules", "Asked of", "Answers worse without them", "Better"
    for kind in _CALIBRATED:
        found = result(f"rules-{kind}")
        for name, row in found["without"].items():
            if name != "whole":
                yield name, f"{kind} ({found['questions']:,})", row["worse"], row["better"]


def training() -> Rows:
    scores = result("training")["examples"]
    yield "Examples", *(f"{int(count):,}" for count in scores)
    yield "Right, at 0.90 blocked", *(card(figures, ["right"]) for figures in scores.values())


def extraction() -> Rows:
    yield "Set", "Sentences", "Precision", "Recall", "F1"
    for row in map(result, ("extraction-carb", "extraction")):
        scores = (f"{row[key]:.2f}" for key in ("precision", "recall", "f1"))
        yield f"`{row['set']}`", row["sentences"], *scores


def speed() -> Rows:
    found = result("speed")
    hub = {kind: row["ratio"] for kind, row in found["hub"]["questions"].items()}
    listed, growth, ask = hub.pop("whole_list"), found["ingest_growth"], found["one_shot_ask"]
    steps = ", ".join(f"{step.replace('_', ' ')} {s}" for step, s in ask["steps"].items())
    faster = "{times_faster} times faster ({median_ms} ms)".format(**found["baseline"])
    yield "What", "Measured", "Aim"
    yield "Fact answer on `metaqa`, against the baseline", faster, "30 times faster"
    yield (
        "Fact answer, 1,000,000 facts against 10,000",
        found["fact_answer"]["ratio"],
        "at most 1.5",
    )
    yield (
        "The same with a 50,000-fact hub and 100,000 associations",
        max(hub.values()),
        "at most 1.5",
    )
    yield "Listing that hub's values, 500 against 10", listed, "none"
    yield "Ingest of ten times the text: time", growth["time_ratio"], "at most 11"
    yield "Ingest of ten times the text: peak memory", growth["memory_ratio"], "at most 1.5"
    yield (
        "Import of 1,000,000 triples, against a bare insert",
        found["import"]["ratio"],
        "at most 10",
    )
    yield (
        "Slowest of prompt, `--help`, `facts`, `stats`",
        f"{found['start_up']['slowest_seconds']} s",
        "under 0.5 s",
    )
    yield "One-shot `ask` that a fact answers", f"{ask['seconds']} s: {steps}", "about 1 s"


def reading() -> Rows:
    found = result("speed-reading")
    search, threads = found["search"], found["threads"]
    one_shot = max(row["one_shot_ms"] for row in search["sentences"].values()) / 1000
    yield "What", "Measured", "Aim"
    yield "Warm search, 200,000 sentences against 2,000", search["ratio"], "at most 2"
    yield "One-shot `search`, at its slowest size", f"{one_shot:.1f} s", "about 1 s"
    for text, row in found["ingest_rate"].items():
        yield (
            f"Ingest of {text} text, against bare spaCy's rate",
            row["share_of_spacy_rate"],
            "at least 0.4",
        )
    for label, key in (("A thread's answer", "thread_ms"), ("A `tell`", "tell_ms")):
        yield (
            f"{label}, against the baseline's answer",
            threads["against_baseline"][key],
            "at most 3",
        )
        yield f"{label}, 20,000 notes against 200", threads["growth"][key], "at most 1.5"
    yield (
        '"What is my weight?", 20,000 notes against 200',
        threads["growth"]["fact_ms"],
        "at most 1.5",
    )
    yield (
        "A document's answer, with one of two cores taken",
        found["busy_core"]["ratio"],
        "at most 2",
    )
    for name, row in result("timed")["sets"].items():
        ours = row["hillock"]
        time = f"{row['time_ratio']:.2f} ({ours['mean_ms'] / 1000:.1f} s)"
        yield f"An answer on `{name}`, against the baseline's", time, "at most 1.5"
        yield "Its process", f"{ours['peak_mb'] / 1000:.1f} GB", "at most 2 GB"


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
    "unseen": lambda: questions("unseen-notes", "unseen-documents"),
    "questions": lambda: questions("notes", "documents", "questions"),
    **{f.__name__: f for f in (headline, fitted, gates, reliability, retiring, ablation, training)},
    **{f.__name__: f for f in (rules, extraction, speed, reading, capacity, faults)},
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
