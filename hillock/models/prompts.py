"""What the second reader is shown, and the way back from its tokens to the text as written."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from anyascii import anyascii

from hillock.models.stretches import Stretch

_KEPT = "£€°"  # the model knows these, and reads them better than their spellings


@dataclass(frozen=True, slots=True)
class Prompt:
    ids: list[int]
    places: list[Stretch | None]  # for each token, what it stands for; None outside the text


def framed(tokenizer: Any, text: str, after: str) -> Prompt:
    """A text to point into, with words after it that are no part of it."""
    tokens, frame = _tokens(tokenizer, text), _tokens(tokenizer, after)
    places = [Stretch(0, start, end) for _, start, end in tokens]
    ids = [id_ for id_, _, _ in tokens + frame]
    return Prompt([*ids, tokenizer.eos_token_id], [*places, *[None] * (len(frame) + 1)])


def _tokens(tokenizer: Any, text: str) -> list[tuple[int, int, int]]:
    """Each token with its place. The model has no tokens for most scripts, so it reads ASCII."""
    spelt = [letter if letter in _KEPT else anyascii(letter) for letter in text]
    origin = [at for at, letters in enumerate(spelt) for _ in letters]
    found = tokenizer(
        "".join(spelt),
        add_special_tokens=False,
        split_special_tokens=True,  # "</s>" in a document is text
        return_offsets_mapping=True,
        verbose=False,  # T5 has no length limit, whatever its tokenizer warns
    )
    return [
        (id_, origin[start], origin[end - 1] + 1)
        for id_, (start, end) in zip(found.input_ids, found.offset_mapping, strict=True)
        if start < end
    ]
