"""Gather a thread: the few notes on one matter, oldest first."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from sqlite3 import Connection

from hillock.answer import gather
from hillock.answer.gate import Probe
from hillock.answer.gather import Gathered
from hillock.store import sections
from hillock.store.layout import Layout
from hillock.store.sections import Section

MAX_NOTES = 7

_BEST, _FOLLOWED = 4, 2  # notes taken for the question, and those of them whose like is sought
_BEHIND = 0.35  # a note that scores under this share of the best is about something else
_AS_GOOD = 0.7  # and from this share up it is on the same matter, so the newest must be read
_ALIKE = 0.4  # a note's scores against another and the question, together, from which it is read
_FRAGMENT_WORDS = 7
_COMPARED = 8
_MAX_SUCCESSORS = 3
_FURTHER = 3  # notes that only a second reading sees; twice as many if the first finds nothing
_SAME_SORT = 0.2  # what a number like the answer's adds to a later note's score
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")


def _notes_on(c: Connection, probe: Probe, source_ids: Collection[int]) -> list[Gathered]:
    return gather.by_score(gather.admitted(c, probe, source_ids)) if source_ids else []


def thread(
    c: Connection, probe: Probe, admitted: Sequence[Gathered], source_ids: Collection[int]
) -> list[Gathered]:
    """The best of the admitted notes, and whatever may have changed them since."""
    if not admitted:
        return []
    top = admitted[0].score.total
    best = [one.section for one in admitted[:_BEST] if one.score.total >= _BEHIND * top]
    newest = max(
        (one.section for one in admitted if one.score.total >= _AS_GOOD * top),
        key=lambda one: one.age,
    )
    keys = [best[0].key, newest.key, *successors(c, best[0]), *(one.key for one in best)]
    for section in (*best[:_FOLLOWED], newest):
        keys += [*successors(c, section), *_leaning(c, section)]
    for section in best[:_FOLLOWED]:
        keys += _alike(c, probe, section, source_ids, keys)
    return gather.oldest_first(gather.weighed(c, probe, [*dict.fromkeys(keys)][:MAX_NOTES]))


def further(
    c: Connection,
    probe: Probe,
    admitted: Sequence[Gathered],
    source_ids: Collection[int],
    read: Sequence[Gathered],
    answer: tuple[Gathered, str] | None,
) -> list[Gathered]:
    """The unread notes likeliest to have changed an answer, or else to hold one."""
    taken = {note.section.key for note in read}
    if answer is None:
        return [note for note in admitted if note.section.key not in taken][: 2 * _FURTHER]
    own, value = answer
    like = Probe(own.layout.searchable, probe.rarity)
    keys = [note.section.key for note in (*_notes_on(c, like, source_ids), *admitted)]
    linked = [*successors(c, own.section), *_leaning(c, own.section)]
    unread = dict.fromkeys(key for key in (*linked, *keys) if key not in taken)

    def promise(note: Gathered) -> float:
        text = note.layout.searchable
        alike = note.score.total + like.score(text, note.vector).total
        return alike + (note.section.key in linked) + _SAME_SORT * _has_like_number(value, text)

    found = gather.weighed(c, probe, unread)
    later = [
        note for note in found if note.section.age > own.section.age or not own.section.is_note
    ]
    return sorted(later, key=promise, reverse=True)[:_FURTHER]


def _has_like_number(value: str, text: str) -> bool:
    """Whether a text has a number of about the same size, as a new price or code would be."""
    ours, theirs = ([float(n.replace(",", "")) for n in _NUMBER.findall(t)] for t in (value, text))
    return any(a / 2 <= b <= 2 * a for a in ours[:1] for b in theirs)


def successors(c: Connection, section: Section) -> list[int]:
    """The notes that replace or may replace part of one, those that replace them, and so on."""
    keys: list[int] = []
    waiting = [section]
    while waiting and len(keys) < _MAX_SUCCESSORS:
        passages = waiting.pop().passages
        named = [change.successor for passage in passages for change in passage.changed]
        new = [key for key in dict.fromkeys(named) if key and key not in (section.key, *keys)]
        later = [one for one in sections.load(c, new) if one.is_note]
        keys += [one.key for one in later]
        waiting += later
    return keys


def leans(section: Section) -> bool:
    """Whether a note may need the one before it: it has a pronoun, or is only a few words."""
    first = section.passages[0]
    return bool(first.glosses) or len(first.text.split()) <= _FRAGMENT_WORDS


def _leaning(c: Connection, section: Section) -> Iterator[int]:
    """The next note if it leans on this one, and the one that this one's pronoun needs."""
    if not section.is_note:
        return
    after = sections.load(c, filter(None, [sections.neighbour(c, section.key, 1)]))
    yield from (one.key for one in after if leans(one))
    if section.passages[0].glosses and (before := sections.neighbour(c, section.key, -1)):
        yield before


def _alike(
    c: Connection, question: Probe, section: Section, source_ids: Collection[int], taken: list[int]
) -> list[int]:
    """The later note that is most like this one and the question together."""
    probe = Probe(Layout(section.passages).searchable, question.rarity)
    alike = {
        one.section.key: one.score.total for one in _notes_on(c, probe, source_ids)[:_COMPARED]
    }
    scores = {
        one.section.key: alike[one.section.key] + one.score.total
        for one in gather.weighed(c, question, alike.keys() - taken)
        if one.section.age > section.age
    }
    return [key for key in sorted(scores, key=scores.__getitem__)[-1:] if scores[key] >= _ALIKE]
