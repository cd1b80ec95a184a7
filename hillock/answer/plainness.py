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
    strange = (one for one in new if one.relation not in known and one.predicate[:2] != "'s")
    return (
        bool(old and new)
        and _nouns(old).isdisjoint(_nouns(new))
        and not any(thing <= words for thing in _things(unweighed))
        and matter.isdisjoint(_keys(name for one in strange for name in (one.subject, *one.values)))
    )


def _nouns(said: Iterable[Said]) -> set[tuple[str, str]]:
    """Each subject with the sort of thing said of it: "a new boiler" may be in place of the old."""
    lasts = ((one.subject, value.rpartition(" ")[2]) for one in said for value in one.values)
    return {(subject.casefold(), last) for subject, last in lasts if last.islower()}


def _things(said: Iterable[Said]) -> set[frozenset[str]]:
    return _keys(one.subject for one in said if not (one.is_named or one.subject.istitle()))


def _keys(names: Iterable[str]) -> set[frozenset[str]]:
    return {frozenset(content(name)) for name in names} - {frozenset()}
