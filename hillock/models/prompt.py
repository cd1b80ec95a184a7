"""What the note reader is shown: some notes, a question, and how their words relate.

It could work out which words they share, but learns far too slowly that "lathe speed" is not
answered by a note on the router's speed. Without ties it sees one run of text, and gives one note's
value to the subject of another. Training and answering both come through here.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from hillock.english.text import WORD, terms
from hillock.models.channels import MAX_SPAN

HINTS, TIES = 6, 7
OPEN, CLOSE = 1, 2  # tokens
QUESTION, NOWHERE = -1, -2  # where a token is, if in no note

_BULLET = 1795
_EXACT, _FARTHEST = 128, 511  # distances past the first share rows, on a log scale


@dataclass(frozen=True, slots=True)
class Prompt:
    texts: tuple[str, ...]  # the notes, oldest first, and then the question
    ids: NDArray[np.int64]
    owners: NDArray[np.int64]  # for each token, the index of its text
    offsets: list[tuple[int, int]]  # and its characters there
    stems: list[str]  # and the stem of its word, unless that says nothing

    @classmethod
    def of(cls, tokenizer: Tokenizer, notes: Sequence[str], question: str) -> Prompt:
        tokens = [(OPEN, NOWHERE, (0, 0), "")]
        for index, text in (*enumerate(notes), (QUESTION, question)):
            found, stems = tokenizer.encode(text, add_special_tokens=False), [""] * (len(text) + 1)
            for word in WORD.finditer(text):
                stems[word.start() : word.end()] = [[*terms(word[0]), ""][0]] * len(word[0])
            tokens.append((CLOSE if index == QUESTION else _BULLET, NOWHERE, (0, 0), ""))
            places = zip(found.ids, found.offsets, strict=True)
            tokens += [(id_, index, place, stems[place[1] - 1]) for id_, place in places]
        ids, owners, offsets, stems_ = zip(*tokens, (CLOSE, NOWHERE, (0, 0), ""), strict=True)
        return cls((*notes, question), np.array(ids), np.array(owners), [*offsets], [*stems_])

    def tokens(self, owner: int, start: int, end: int) -> list[int]:
        """Those that touch a stretch of one text."""
        own = np.flatnonzero(self.owners == owner).tolist()
        return [at for at in own if self.offsets[at][0] < end and start < self.offsets[at][1]]

    def reach(self) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """For each [first token, how many follow], the last one, and whether they share a note."""
        last = np.minimum(
            np.arange(len(self.ids))[:, None] + np.arange(MAX_SPAN), len(self.ids) - 1
        )
        return last, (self.owners[:, None] >= 0) & (self.owners[last] == self.owners[:, None])

    def hints(self) -> NDArray[np.float32]:
        """[token, HINTS]: whether the question, or another note, has the token's word."""
        *held, asked = (set(terms(text)) for text in self.texts)
        nearest = max(held, key=lambda one: len(asked & one), default=set())
        found = np.zeros((len(self.ids), HINTS), np.float32)
        for row, owner, stem in zip(found, self.owners, self.stems, strict=True):
            elsewhere = any(stem in one for at, one in enumerate(held) if at != owner)
            if owner == QUESTION:
                row[3:] = 1, bool(stem) and not elsewhere, bool(stem) and stem not in nearest
            elif owner != NOWHERE:
                row[:3] = len(asked & held[owner]) / (len(asked) or 1), stem in asked, elsewhere
        return found

    def ties(self) -> NDArray[np.float32]:
        """[TIES, token, token]. Each head of attention learns a weight for each kind."""
        held = [set(terms(text)) for text in self.texts]
        shared = np.array([[len(a & b) / (min(len(a), len(b)) or 1) for b in held] for a in held])
        word = np.unique(["", *self.stems], return_inverse=True)[1][1:]
        text = np.maximum(self.owners, QUESTION) % len(self.texts)
        ahead, is_asking = text - text[:, None], text == len(self.texts) - 1
        kinds = (
            ahead == 0,
            ahead == -1,
            ahead < 0,
            (ahead > 0) & ~is_asking,
            (ahead > 0) & is_asking,
            (ahead != 0) & (word == word[:, None]) & (word > 0),
            (ahead != 0) * shared[text][:, text],
        )
        return np.stack(kinds, dtype=np.float32)


def distance_rows(length: int) -> NDArray[np.int64]:
    """The row of DeBERTa's table for each distance from 1 - length to length."""
    distance = np.arange(1 - length, length + 1)
    growth = np.log(np.maximum(np.abs(distance), _EXACT) / _EXACT) / np.log(_FARTHEST / _EXACT)
    far = np.ceil(growth * (_EXACT - 1)).astype(np.int64) + _EXACT
    row = np.where(np.abs(distance) <= _EXACT, distance, far * np.sign(distance))
    return np.asarray(np.clip(row + 2 * _EXACT, 0, _FARTHEST))


def about_one_side(
    question: str, periods: Sequence[tuple[int, int]], side: tuple[int, int] | None
) -> str:
    """What is asked of each note when those that count are picked. Code deals with the periods."""
    for start, end in periods:
        question = question[:start] + " " * (end - start) + question[end:]
    named = question[slice(*side)].strip() if side else ""
    return " ".join([*question.split(), *([f"({' '.join(named.split())})"] if named else [])])
