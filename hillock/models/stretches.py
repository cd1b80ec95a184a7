"""Where in some texts a reader points."""

from __future__ import annotations

import re
from typing import NamedTuple

# pine-Crow-31 and Sun*fl0wer*22 are never cut, and -£240.75 keeps its signs.
_JOINED = re.compile(
    r"(?:(?<![\w-])(?:[-−][$£€¥₹]?|[$£€¥₹]-?)(?=\d))?\w+(?:[-@/_.:*#]\w+|,\d{3}\b)*"
)
_PAIRS = (("`", "`"), ('"', '"'), ("(", ")"), ("[", "]"), ("“", "”"))


class Stretch(NamedTuple):
    """Characters `start` to `end` of the text at index `text`."""

    text: int
    start: int
    end: int

    def overlaps(self, other: Stretch) -> bool:
        return self.text == other.text and self.start < other.end and other.start < self.end


def whole_words(text: str, rough: Stretch) -> Stretch | None:
    """A run of tokens, widened to the words that it cuts; None if it has no word."""
    start = rough.end - len(text[rough.start : rough.end].lstrip())
    cut = [m for m in _JOINED.finditer(text) if m.start() < rough.end and start < m.end()]
    if not cut:
        return None
    start, end = min(start, cut[0].start()), max(rough.end, cut[-1].end())
    for opening, closing in _PAIRS:  # half of a pair is dropped, or else made whole
        inner = text[start:end]
        if (
            inner.count(opening) % 2
            if opening == closing
            else inner.count(opening) != inner.count(closing)
        ):
            if inner.startswith(opening) or inner.endswith(closing):
                start, end = (start + 1, end) if inner.startswith(opening) else (start, end - 1)
            elif text[end : end + 1] == closing or text[start - 1 : start] == opening:
                start, end = (
                    (start, end + 1) if text[end : end + 1] == closing else (start - 1, end)
                )
    return Stretch(rough.text, start, end)
