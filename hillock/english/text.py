"""Fold text into the words and stems that matching compares."""

from __future__ import annotations

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

from hillock.english import lexicon

# A number keeps its inner separators, so that 4.2 never equals 4 or 2. Marks that are part of a
# name (C++, C#) stay on it. Chinese and Japanese have no spaces, so each character is a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e])"
WORD = re.compile(
    rf"\d+(?:[.,:]\d+)+[^\W\d_]*|[{_UNSPACED}]|{_LETTER}+(?:\+\+|#(?!\w))?|(?<=[\w.])['’]s\b"
)
IDENTIFIER = re.compile(r"(?<![^\W_])[^\W\d_][^\W_]*+(?:[-_.][^\W_]++)+")
ITEM_NUMBER = re.compile(r"^\d{1,4}\. ", re.MULTILINE)  # as a numbered list's items are stored
_ACCENTS = re.compile("[\u0300-\u036f]")
_POWER = re.compile(r"(?<=[0-9])(?=[⁰¹²³⁴-⁹])")  # or 10⁶ would fold to 106
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})
_local = threading.local()  # a Snowball stemmer must not be shared between threads


def fold(text: str) -> str:
    """Drop case and Latin accents. Letters of other scripts stay what they are."""
    if not text.isascii():
        bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", _POWER.sub("^", text)))
        text = unicodedata.normalize("NFC", bare).casefold().translate(_STROKED)
    return _THOUSANDS.sub("", text.lower()) if "," in text else text.lower()


def words(text: str) -> list[str]:
    """The folded words of a text. A possessive ending is the word "'s"."""
    if text.isascii() and text.replace(" ", "").isalpha():  # most names, and far quicker
        return text.lower().split()
    return WORD.findall(fold(text))


def name_key(name: str) -> str:
    """The spelling under which a name is looked up."""
    return " ".join(words(name)) or fold(name).strip()


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """One form for all inflections of a folded word: "taught" and "teaches" give "teach"."""
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english", 0)
    return str(_local.stemmer.stemWord(lexicon.base_forms().get(word, word)))


def terms(text: str) -> list[str]:
    """The stems of the words that carry a text's content."""
    skip = lexicon.words("function")
    return [stem(word) for word in words(text) if word not in skip]


def sought(typed: str) -> frozenset[str]:
    """The stems to look for: the `terms`, or those of every word if all are function words."""
    return frozenset(terms(typed) or map(stem, words(typed)))


def index_terms(text: str) -> list[str]:
    """A text's `terms`, and each identifier such as --no-cache-dir once more, as one word."""
    return terms(text) + [joined(found[0]) for found in IDENTIFIER.finditer(text)]


def joined(identifier: str) -> str:
    return stem("".join(words(identifier)))


def is_quoted(text: str, at: int) -> bool:
    """Whether a place in a text is inside quotation marks."""
    before = text[:at]
    return before.count('"') % 2 == 1 or before.count("“") > before.count("”")


def share_words(a: str, b: str) -> bool:
    return a == b or not set(terms(a)).isdisjoint(terms(b))
