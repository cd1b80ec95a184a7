"""Point at the value that holds after a thread of notes, or at what its last note replaces."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hillock.models import catalogue, runtime
from hillock.models.stretches import Stretch, whole_words

if TYPE_CHECKING:
    from hillock.models.marker import Marker, Prompt

ADAPTER = Path(__file__).with_name("adapter.safetensors")
WHAT_CHANGED = "What does the last note replace or end?"

_MAX_CHARS = 2_000  # of one text; time grows as its square
_MAX_MARKS = 10
_FAINTEST = -6.0  # the log-odds under which only the best stretch is reported


@dataclass(frozen=True, slots=True)
class Mark:
    """A stretch, with the log-odds that it answers now, and that it once did."""

    place: Stretch
    score: float
    former: float


@dataclass(frozen=True, slots=True)
class Reading:
    marks: tuple[Mark, ...]  # none overlap, and the best is first
    yes: float
    no: float
    turns: tuple[float, ...]  # for each note, the log-odds that the answer changed with it
    outdated: tuple[Stretch, ...]  # what more likely than not answered until a later note


@runtime.once
def load() -> Marker:
    where = runtime.device()
    with runtime.importing():
        from safetensors.torch import load_file

        from hillock.models import adapter, int8
        from hillock.models.marker import Marker

    model, weights = Marker(), load_file(ADAPTER)
    if where == "cpu" and int8.is_fast():  # as it was trained
        int8.quantise(model, model.read_sample, catalogue.rounded_file(catalogue.THREAD_READER))
    adapter.attach(model, weights)
    model.load_state_dict(weights, strict=False)
    return model.float().to(where)


def read(notes: Sequence[str], question: str) -> Reading:
    """The notes are oldest first."""
    model = load()
    import torch

    prompt = model.prompt([note[:_MAX_CHARS] for note in notes], question[:_MAX_CHARS])
    with torch.inference_mode():
        (marks,) = model([prompt])
        yes, no = marks.polar.tolist()
        best = (
            Mark(place, score, float(marks.former[near].logsumexp(0)))
            for place, score, near in _best(prompt, marks.answers, notes)
        )
        return Reading(
            tuple(sorted(best, key=lambda one: -one.score)),
            yes,
            no,
            tuple(marks.turns.tolist()),
            tuple(place for place, odds, _ in _best(prompt, marks.former, notes) if odds > 0),
        )


def _best(prompt: Prompt, odds: Any, notes: Sequence[str]) -> list[tuple[Stretch, float, Any]]:
    """A stretch takes the odds of all that overlap it, which differ only in their edges."""
    from hillock.models.marker import MAX_SPAN, overlapping

    scores = odds.clone()
    found: list[tuple[Stretch, float, Any]] = []
    while len(found) < _MAX_MARKS and scores.isfinite().any():
        first, more = divmod(int(scores.argmax()), MAX_SPAN)
        near = overlapping(len(scores), first, first + more)
        score = float(scores[near].logsumexp(0))
        if found and score < _FAINTEST:
            break
        rough = Stretch(
            prompt.notes[first], prompt.offsets[first][0], prompt.offsets[first + more][1]
        )
        place = whole_words(notes[rough.text], rough)
        if place and not any(place.overlaps(other) for other, _, _ in found):
            found.append((place, score, near))
        scores[near] = -float("inf")
    return found
