"""The word lists in data/passage.toml."""

from __future__ import annotations

from functools import cache

from hillock.language import lexicon
from hillock.language.text import stem

_NEGATING_PREFIXES = ("un", "in", "im", "il", "ir", "non", "dis", "anti")


@cache
def listed(*names: str) -> frozenset[str]:
    """The words of the named lists."""
    lists = lexicon.data_file("passage.toml")["words"]
    return frozenset(word for name in names for word in lists[name].split())


@cache
def stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, listed(name)))


def are_opposite(a: str, b: str) -> bool:
    """Whether two stems rule each other out."""
    short, long = sorted((a, b), key=len)
    negated = len(short) > 3 and long.endswith(short) and long[: -len(short)] in _NEGATING_PREFIXES
    return negated or frozenset((a, b)) in _opposites()


@cache
def _opposites() -> frozenset[frozenset[str]]:
    pairs = lexicon.data_file("passage.toml")["phrases"]["opposites"].split(",")
    return frozenset(frozenset(map(stem, pair.split())) for pair in pairs)
