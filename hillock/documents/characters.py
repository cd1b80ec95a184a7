"""Make raw text safe to store and show, and cut it to a bounded size."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

MAX_BLOCK_CHARS = 5_000

# A whole escape sequence goes, so that a word coloured in a saved terminal log is still that word.
_ESCAPES = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]{0,64}[ -/]{0,8}[@-~]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)"
)
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
_LIGATURES = re.compile("[\ufb00-\ufb06]")
_SPACES = re.compile(r"\s{2,}|[^\S ]")
_ODD_SPACE = re.compile(r"[^\S\n\t ]")
_SENTENCE_END = re.compile(r".*[^\W_]{3}[.!?][\"'”’)]* ", re.DOTALL)


def printable(text: str) -> str:
    """The text without escapes, invisible marks and ligatures. White space is left alone."""
    text = _UNSEEN.sub("", _ESCAPES.sub("", text))
    if text.isascii():
        return text
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", text)


def clean(text: str) -> str:
    """Printable text on one line, with single spaces."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return _SPACES.sub(" ", printable(text)).strip()


def verbatim(text: str) -> str:
    """Printable text that keeps its lines and their indents."""
    return "\n".join(map(str.rstrip, _ODD_SPACE.sub(" ", printable(text)).split("\n")))


def pieces(text: str, limit: int = MAX_BLOCK_CHARS) -> Iterator[tuple[int, str]]:
    """(offset, piece) of at most `limit` characters, cut at a sentence's end or else a space."""
    start = 0
    while len(text) - start > limit:
        earliest, latest = start + limit // 2, start + limit
        sentence = _SENTENCE_END.match(text, earliest, latest)
        end = sentence.end() if sentence else text.rfind(" ", earliest, latest) + 1 or latest
        yield start, text[start:end].rstrip()
        start = end
    if start < len(text):
        yield start, text[start:]
