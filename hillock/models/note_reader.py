"""The note reader: DeBERTa-v3 with an adapter that was trained to point into a few notes.

It writes nothing. A score is the log-odds that a stretch is what is asked for, so none need pass 0
and a list may have several.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hillock.models import catalogue, prompt
from hillock.models.channels import AT, MAX_SPAN
from hillock.models.prompt import Prompt
from hillock.models.runtime import Network, once
from hillock.models.stretches import Stretch, whole_words

WHAT_CHANGED = "What does the last note replace or end?"

Scores = NDArray[np.float32]

_MAX_CHARS = 2_000  # of one text; time grows as its square
_PREMISE_CHARS = 600
_MAX_MARKS = 10
_FAINTEST = -6.0  # the log-odds under which only the best stretch is reported


@dataclass(frozen=True, slots=True)
class Mark:
    """A stretch, with the log-odds that it answers now, and that it once did."""

    place: Stretch
    score: float
    former: float


@dataclass(frozen=True, slots=True)
class Pointing:
    marks: tuple[Mark, ...]  # none overlap, and the best is first
    yes: float
    no: float
    turns: tuple[float, ...]  # for each note, the log-odds that the answer changed with it
    outdated: tuple[Stretch, ...]  # what more likely than not answered until a later note


@once
def load() -> Network:
    return Network(catalogue.NOTE_READER)


def scored(notes: Sequence[str], question: str) -> tuple[Prompt, Scores]:
    """[token, channel] for some notes, oldest first, and a question."""
    shown = Prompt.of(
        load().tokenizer, [note[:_MAX_CHARS] for note in notes], question[:_MAX_CHARS]
    )
    return shown, _run(shown.ids, shown.hints(), shown.ties(), adapted=True)[0]


def read(notes: Sequence[str], question: str) -> Pointing:
    """Point at what holds after some notes or, with WHAT_CHANGED, at what the last one replaces."""
    return decoded(*scored(notes, question))


def decoded(shown: Prompt, scores: Scores) -> Pointing:
    answers, former = (stretches(shown, scores[:, AT[name]]) for name in ("answer", "former"))
    marks = (Mark(place, odds, _total(former[near])) for place, odds, near in best(shown, answers))
    owned = (scores[shown.owners == at, AT["turn"]] for at in range(len(shown.texts) - 1))
    yes, no = scores[0, AT["polar"]].tolist()
    return Pointing(
        tuple(sorted(marks, key=lambda one: -one.score)),
        yes,
        no,
        tuple(float(turns.mean()) if turns.size else 0.0 for turns in owned),
        tuple(place for place, odds, _ in best(shown, former) if odds > 0),
    )


def entails(premise: str, hypothesis: str) -> tuple[float, float]:
    """The log-odds that a text entails another, and that it contradicts it.

    The base model was trained to judge this, and still can with its adapter off.
    """
    first, second = (
        load().tokenizer.encode(text[:_PREMISE_CHARS], add_special_tokens=False).ids
        for text in (premise, hypothesis)
    )
    ids = np.array([prompt.OPEN, *first, prompt.CLOSE, *second, prompt.CLOSE])
    hints = np.zeros((len(ids), prompt.HINTS), np.float32)
    ties = np.zeros((prompt.TIES, len(ids), len(ids)), np.float32)
    (logits,) = _run(ids, hints, ties, adapted=False)[1]
    return float(logits[0]) - _total(logits[1:]), float(logits[2]) - _total(logits[:2])


def _run(ids: NDArray[np.int64], hints: Scores, ties: Scores, *, adapted: bool) -> list[Scores]:
    rows = prompt.distance_rows(len(ids))
    return load().run(
        ids=ids,
        rising=rows,
        falling=np.roll(rows[::-1], -1),
        hinted=hints,
        tied=ties.reshape(prompt.TIES, -1),
        adapted=np.array([adapted], np.float32),
    )


def stretches(shown: Prompt, scores: Scores) -> Scores:
    """From three channels, [first token, how many follow]; -inf where it would leave its note."""
    last, within = shown.reach()
    opens, inside, closes = scores.T
    return np.where(within, opens[:, None] + inside[last].cumsum(1) / 2 + closes[last], -np.inf)


def overlapping(length: int, first: int, last: int) -> NDArray[np.bool_]:
    """Which stretches of a prompt share a token with one."""
    firsts = np.arange(length)[:, None]
    return (firsts <= last) & (firsts + np.arange(MAX_SPAN) >= first)


def best(
    shown: Prompt, odds: Scores, most: int = _MAX_MARKS
) -> list[tuple[Stretch, float, NDArray[np.bool_]]]:
    """A stretch takes the odds of all that overlap it, which differ only in their edges."""
    scores = odds.copy()
    found: list[tuple[Stretch, float, NDArray[np.bool_]]] = []
    while len(found) < most and np.isfinite(scores).any():
        first, more = divmod(int(scores.argmax()), MAX_SPAN)
        near = overlapping(len(scores), first, first + more)
        score = _total(scores[near])
        if found and score < _FAINTEST:
            break
        owner = int(shown.owners[first])
        rough = Stretch(owner, shown.offsets[first][0], shown.offsets[first + more][1])
        place = whole_words(shown.texts[owner], rough)
        if place and not any(place.overlaps(other) for other, _, _ in found):
            found.append((place, score, near))
        scores[near] = -np.inf
    return found


def _total(log_odds: Scores) -> float:
    return float(np.logaddexp.reduce(log_odds))


def is_name(word: str) -> bool:
    """Whether English mostly writes a word with a capital. Commoner tokens have lower numbers."""
    titled, plain = (
        load().tokenizer.token_to_id(f"▁{form}") for form in (word.title(), word.lower())
    )
    return titled is not None and (plain is None or plain > 2 * titled)
