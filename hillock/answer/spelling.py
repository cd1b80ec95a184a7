"""Mend small typos in a question, toward words that the memory holds. Never in numbers."""

from __future__ import annotations

import re
from sqlite3 import Connection
from string import ascii_lowercase

from hillock.answer.question import Token, tokens
from hillock.english import lexicon
from hillock.english.registry import Registry
from hillock.english.text import stem
from hillock.models import embedder
from hillock.store import entities, word_index

_SHORTEST = 5  # below this, one letter makes another name: Tarn, Tarr
_LONGEST = 30
_MAX_TYPOS = 3
_DOUBLE = re.compile(r"(.)\1")


def near(word: str) -> set[str]:
    """The spellings one slip away. The first letter is taken as meant: Maren is not Karen."""
    splits = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
    found = {left + right[1:] for left, right in splits if right}
    found |= {left + right[1] + right[0] + right[2:] for left, right in splits if len(right) > 1}
    found |= {left + letter + right for left, right in splits for letter in ascii_lowercase}
    # Another last letter makes another form of the word: signer, signed.
    found |= {
        left + letter + right[1:] for left, right in splits[:-2] for letter in ascii_lowercase
    }
    for single in (left + right[1:] for left, right in splits if left[-1] == right[:1]):
        found |= {single[: at + 1] + single[at:] for at in range(1, len(single))}  # Phillipa
    return found - {word}


def _is_slip(typed: str, meant: str, key: str, c: Connection, is_name: bool = False) -> bool:
    """A letter more or another one may make someone else's name: Marta, Martha; Jona, Jana."""
    if (
        sorted(_DOUBLE.sub(r"\1", typed)) == sorted(_DOUBLE.sub(r"\1", meant))
        and typed[-1] == meant[-1]
    ):
        return True
    if " " in key:  # the rest of the name vouches for it, unless its ending differs
        return typed[-1] == meant[-1]
    return not is_name and not any(
        one.proper for short in (False, True) for one in entities.spelt(c, key, short)
    )


def mended(c: Connection, text: str, linked: set[int], registry: Registry) -> str:
    """The question with each unknown word that has one known neighbour replaced by it."""
    words = tokens(text)
    odd = [
        index
        for index, word in enumerate(words)
        if index not in linked and _SHORTEST - 1 <= len(word.low) <= _LONGEST and word.low.isascii()
        if word.low.isalpha() and not embedder.is_word(word.low)
    ]
    known = word_index.known_words(c, [words[index].low for index in odd]) if odd else set()
    for index in reversed(odd[:_MAX_TYPOS]):
        word = words[index]
        if word.low not in known and (right := _meant(c, words, index, registry)):
            right = right.title() if text[word.start].isupper() else right
            text = text[: word.start] + right + text[word.end :]
    return text


def _meant(c: Connection, words: tuple[Token, ...], index: int, registry: Registry) -> str | None:
    word = words[index]
    spellings = {s for s in near(word.low) if max(len(s), len(word.low)) >= _SHORTEST}
    if len(word.low) < _SHORTEST:
        spellings = {s for s in spellings if len(s) > len(word.low)}
    lows = [token.low for token in words]
    names = {
        " ".join([*lows[start:index], spelling, *lows[index + 1 : end]]): spelling
        for start in range(max(0, index - 2), index + 1)
        for end in range(index + 1, min(len(lows), index + 3) + 1)
        for spelling in spellings
    }
    found = sorted(entities.known_keys(c, names), key=len)
    found = [key for key in found if _is_slip(word.low, names[key], key, c)]
    meant = {names[key] for key in found if key.count(" ") == found[-1].count(" ")}
    if not meant or not (word.capital or " " in found[-1]):
        if embedder.is_word(word.stem) and word.stem != word.low and not word.capital:
            return None  # a rare inflection of a real word
        real = {spelling for spelling in spellings if embedder.is_word(spelling)}
        heads = {term for relation in registry.relations.values() for term in relation.words}
        stored = word_index.known_words(c, real) or {s for s in real if stem(s) in heads}
        stored = {s for s in stored if _is_slip(word.low, s, s, c, is_name=word.capital)}
        meant = (stored | (real & lexicon.words("wh"))) or meant
    if len({stem(spelling) for spelling in meant}) != 1:
        return None
    return max(meant, key=lambda spelling: (len(spelling), spelling))
