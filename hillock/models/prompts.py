"""What the thread reader is shown, and the way back from its tokens to the notes as typed.

Training and answering both build their input here, so the two cannot drift apart.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from anyascii import anyascii

WHAT_CHANGED = "What does the last note replace or end?"
UNKNOWN, YES, NO = "unknown", "yes", "no"  # each is one token
SEPARATOR = ";"  # between the values of a list

_KEPT = "£€°"  # the model knows these, and reads them better than their spellings


class Stretch(NamedTuple):
    """Characters `start` to `end` of the text at index `text`."""

    text: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Prompt:
    ids: list[int]
    places: list[Stretch | None]  # for each token, what it stands for; None outside the notes

    def tokens_of(self, stretch: Stretch) -> list[int]:
        return [
            id_
            for id_, place in zip(self.ids, self.places, strict=True)
            if place and place.text == stretch.text
            if place.start < stretch.end and stretch.start < place.end
        ]


def thread(tokenizer: Any, notes: Sequence[str], question: str) -> Prompt:
    """Notes, oldest first, and then a question about them."""
    return framed(tokenizer, notes, "Later:", f"Question: {question}")


def framed(tokenizer: Any, texts: Sequence[str], between: str, after: str) -> Prompt:
    """Texts to point into, with words between and after them that are no part of any."""
    ids: list[int] = []
    places: list[Stretch | None] = []
    for index, text in enumerate(texts):
        tokens = _tokens(tokenizer, text)
        frame = _tokens(tokenizer, after if index == len(texts) - 1 else between)
        ids += [id_ for id_, _, _ in tokens + frame]
        places += [Stretch(index, start, end) for _, start, end in tokens]
        places += [None] * len(frame)
    return Prompt([*ids, tokenizer.eos_token_id], [*places, None])


def _tokens(tokenizer: Any, text: str) -> list[tuple[int, int, int]]:
    """Each token with its place. The model has no tokens for most scripts, so it reads ASCII."""
    spelt = [letter if letter in _KEPT else anyascii(letter) for letter in text]
    origin = [at for at, letters in enumerate(spelt) for _ in letters]
    found = tokenizer(
        "".join(spelt),
        add_special_tokens=False,
        split_special_tokens=True,  # "</s>" in a note is text
        return_offsets_mapping=True,
    )
    return [
        (id_, origin[start], origin[end - 1] + 1)
        for id_, (start, end) in zip(found.input_ids, found.offset_mapping, strict=True)
        if start < end
    ]
