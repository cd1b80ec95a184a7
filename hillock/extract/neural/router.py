"""Pick the few relations of the registry that a sentence may state."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from hillock.english import lexicon
from hillock.english.names import MEASURES, Kind
from hillock.english.registry import Registry, Relation, first_rows
from hillock.english.text import words
from hillock.extract.claims import Mention
from hillock.models.embedder import embed

LABELS_PER_SENTENCE = 10  # each label lengthens GLiREL's input


@cache
def registry() -> Registry:
    return Registry(first_rows())


def wordings(relation: str, field: str = "says") -> list[str]:
    """A relation's wordings as the registry writes them; "~" marks one that reads backwards."""
    listed: str = first_rows()[relation].get(field, "")
    return [wording.strip() for wording in listed.split(",") if wording.strip()]


def allows(relation: Relation, subject: Mention, value: Mention) -> bool:
    """Whether two mentions are of the kinds that a relation joins, in this direction."""
    return (
        subject.kind not in MEASURES
        and _is_kind(subject.kind, relation.kinds[0])
        and _is_kind(value.kind, relation.kinds[1])
    )


def _is_kind(kind: Kind, wanted: Kind) -> bool:
    if kind == "date" or wanted in MEASURES:
        return kind == wanted
    return not kind or not wanted or kind == wanted


def route(text: str, mentions: Sequence[Mention]) -> list[Relation]:
    """The relations that some pair of mentions fits, by how near a word of the text comes."""
    names, starts, vectors = _cues()
    said = list(dict.fromkeys(_content(text)))
    if not said:
        return []
    nearness = np.maximum.reduceat((vectors @ embed(said).T).max(axis=1), starts)
    ranked = (registry()[names[at]] for at in np.argsort(-nearness, kind="stable"))
    pairs = {(a.kind, b.kind): (a, b) for a, b in permutations(mentions, 2)}.values()
    fitting = [relation for relation in ranked if any(allows(relation, *pair) for pair in pairs)]
    return fitting[:LABELS_PER_SENTENCE]


def _content(text: str) -> list[str]:
    return [word for word in words(text) if word not in lexicon.words("function")]


@cache
def _cues() -> tuple[list[str], list[int], NDArray[np.float32]]:
    """The relations, where each one's rows start, and a vector for each way of wording one."""
    names = [name for name in first_rows() if wordings(name)]
    starts: list[int] = []
    texts: list[str] = []
    for name in names:
        starts.append(len(texts))
        phrases = [name, *wordings(name), *wordings(name, "events")]
        texts += (" ".join(_content(phrase)) for phrase in phrases)
    return names, starts, embed(texts)
