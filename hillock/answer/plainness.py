"""Tell a plain statement, whose facts say all that it does, from a note that must be read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from hillock.answer.gate import content
from hillock.english.text import WORD, fold, terms
from hillock.store import facts, predicates, removal
from hillock.store.sections import Section

_CUE_WORDS = 2  # such as "no longer", which a fact keeps as its stance and not as words


class Said(NamedTuple):
    """A fact or a claim."""

    subject: str
    is_named: bool  # the subject is a name and not a description
    predicate: str
    relation: str
    values: tuple[str, ...]  # its object and qualifiers

    @classmethod
    def of(cls, row: facts.Row) -> Said:
        others = (row.object, *(entity for _, entity in row.qualifiers))
        values = tuple(entity.name for entity in others if entity)
        wording = row.predicate.name, row.predicate.relation
        return cls(row.subject.name, bool(row.subject.proper), *wording, values)


def is_plain(sentence: str, said: Sequence[Said]) -> bool:
    held = {t for one in said for t in terms(" ".join([one.subject, one.predicate, *one.values]))}
    left = [m for m in WORD.finditer(sentence) if not held.issuperset(content(m[0]))]
    cues = all(m[0].isalpha() and (fold(m[0]) == m[0] or not m.start()) for m in left)
    return len({one.subject for one in said}) == 1 and len(left) <= _CUE_WORDS and cues


def of_note(c: Connection, note: Section) -> list[Said]:
    """What a note says, if every sentence of it is plain; or else nothing."""
    found: list[Said] = []
    for passage in note.passages:
        rows = facts.rows(c, (support.fact_id for support in removal.supports(c, passage.id)))
        if not is_plain(passage.text, said := [*map(Said.of, rows)]):
            return []
        found += said
    return found


def facts_decide(c: Connection, old: Sequence[Said], new: Sequence[Said]) -> bool:
    """Whether facts alone can say what one plain statement does to another.

    They cannot when both are about one thing, as with "quiz night has switched to the inn". Nor
    when a verb that they do not know is said of the same matter: "Dorte took over as my tutor".
    """
    known = {*predicates.registry(c).relations, *(one.relation for one in old)}
    matter = _keys(name for one in old for name in (one.predicate, *one.values)) | _things(old)
    words = frozenset().union(*matter, *_keys(one.subject for one in old))
    weighed = {(one.subject.casefold(), one.relation) for one in old}
    unweighed = (one for one in new if (one.subject.casefold(), one.relation) not in weighed)
    strange = (one for one in new if one.relation not in known)
    within = (key for key in _named(new) if any(part < key for part in matter))
    return (
        bool(old and new)
        and not _is_another_of_a_sort(old, new)
        and not any(thing <= words for thing in _things(unweighed))
        and frozenset().union(*matter).isdisjoint(frozenset().union(*_named(strange)))
        and not any(within)
    )


def _is_another_of_a_sort(old: Sequence[Said], new: Sequence[Said]) -> bool:
    """Whether one subject gets two things with the same noun: "a boiler", "a new boiler"."""
    ours, theirs = (
        {(one.subject.casefold(), value) for one in said for value in one.values}
        for said in (old, new)
    )
    return not _nouns(ours).isdisjoint(_nouns(theirs - ours))


def _nouns(said: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    lasts = ((subject, value.rpartition(" ")[2]) for subject, value in said)
    return {(subject, last) for subject, last in lasts if last.islower()}


def _named(said: Iterable[Said]) -> set[frozenset[str]]:
    return _keys(name for one in said for name in (one.subject, *one.values))


def _things(said: Iterable[Said]) -> set[frozenset[str]]:
    return _keys(one.subject for one in said if not (one.is_named or one.subject.istitle()))


def _keys(names: Iterable[str]) -> set[frozenset[str]]:
    return {frozenset(content(name)) for name in names} - {frozenset()}
