"""Where in some texts a reader points."""

from __future__ import annotations

import re
from typing import NamedTuple

_JOINED = re.compile(r"\w+(?:[-@/_.:]\w+|,\d{3}\b)*")  # pine-Crow-31 is never cut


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
    return Stretch(rough.text, min(start, cut[0].start()), max(rough.end, cut[-1].end()))
