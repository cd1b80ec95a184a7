"""Score each snapshot of a training run on the held-out writers, and plot it against the data.

    python -m training.curve [--work FOLDER]

The reader is given each thread among a few other notes, as in training, so this measures the
reader alone. `right` is at the threshold on its own score that refuses nine in ten of the
questions that must be refused.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file

from bench import report, scoring
from hillock.models.note_reader import WHAT_CHANGED, decoded
from hillock.models.prompt import Prompt
from training import corpus, examples
from training.examples import Example
from training.network import NoteReader
from training.train import HELD_OUT, SEED

_BATCHES, _QUESTIONS = "abcdefghiklm", 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    parser.add_argument(
        "--every", type=int, default=1, metavar="N", help="score every Nth, and the last"
    )
    options = parser.parse_args()
    snapshots = sorted(options.work.glob("*.safetensors"))
    chosen = dict.fromkeys([*snapshots[:: options.every], *snapshots[-1:]])
    scores = {int(path.stem): _kept_score(path) for path in chosen}
    _draw(scores, report.write("training", {"examples": scores}).with_suffix(".png"))


def held_out() -> list[Example]:
    random = Random(SEED)
    writers = [corpus.writers(batch)[HELD_OUT] for batch in _BATCHES]
    drawn = [one for threads in writers for one in examples.of_writer(threads, random)]
    return random.sample([one for one in drawn if one.question != WHAT_CHANGED], _QUESTIONS)


def read(model: NoteReader, example: Example) -> tuple[float, str]:
    """The log-odds of the reader's answer, and its outcome if it were given."""
    shown = Prompt.of(model.tokenizer, example.notes, example.question)
    with torch.inference_mode():
        reading = decoded(shown, model([shown])[0].numpy())
    marks = [mark for mark in reading.marks if mark.score > 0] or reading.marks[:1]
    values = dict.fromkeys(example.notes[at][a:b] for at, a, b in (mark.place for mark in marks))
    odds, given = max((marks[0].score, [*values]), (reading.yes, ["yes"]), (reading.no, ["no"]))
    case = scoring.Case(
        example.question, "", example.answer, len(example.answer) > 1, example.stale
    )
    return odds, case.outcome(given)


def _kept_score(snapshot: Path) -> Any:
    kept = snapshot.with_suffix(".json")
    if not kept.exists():
        model = NoteReader()
        model.load_state_dict(load_file(snapshot), strict=False)
        kept.write_text(json.dumps(score([read(model, example) for example in held_out()])))
    return json.loads(kept.read_text())


def score(said: list[tuple[float, str]]) -> dict[str, float | None]:
    refusable = [odds for odds, outcome in said if outcome in ("leaked", "blocked")]
    least = np.quantile(refusable, 0.9)
    refused = {"leaked": "blocked", "blocked": "blocked"}
    return scoring.figures(o if odds > least else refused.get(o, "missed") for odds, o in said)


def _draw(scores: dict[int, Any], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5, 3.4), layout="constrained")
    axes = figure.add_subplot(xlabel="training examples", ylabel="right, at 0.90 blocked")
    axes.plot(list(scores), [figures["right"] for figures in scores.values()], "o-")
    axes.set(xlim=(0, None), ylim=(0, 1))
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    main()
