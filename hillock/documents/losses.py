"""Notice, for any format, when much of a file's text reached no section."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from hillock.documents.characters import pieces, printable
from hillock.documents.document import Block

# Of 725 real files, only two tables of contents leave out this share as markup.
_MUCH = 0.25
_FEWEST_WORDS = 8
_WORD = re.compile(r"[^\W\d_]{2,}")
_AT_ONCE = 1_000_000  # characters


def unread(source: str, title: str, blocks: Iterable[Block]) -> list[str]:
    """A warning, if many of the words of `source` are not among those that were read.

    It quotes nothing, since what was left out may be what the user has asked to forget.
    """
    left = _counted([source])
    total = left.total()
    lost = (left - _counted([title, *_texts(blocks)])).total()
    if lost < max(_FEWEST_WORDS, _MUCH * total):
        return []
    return [
        f"About {lost / total:.0%} of its text ({lost:,} words) was not read: it is hidden, struck "
        "out, quoted, outside the body or in markup that hides it. If you need that text, save it "
        "as plain text."
    ]


def _texts(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        yield " ".join((block.text, block.speaker, *block.headings, *block.columns))


def _counted(texts: Iterable[str]) -> Counter[str]:
    counted: Counter[str] = Counter()
    for text in texts:
        for _, piece in pieces(text, _AT_ONCE):
            counted.update(_WORD.findall(printable(piece).lower()))
    return counted
