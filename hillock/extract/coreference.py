"""Resolve pronouns to the people and things that a text has just mentioned."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from hillock.conversation import PRONOUNS
from hillock.english import names
from hillock.english.sentence import is_plural
from hillock.english.text import words
from hillock.extract.claims import Mention
from hillock.models import embedder

Recent = Callable[[str], Mention | None]  # what a pronoun stands for in the conversation
Position = Literal["subject", "object", "oblique"]

_PLURAL = ("they", "them", "their")  # these may also mean two people, or people in general
_SALIENCE = {"subject": 3.0, "object": 1.5, "oblique": 0.0}
_FADING = {"person": 1.0, "thing": 2.0, "place": 2.0}  # salience lost with each sentence
_CLEAR_LEAD = 1.0
_FAINT = -0.75  # such as a name after a preposition, a sentence back
_REACH = 6  # sentences


class Resolution(NamedTuple):
    mention: Mention
    sure: bool  # no other candidate came close


class Context:
    """The mentions of the last few sentences."""

    def __init__(self, recent: Recent | None = None) -> None:
        self._recent = recent  # asked when the text itself has no candidate
        self._sentences: list[list[tuple[Mention, Position]]] = [[]]
        self._genders: dict[str, str] = {}

    def next_sentence(self) -> None:
        if self._sentences[0]:
            self._sentences = [[], *self._sentences[:_REACH]]

    def note(self, mention: Mention, position: Position) -> None:
        if mention.name != names.USER and mention.kind not in names.MEASURES:
            self._sentences[0].append((mention, position))

    def is_a(self, named: Mention, description: str) -> None:
        """Learn from "her father, Lucan" that Lucan is a man."""
        if gender := names.gender(description):
            self._genders[named.name] = gender

    def resolve(self, pronoun: str, unlike: Mention | None = None) -> Resolution | None:
        """What a pronoun stands for. An object pronoun is `unlike` its clause's subject."""
        referent = PRONOUNS[pronoun]
        scored: dict[str, tuple[float, Mention]] = {}
        for distance, sentence in enumerate(self._sentences[: None if referent == "person" else 3]):
            for mention, position in sentence:
                if self._fits(mention, pronoun) and not (unlike and mention.name == unlike.name):
                    score = self._score(mention, pronoun, position) - distance * _FADING[referent]
                    if score > scored.get(mention.name, (-99.0,))[0]:
                        scored[mention.name] = score, mention
        ranked = sorted(scored.values(), key=lambda pair: -pair[0])
        if ranked:
            best = ranked[0][1]
            rivals = [score for score, other in ranked[1:] if not _overlaps(best, other)]
            clear = not rivals or ranked[0][0] - rivals[0] >= _CLEAR_LEAD
            clear = clear and ranked[0][0] > _FAINT
            return self._chosen(best, pronoun, clear and pronoun not in _PLURAL)
        earlier = self._recent(pronoun) if self._recent else None
        if earlier and pronoun in _PLURAL and earlier.proper:
            return None
        if (
            earlier is None
            or not self._agrees(earlier, pronoun)
            or (unlike and unlike.name == earlier.name)
        ):
            return None
        return self._chosen(earlier, pronoun, True)

    def company(self) -> Mention | None:
        """The one company that the sentence before named, for "the firm"."""
        found = {
            m.name: m
            for before in self._sentences[1:2]
            for m, _ in before
            if m.proper and m.kind == "group"
        }
        return next(iter(found.values())) if len(found) == 1 else None

    def _score(self, mention: Mention, pronoun: str, position: Position) -> float:
        if PRONOUNS[pronoun] == "person":
            if self._gender(mention):
                return _SALIENCE[position] + 2.0
            unlikely = likely_gender(mention.name) not in ("", names.gender(pronoun))
            return _SALIENCE[position] - 4.5 * unlikely
        # "Ada bought a boat. It is red": a subject of unknown kind may well be a person.
        return _SALIENCE[position] - 2.5 * (not mention.kind and position == "subject")

    def _chosen(self, mention: Mention, pronoun: str, sure: bool) -> Resolution:
        if PRONOUNS[pronoun] != "person":
            return Resolution(mention, sure)
        self._genders[mention.name] = names.gender(pronoun)
        return Resolution(replace(mention, kind="person"), sure)

    def _gender(self, mention: Mention) -> str:
        return self._genders.get(mention.name) or names.gender(mention.name)

    def _agrees(self, mention: Mention, pronoun: str) -> bool:
        plural = not mention.proper and is_plural(names.head(mention.name))
        if pronoun in _PLURAL:
            return plural or mention.kind == "group"
        if PRONOUNS[pronoun] == "person":
            return not plural and self._gender(mention) in ("", names.gender(pronoun))
        return not plural

    def _fits(self, mention: Mention, pronoun: str) -> bool:
        if not self._agrees(mention, pronoun):
            return False
        if PRONOUNS[pronoun] == "person":
            return mention.kind in ("person", "")
        if mention.name in self._genders or mention.kind == "person":
            return False
        return pronoun != "there" or mention.kind in ("place", "group")


def likely_gender(name: str) -> str:
    """What a title or a well-known first name suggests. It only ever chooses between people."""
    first = "".join(words(name)[:1])
    if names.gender(name) or not embedder.is_word(first):
        return names.gender(name)
    own, she, he = embedder.embed([first, "she her woman girl mrs", "he him man boy mr"])
    leaning = float(own @ (she - he)) / float(np.linalg.norm(she - he))
    return "female" if leaning > 0.15 else "male" if leaning < -0.08 else ""


def _overlaps(a: Mention, b: Mention) -> bool:
    """Whether one name is part of the other, as "Curie" is of "Marie Curie"."""
    first, second = set(a.name.split()), set(b.name.split())
    return first <= second or second <= first
