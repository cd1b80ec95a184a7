"""Aim a forget at every note, sentence, heading and name that holds some words."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hillock.english.text import WORD, fold, sought, stem, words
from hillock.operations.forget import copies
from hillock.operations.forget.aiming import Aim, parts
from hillock.operations.forget.redaction import Span, Statement, glossed
from hillock.store import facts, notes, passages, removal, replacements
from hillock.store.passages import Text


class Keywords:
    """Each of the words, in any inflection and any order."""

    def __init__(self, typed: str) -> None:
        self.typed, self.stems = typed, sought(typed)

    def all_in(self, text: str) -> bool:
        return self.stems <= {*map(stem, words(text))} if self.stems else self.typed in text

    def any_in(self, text: str) -> bool:
        return not self.stems.isdisjoint(map(stem, words(text)))

    def spans(self, text: str) -> list[Span]:
        """Nothing, unless the text has them all."""
        found = WORD.finditer(text) if self.all_in(text) else ()
        return [word.span() for word in found if stem(fold(word[0])) in self.stems]


def aim_at(aim: Aim, typed: str) -> None:
    c, wanted = aim.c, Keywords(typed)
    found = {p.id: p for p in passages.every(c) if wanted.all_in(glossed(p.text, p.glosses))}
    told: dict[int, Text] = {}
    for note in notes.between(c):
        if note.holds(typed):
            told |= {one.id: one for one in _lines(note, wanted, found.keys() & _ids(note))}
    waiting = list(told.values())
    while waiting:
        new = [one for one in _linked(aim, waiting.pop(), wanted) if one.id not in told]
        told |= {one.id: one for one in new}
        waiting += new
    for passage in (found | told).values():
        _sentence(aim, passage, wanted, passage.id in found)
    aim.headings.append((wanted.spans, None))
    gone = (one for one in told.values() if one.id in aim.whole)
    copies.follow(aim, aim.plan.fact_ids & removal.facts_in(c, told), gone)


def _linked(aim: Aim, passage: Text, wanted: Keywords) -> Iterator[Text]:
    """The notes with a later or an earlier value for what the words name: "sorry, hunter23"."""
    c = aim.c
    for verdict in replacements.of(c, [passage.id]).values():
        value = passage.text[verdict.start : verdict.end]
        if verdict.is_likely and verdict.new_id and not wanted.any_in(value):
            yield from passages.texts(c, [verdict.new_id])
    values = [passage.text[slice(*support.value)] for support in removal.supports(c, passage.id)]
    if re.search(r"\d", wanted.typed) or any(map(wanted.any_in, values)):
        return  # the words are this note's value, and not the name of the matter
    for verdict in replacements.by(c, [passage.id]).values():
        if verdict.is_likely:
            earlier = (one for note in notes.holding(c, [verdict.old_id]) for one in note.sentences)
            yield from (
                one for one in earlier if one.id == verdict.old_id and wanted.any_in(one.text)
            )


def _corrects(aim: Aim, passage: Text, wanted: Keywords) -> bool:
    """Whether the words are only the value that it takes back: "it is 9911, not 4821"."""
    return any(
        verdict.is_likely and wanted.all_in(old.text[verdict.start : verdict.end])
        for verdict in replacements.by(aim.c, [passage.id]).values()
        for old in passages.texts(aim.c, [verdict.old_id])
    )


def _ids(note: notes.Stored) -> set[int]:
    return {one.id for one in note.sentences}


def _lines(note: notes.Stored, wanted: Keywords, holding: set[int]) -> list[Text]:
    """A note's sentences with the words, and the rest of their lines, where the value may be."""
    holding = holding or {one.id for one in note.sentences if wanted.any_in(one.text)}
    lines: list[list[Text]] = []
    for gap, sentence in zip(note.gaps, note.sentences, strict=True):
        if not lines or ("\n" in gap and not lines[-1][-1].text.endswith(":")):
            lines.append([])
        lines[-1].append(sentence)
    return [one for line in lines if any(one.id in holding for one in line) for one in line]


def _sentence(aim: Aim, passage: Text, wanted: Keywords, has_all: bool) -> None:
    """A sentence stays for the sake of any fact that has none of the words."""
    stated = facts.load(aim.c, removal.facts_in(aim.c, [passage.id]), aim.now)
    if not stated and not (has_all and _corrects(aim, passage, wanted)):
        aim.whole.add(passage.id)
        return
    said = {fact.id: " ; ".join(parts(fact)) for fact in stated}
    gone = {id_ for id_, text in said.items() if wanted.all_in(text)}
    gone = gone or {id_ for id_, text in said.items() if wanted.any_in(text)}
    aim.plan.fact_ids |= gone
    if gone and has_all:
        aim.echoes[passage.id] = Statement((0, 0), (0, 0), wanted.stems)
    elif spans := wanted.spans(passage.text):
        aim.blanks[passage.id] += spans
