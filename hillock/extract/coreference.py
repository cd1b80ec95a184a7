"""Resolve pronouns to the people and things that a text has just mentioned."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from hillock.extract.claims import Mention
from hillock.language import names
from hillock.language.sentence import is_plural

Referent = Literal["person", "thing", "place"]
Recent = Callable[[Referent], Mention | None]

PRONOUNS: dict[str, Referent] = {
    **dict.fromkeys(("he", "him", "his", "she", "her", "hers"), "person"),
    **dict.fromkeys(("it", "its"), "thing"),
    "there": "place",
}
_REACH = 3  # sentences


class Context:
    """The mentions of the last few sentences, the most salient of each first."""

    def __init__(self, recent: Recent | None = None) -> None:
        self._recent = recent  # asked when the text itself has no candidate
        self._sentences: list[list[Mention]] = [[]]
        self._genders: dict[str, str] = {}

    def next_sentence(self) -> None:
        if self._sentences[0]:
            self._sentences = [[], *self._sentences[:_REACH]]

    def note(self, mention: Mention, subject: bool) -> None:
        if mention.name != names.USER and mention.kind not in names.MEASURES:
            current = self._sentences[0]
            current.insert(0 if subject else len(current), mention)

    def is_a(self, named: Mention, description: str) -> None:
        """Learn from "her father, Lucan" that Lucan is a man."""
        if gender := names.gender(description):
            self._genders[named.name] = gender

    def resolve(self, pronoun: str, unlike: Mention | None = None) -> Mention | None:
        """What a pronoun stands for. An object pronoun is `unlike` its clause's subject."""
        referent = PRONOUNS[pronoun]
        for sentence in self._sentences:
            fitting = [m for m in sentence if self._fits(m, pronoun) and not (unlike and m.name == unlike.name)]
            # "Ada bought a boat. It is red": a subject of unknown kind may well be a person.
            if referent == "thing" and len(fitting) > 1 and not fitting[0].kind:
                fitting = fitting[1:]
            if fitting:
                return self._chosen(fitting[0], pronoun)
        earlier = self._recent(referent) if self._recent else None
        return self._chosen(earlier, pronoun) if earlier and self._agrees(earlier, pronoun) else None

    def _chosen(self, mention: Mention, pronoun: str) -> Mention:
        if PRONOUNS[pronoun] != "person":
            return mention
        self._genders[mention.name] = names.gender(pronoun)
        return replace(mention, kind="person")

    def _gender(self, mention: Mention) -> str:
        return self._genders.get(mention.name) or names.gender(mention.name)

    def _agrees(self, mention: Mention, pronoun: str) -> bool:
        return PRONOUNS[pronoun] != "person" or self._gender(mention) in ("", names.gender(pronoun))

    def _fits(self, mention: Mention, pronoun: str) -> bool:
        if not mention.proper and is_plural(names.head(mention.name)):
            return False
        if PRONOUNS[pronoun] == "person":
            return mention.kind in ("person", "") and self._agrees(mention, pronoun)
        if mention.name in self._genders or mention.kind == "person":
            return False
        return pronoun != "there" or mention.kind in ("place", "group")
