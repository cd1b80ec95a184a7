"""Notice a document that is not in English."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from hillock.documents.document import Block

_SAMPLE_BLOCKS = 40
_SAMPLE_CHARS = 500  # from each block
_FEWEST_LETTERS = 25
# Common in English and in no neighbouring language. They make up about a fifth of English prose.
_PLAINLY_ENGLISH = re.compile(
    r"\b(?:the|and|with|that|this|from|are|were|have|his|she|they|which|not|you|its|our)\b"
)


def is_foreign(blocks: Sequence[Block]) -> bool:
    """Judge by prose taken from all through the document. Tables of names have no language."""
    prose = [block.text for block in blocks if block.kind in ("prose", "item", "list")]
    sample = " ".join(text[:_SAMPLE_CHARS] for text in prose[:: len(prose) // _SAMPLE_BLOCKS + 1])
    # Names say little about the language around them.
    words = [word for word in sample.split() if not word[0].isupper() and word[0].isalpha()]
    sample = " ".join(words)
    if len(sample) < _FEWEST_LETTERS or len(_PLAINLY_ENGLISH.findall(sample)) * 20 >= len(words):
        return False
    return bool(dict(_identifier().rank(sample))["en"] < 0.001)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
