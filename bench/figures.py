"""Draw the tables of docs/figures.md and the README from the results in bench/results.

python -m bench.figures
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
PAGES = (ROOT / "docs" / "figures.md", ROOT / "README.md")

_MARKED = re.compile(r"(?<=<!-- table: )(\w+) -->\n.*?(?=<!-- end -->)", re.DOTALL)

Rows = Iterable[Sequence[object]]


def result(name: str) -> Any:
    return json.loads((ROOT / "bench" / "results" / f"{name}.json").read_text(encoding="utf-8"))


def card(figures: dict[str, Any], keys: Sequence[str] = ("right", "blocked")) -> str:
    return " / ".join("–" if figures[key] is None else f"{figures[key]:.2f}" for key in keys)


def headline() -> Rows:
    yield "Set", "Hillock right / blocked", "Baseline right / blocked"
    for name, row in (result("questions")["sets"] | result("unseen")["sets"]).items():
        yield f"`{name}`", card(row["hillock"]["gates"]["normal"]), card(row["baseline"])


def questions(name: str = "questions") -> Rows:
    yield (
        "Set",
        "Questions",
        "Hillock",
        "Stale",
        "Baseline",
        "Stale",
        "Always refuse",
        "Always guess",
    )
    for title, row in result(name)["sets"].items():
        ours, theirs = row["hillock"]["gates"]["normal"], row["baseline"]
        sampled = f" ({theirs['questions']})" * (theirs["questions"] < row["questions"])
        systems = card(ours), ours["stale"], card(theirs) + sampled, theirs["stale"]
        controls = card(row["always_refuse"]), card(row["always_guess"])
        yield f"`{title}`", row["questions"], *systems, *controls


def gates() -> Rows:
    held_out = result("calibration")["held_out"]
    yield "Set", *held_out
    for name in held_out["normal"]:
        cards = (card(sets[name], ("right", "blocked", "precision")) for sets in held_out.values())
        yield f"`{name}`", *cards


def reliability() -> Rows:
    bands = result("calibration")["reliability"]
    yield "Mean confidence", *(f"{band['confidence']:.2f}" for band in bands)
    yield "Share right", *(f"{band['right']:.2f}" for band in bands)
    yield "Answers", *(band["answers"] for band in bands)


def ablation() -> Rows:
    variants = result("ablation")["variants"]
    yield "Variant", *(f"`{name}`" for name in variants["whole"])
    for variant, sets in variants.items():
        yield (
            variant,
            *(card(row) + f" ({row['stale']})" * bool(row["stale"]) for row in sets.values()),
        )


def extraction() -> Rows:
    yield "Set", "Sentences", "Precision", "Recall", "F1"
    for row in map(result, ("extraction-carb", "extraction")):
        scores = (f"{row[key]:.2f}" for key in ("precision", "recall", "f1"))
        yield f"`{row['set']}`", row["sentences"], *scores


def speed() -> Rows:
    found, squad = result("speed"), result("questions")["sets"]["squad2"]
    hub = {kind: row["ratio"] for kind, row in found["hub"]["questions"].items()}
    listed, growth, ask = hub.pop("whole_list"), found["ingest_growth"], found["one_shot_ask"]
    rates = (f"{row['share_of_spacy_rate']} ({name})" for name, row in found["ingest_rate"].items())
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
    yield "Question on `squad2`, against the baseline", f"{squad['time_ratio']:.2f}", "at most 0.5"
    yield "Peak memory on `squad2`", f"{squad['hillock']['peak_mb']:,} MB", "under 1,500 MB"
    yield (
        "Passage answer, 200,000 sentences against 2,000",
        found["passage_answer"]["ratio"],
        "at most 2",
    )
    yield "Ingest rate, as a share of bare spaCy's", ", ".join(rates), "at least 0.5"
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


def capacity() -> Rows:
    found, sizes = result("capacity"), ("100", "150", "300", "500", "1000")
    yield "Facts", *sizes
    for name, label in (("plain", "1,024 phasors"), ("quantised", "8,192 phasors in 8 bits")):
        yield label, *(f"{found[name][size]['top1']:.2f}" for size in sizes)


def faults() -> Rows:
    kill, load, wording = map(result, ("kill", "load", "wording"))
    busy = "{questions:,} questions and {statements} statements: "
    busy += "{failed} errors, {lost_writes} lost writes"
    passed = (
        f"{mode} {row['passed']} ({row['reworded']} reworded)"
        for mode, row in wording["modes"].items()
    )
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
        f"Wordings by SmolLM2-135M that pass the check, of {wording['statements']}",
        "`python -m bench.wording HOST`",
        ", ".join(passed),
    )


TABLES: dict[str, Callable[[], Rows]] = {
    "unseen": lambda: questions("unseen"),
    **{f.__name__: f for f in (headline, questions, gates, reliability, ablation)},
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
