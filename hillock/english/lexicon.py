"""The word lists in data/lexicon.toml."""

from __future__ import annotations

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import Stemmer


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads((files("hillock") / "data" / name).read_text(encoding="utf-8"))


@cache
def words(*names: str) -> frozenset[str]:
    """The words of the named lists."""
    return frozenset(word for name in names for word in ordered(name))


def ordered(name: str) -> list[str]:
    return str(data_file("lexicon.toml")["words"][name]).split()


@cache
def stems(*names: str) -> frozenset[str]:
    """The stems of the words of the named lists."""
    return frozenset(
        Stemmer.Stemmer("english").stemWords([base_forms().get(w, w) for w in words(*names)])
    )


@cache
def phrases(name: str) -> tuple[str, ...]:
    """A list of phrases, longest first."""
    found = (phrase.strip() for phrase in data_file("lexicon.toml")["phrases"][name].split(","))
    return tuple(sorted(filter(None, found), key=len, reverse=True))


@cache
def base_forms() -> dict[str, str]:
    """Each irregular form with the word that it is a form of."""
    groups = (phrase.split() for phrase in phrases("irregular"))
    return {form: base for base, *forms in groups for form in forms}
