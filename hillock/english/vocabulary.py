"""The word lists in data/passage.toml."""

from __future__ import annotations

from functools import cache

from hillock.english import lexicon
from hillock.english.text import stem, terms

_NEGATING_PREFIXES = ("un", "in", "im", "il", "ir", "non", "dis", "anti")


def ordered(name: str) -> list[str]:
    return str(lexicon.data_file("passage.toml")["words"][name]).split()


@cache
def listed(*names: str) -> frozenset[str]:
    """The words of the named lists."""
    return frozenset(word for name in names for word in ordered(name))


@cache
def stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, listed(name)))


def are_opposite(a: str, b: str) -> bool:
    """Whether two stems rule each other out."""
    short, long = sorted((a, b), key=len)
    negated = len(short) > 3 and long.endswith(short) and long[: -len(short)] in _NEGATING_PREFIXES
    return negated or frozenset((a, b)) in _opposites()


def relations_of(word_stem: str) -> set[str]:
    """The registry's relations that this one word can state, as "acquire" states buying."""
    return _relations().get(word_stem, set())


@cache
def _relations() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for name, relation in lexicon.data_file("relations.toml").items():
        for wording in relation.get("says", "").split(","):
            if len(content := terms(wording)) == 1:
                found.setdefault(content[0], set()).add(name)
    return found


@cache
def _opposites() -> frozenset[frozenset[str]]:
    pairs = lexicon.data_file("passage.toml")["phrases"]["opposites"].split(",")
    return frozenset(frozenset(map(stem, pair.split())) for pair in pairs)
