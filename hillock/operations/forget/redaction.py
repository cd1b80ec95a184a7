"""Find a forgotten name in a text, and black out what a sentence must no longer say."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from hillock.english import lexicon, names
from hillock.english.text import WORD, fold, stem, terms
from hillock.models.embedder import is_word
from hillock.store.erased import Key
from hillock.store.sections import Stretches

BLOCK = "█"
Span = tuple[int, int]

_LONGEST_NAME = 16  # words
_AROUND = 4  # words by which another entity's name may reach beyond the forgotten one


def name_keys(key: str, kind: str) -> list[Key]:
    """What `NameFinder` looks for. `kind` is "common", "proper", or "part" of a name."""
    return [("opens", key.split(" ")[0]), (kind, key)]


@dataclass(frozen=True, slots=True)
class NameFinder:
    """Finds the names that `marked` holds the `name_keys` of.

    `others` maps the keys of other entities to whether each is a proper name. A name inside one
    of those, as "Tarn" is in "Tarn Library", stands for that other entity.
    """

    marked: Container[Key]
    others: Mapping[str, bool]

    def spans(self, text: str) -> list[Span]:
        return [span for span, _ in self.matches(text)]

    def matches(self, text: str) -> list[tuple[Span, Key]]:
        tokens = list(WORD.finditer(text))
        written = [token.group() for token in tokens]
        words = [fold(word) for word in written]
        found: list[tuple[Span, Key]] = []
        for first, word in enumerate(words):
            if ("opens", word) not in self.marked:
                continue
            for last in range(min(len(words), first + _LONGEST_NAME), first, -1):
                key = " ".join(words[first:last])
                kind = self._kind(key, written[first:last])
                if kind == "part" and _is_flanked(text, tokens, first, last):
                    continue
                span = tokens[first].start(), tokens[last - 1].end()
                if kind in ("proper", "part") and _is_plain_word(text, span, key):
                    continue
                if kind and not self._inside_another(kind, words, first, last):
                    found.append((span, (kind, key)))
                    break
        return found

    def _kind(self, key: str, written: Sequence[str]) -> str | None:
        if ("common", key) in self.marked:
            return "common"
        # Forgetting Rose must spare "prices rose", but not "met orla".
        for kind in ("proper", "part"):
            if (kind, key) in self.marked and not (written[0].islower() and is_word(key)):
                return kind
        return None

    def _inside_another(self, kind: str, words: Sequence[str], first: int, last: int) -> bool:
        for start in range(max(0, first - _AROUND), first + 1):
            for end in range(last, min(len(words), last + _AROUND) + 1):
                proper = self.others.get(" ".join(words[start:end]))
                longer = (start, end) != (first, last) and "'s" not in words[last:end][:1]
                if longer and proper is not None and (proper or kind == "common"):
                    return True
        return False


@dataclass(frozen=True, slots=True)
class Statement:
    """Where a sentence states one fact, and the stems that the fact is made of."""

    clause: Span
    value: Span
    stems: frozenset[str]

    @classmethod
    def of(cls, text: str, clause: Span, value: Span, parts: Iterable[str]) -> Statement:
        return cls(clause, value, frozenset(terms(" ; ".join([*parts, text[slice(*value)]]))))


def redact(
    text: str,
    glosses: Stretches,
    gone: Sequence[Statement],
    kept: Sequence[Statement],
    finder: NameFinder,
) -> tuple[str, Stretches]:
    """The sentence and its glosses without the names found and the words only `gone` needs."""
    needed = frozenset().union(*(statement.stems for statement in kept))
    doomed = frozenset().union(*(statement.stems for statement in gone)) - needed
    spans = finder.spans(text)
    for statement in gone:
        shared = any(_overlap(statement.value, other.value) for other in kept)
        if not shared and needed.isdisjoint(terms(text[slice(*statement.value)])):
            spans.append(statement.value)
    for token in WORD.finditer(text):
        word = fold(token.group())
        if word in lexicon.words("function") or stem(word) in needed:
            continue
        if stem(word) in doomed or (
            _within(token.span(), gone) and not _within(token.span(), kept)
        ):
            spans.append(token.span())
    left = tuple(
        gloss
        for gloss in glosses
        if doomed.isdisjoint(terms(gloss[2]))
        and not finder.spans(gloss[2])
        and not any(_overlap(gloss[:2], span) for span in spans)
    )
    return black_out(text, spans), left


def black_out(text: str, spans: Iterable[Span]) -> str:
    """The text at the same length, so that every stored offset still holds."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = BLOCK * len(letters[start:end])
    return "".join(letters)


def glossed(text: str, glosses: Stretches) -> str:
    """The sentence as it reads alone."""
    for start, end, gloss in sorted(glosses, reverse=True):
        text = f"{text[:start]} {gloss} {text[end:]}"
    return text


def _is_plain_word(text: str, span: Span, key: str) -> bool:
    return " " not in key and names.is_other_sense(text, *span) and is_word(key)


def _is_flanked(text: str, tokens: Sequence[re.Match[str]], first: int, last: int) -> bool:
    """Whether a further name stands right beside some words, as "Smith" does in "Ren Smith"."""
    start, end = tokens[first].start(), tokens[last - 1].end()
    return any(
        token.group().istitle()
        and fold(token.group()) not in lexicon.words("function", "title")
        and " " in (text[token.end() : start], text[end : token.start()])
        for token in (*tokens[max(first - 1, 0) : first], *tokens[last : last + 1])
    )


def _within(span: Span, statements: Sequence[Statement]) -> bool:
    return any(_overlap(span, statement.clause) for statement in statements)


def _overlap(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]
