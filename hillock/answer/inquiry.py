"""One question, read once, with what is gathered for it from one snapshot of the store.

Each part is worked out when it is first needed, so a question that a fact answers loads no model.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from sqlite3 import Connection

from hillock.answer import following, gather, linking, pronouns, question, spelling
from hillock.answer.facts import timing
from hillock.answer.gate import SAME_SENSE, SOME_WORD, Probe, Rarity
from hillock.answer.gather import Gathered
from hillock.answer.linking import Naming
from hillock.answer.pronouns import Recent
from hillock.answer.question import Asked, Token
from hillock.english import dates, periods
from hillock.english.dates import Period
from hillock.english.registry import Registry
from hillock.english.text import words as words_of
from hillock.english.utterance import unpadded
from hillock.evidence import Refusal
from hillock.models import tagging
from hillock.models.channels import Operation
from hillock.models.tagging import Wanted
from hillock.settings import Gate
from hillock.store import predicates, sources, word_index

_SENTENCE_END = re.compile(r"(?<=[\w)]{2}[.!?])\s+(?=\S+ \S+ \S)")
_LONG_CHAIN = re.compile(r"(?:['’]s?(?: \w+){1,3}){9}")  # nothing follows so many steps
_STORY_WORDS = 6  # before the question itself; fewer say nothing of the asker's case
_DUE = timedelta(30)  # by which a day to come may be further off, and still be the one meant
_SELF_STANDING = 4  # words with which a question can do without its pronoun


@dataclass(frozen=True)
class Scope:
    """Where, when and how surely a question is asked."""

    c: Connection
    now: datetime
    gate: Gate = "normal"
    as_of: date | None = None
    source_ids: Collection[int] | None = None


@dataclass(frozen=True, kw_only=True)
class Inquiry(Scope):
    text: str  # without padding, with typos mended and pronouns resolved
    story: str  # with the asker's circumstances before it; empty if there are none
    words: tuple[Token, ...]
    links: list[Naming]

    @property
    def today(self) -> date:
        return self.now.date()

    @cached_property
    def registry(self) -> Registry:
        return predicates.registry(self.c)

    @cached_property
    def asked(self) -> Asked:
        return question.read(self.words)

    @cached_property
    def wanted(self) -> Wanted:
        """The reader finds where a period is named, and may miss one of its ends."""
        found = tagging.wanted(self.text)
        if found.operation in ("agenda", "tasks"):
            found = replace(found, sides=())
        elif found.sides or not found.periods:
            return found
        span = (found.periods[0][0], found.periods[-1][1]) if found.periods else None
        whole = periods.widened(self.text, span, self.today)
        return replace(found, periods=(whole,)) if whole and whole != span else found

    def wanting(self, operation: Operation, chance: float) -> Inquiry:
        """The same question, taken to ask for something else."""
        other = replace(self)
        vars(other)["wanted"] = replace(self.wanted, operation=operation, chance=chance)
        return other

    @cached_property
    def period(self) -> Period | None:
        """The days that it asks about. None too if it names some that cannot be told."""
        operation = self.wanted.operation
        looks_back = self.asked.past or operation not in ("agenda", "next", "tasks", "value")
        back, ahead = (self.days(self.time_words, lean) for lean in (-1, 1))
        if operation == "tasks" and back and ahead:  # when they are due, or when they were noted
            looks_back |= self.today - back[1] < ahead[0] - self.today - _DUE
        return back if looks_back else ahead

    @cached_property
    def time_words(self) -> str:
        """The words that limit it in time, but for those of one side of a comparison."""
        spans = [
            s
            for s in self.wanted.periods
            if not any(a < s[1] and s[0] < b for a, b in self.wanted.sides)
        ]
        return self.text[spans[0][0] : spans[-1][1]] if spans else ""

    def days(self, phrase: str, lean: periods.Lean = -1) -> Period | None:
        found = (
            periods.days(phrase, self.today, lean) or periods.when(phrase, self.today, lean).days
        )
        return found if phrase and (found or not dates.CLOCK.search(phrase)) else None

    @cached_property
    def is_of_past(self) -> bool:
        """Whether a value that was replaced may answer it."""
        time = timing.named_time(self.asked)
        return bool(time and not time.period) or self.wanted.operation == "before"

    @cached_property
    def probe(self) -> Probe:
        return Probe(self.text, Rarity(self.c))

    @cached_property
    def tellers(self) -> list[int]:
        told = sources.tellers(self.c)
        return [id_ for id_ in told if self.source_ids is None or id_ in self.source_ids]

    @cached_property
    def admitted(self) -> list[Gathered]:
        """What the gate admits. With nothing here and no fact, no reader runs."""
        if not word_index.size(self.c):
            return []
        probe = Probe(self.story, self.probe.rarity) if self.story else self.probe
        return gather.admitted(self.c, probe, self.source_ids)

    @cached_property
    def notes(self) -> list[Gathered]:
        return gather.by_score(one for one in self.admitted if one.section.is_note)

    @cached_property
    def sections(self) -> list[Gathered]:
        """The admitted parts of files, in the order of how well they answer."""
        found = [one for one in self.admitted if not one.section.is_note]
        if all(one.score.coverage < SOME_WORD and one.score.meaning < SAME_SENSE for one in found):
            return []
        return gather.ranked(self.story or self.text, found)


def read(scope: Scope, asked: str, recent: Recent) -> Inquiry | Refusal:
    if _LONG_CHAIN.search(asked):
        return Refusal("unsupported constraint", "It has over 8 possessives in a row.")
    c, story = scope.c, unpadded(asked, with_story=True)
    *before, last = _SENTENCE_END.split(story)
    has_story = len(words_of(" ".join(before))) >= _STORY_WORDS
    text, words, links = linking.read(c, unpadded(asked))
    if (
        has_story
        and len(words_of(text)) > len(words_of(last))
        and not pronouns.loose(*linking.read(c, last))
    ):
        text, words, links = linking.read(c, unpadded(last))
    if loose := pronouns.loose(text, words, links):
        if not has_story and (named := pronouns.resolved(text, words, loose, recent)):
            text, words, links = linking.read(c, named)
        elif (
            not has_story
            and not following.is_of_anyone(text)
            and sum(not word.among("function", "filler") for word in words) < _SELF_STANDING
        ):
            return Refusal("ambiguous", f'Nothing just said stands out as "{words[loose[0]].low}".')
        else:
            return Inquiry(**vars(scope), text=text, story=story * has_story, words=words, links=[])
    linked = {at for link in links for at in link.span}
    if (mended := spelling.mended(c, text, linked, predicates.registry(c))) != text:
        text, words, links = linking.read(c, mended)
    return Inquiry(**vars(scope), text=text, story=story * has_story, words=words, links=links)
