"""Count, by kind, what a file holds that reached no section."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from hillock.documents.characters import pieces, printable
from hillock.documents.document import Block
from hillock.documents.parts import Draft
from hillock.results import LeftOut

_WORD = re.compile(r"[^\W\d_]{2,}")
_AT_ONCE = 1_000_000  # characters
_LONGEST_WORD = 40


def counted(draft: Draft, title: str, blocks: Iterable[Block]) -> tuple[LeftOut, ...]:
    """What its reader says that it passed over, and then any other words that went missing.

    It quotes nothing, since what was left out may be what the user has asked to forget.
    """
    texts: dict[str, list[str]] = defaultdict(list)
    for kind, text in draft.omitted:
        texts[kind].append(text)
    found = [
        LeftOut(kind, len(all_), sum(len(text.split()) for text in all_))
        for kind, all_ in texts.items()
        if kind
    ]
    held = _counted([draft.source])
    known = _counted([title, *_texts(blocks), *(text for _, text in draft.omitted)])
    # Markup or a hyphen may part a word in the source that was read whole.
    joined = [word for word in known - held if len(word) <= _LONGEST_WORD]
    ends = {end for word in joined for at in range(len(word)) for end in (word[:at], word[at:])}
    lost = sum(times for word, times in (held - known).items() if word not in ends)
    return (*found, LeftOut("other word", lost)) if lost else tuple(found)


def _texts(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        yield " ".join((block.text, block.speaker, *block.headings, *block.columns))


def _counted(texts: Iterable[str]) -> Counter[str]:
    counted: Counter[str] = Counter()
    for text in texts:
        for _, piece in pieces(text, _AT_ONCE):
            counted.update(_WORD.findall(printable(piece).lower()))
    return counted
