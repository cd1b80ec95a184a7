"""Tell the thread reader how each two tokens of a prompt stand to each other.

Each head of its attention learns a weight for each kind of tie. Without them it sees one run of
text, and gives one note's value to the subject of another.

This module imports torch.
"""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from hillock.english.text import WORD, terms

SIZE = 7


def between(
    texts: Sequence[str], indices: Sequence[int], offsets: Sequence[tuple[int, int]]
) -> Tensor:
    """[token, token, SIZE]. The question is the last text, and its index is -1."""
    numbers: dict[str, int] = {}
    by_character = [[0] * (len(text) + 1) for text in texts]
    held: list[set[int]] = [set() for _ in texts]
    for text, characters, own in zip(texts, by_character, held, strict=True):
        for word in WORD.finditer(text):
            for term in terms(word[0])[:1]:
                number = numbers.setdefault(term, len(numbers) + 1)
                characters[word.start() : word.end()] = [number] * len(word[0])
                own.add(number)
    places = zip(indices, offsets, strict=True)
    word_of = torch.tensor([by_character[at][end - 1] for at, (_, end) in places])
    text_of = torch.tensor(indices) % len(texts)
    shared = torch.tensor([[len(a & b) / (min(len(a), len(b)) or 1) for b in held] for a in held])
    ahead = text_of - text_of[:, None]
    is_asking = text_of == len(texts) - 1
    kinds = (
        ahead == 0,
        ahead == -1,
        ahead < 0,
        (ahead > 0) & ~is_asking,
        (ahead > 0) & is_asking,
        (ahead != 0) & (word_of == word_of[:, None]) & (word_of > 0),
        (ahead != 0) * shared[text_of][:, text_of],
    )
    return torch.stack([kind.float() for kind in kinds], -1)
