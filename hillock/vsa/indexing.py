"""The model work of indexing, which is done before the write transaction opens."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from hillock.models.embedder import embed

Gloss = tuple[int, int, str]

_HEADING_WEIGHT = 0.5


def prepare(sentences: Iterable[tuple[str, Sequence[Gloss], str]]) -> list[bytes]:
    """For each (text, glosses, heading), the vector that `search.add` takes."""
    rows = [(searchable(text, glosses), heading) for text, glosses, heading in sentences]
    headings = {heading: embed([heading])[0] for heading in {heading for _, heading in rows}}
    return [
        _signs(embed([text])[0] + _HEADING_WEIGHT * headings[heading]) for text, heading in rows
    ]


def searchable(text: str, glosses: Sequence[Gloss]) -> str:
    """A sentence, and after it whatever its pronouns stand for."""
    return " ".join([text, *(gloss[2] for gloss in glosses)])


def question_signs(question: str) -> bytes:
    return _signs(embed([question])[0])


def _signs(vector: np.ndarray) -> bytes:
    return np.packbits(vector > 0).tobytes()
