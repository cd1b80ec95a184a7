"""Tell a plain statement, whose facts say all that it does, from a note that must be read.

Between two plain statements, the facts decide what replaces what, and no reader is asked.
"""

from __future__ import annotations

from collections.abc import Container, Iterable
from sqlite3 import Connection
from typing import NamedTuple

from hillock.english.text import WORD, fold, terms
from hillock.store import facts, predicates, removal
from hillock.store.sections import Section

_CUE_WORDS = 2  # such as "no longer", which a fact keeps as its stance and not as words


class Said(NamedTuple):
    """A fact or a claim."""

    text: str
    predicate: str
    relation: str
    is_named: bool  # its subject is a name, so that no other words can stand for it


def is_plain(sentence: str, said: Iterable[Said], relations: Container[str]) -> bool:
    known = [s for s in said if s.is_named and (s.relation in relations or s.predicate[:2] == "'s")]
    held = {term for one in known for term in terms(one.text)}
    left = [m for m in WORD.finditer(sentence) if not held.issuperset(terms(fold(m[0])))]
    return (
        bool(known)
        and len(left) <= _CUE_WORDS
        and all(m[0].isalpha() and (m[0].islower() or not m.start()) for m in left)
    )


def is_plain_note(c: Connection, note: Section, also: Iterable[str] = ()) -> bool:
    """`also` names relations to take as known, beside those of the registry."""
    relations = {*predicates.registry(c).relations, *also}
    for passage in note.passages:
        rows = facts.rows(c, (support.fact_id for support in removal.supports(c, passage.id)))
        said = (
            Said(r.text, r.predicate.name, r.predicate.relation, r.subject.proper) for r in rows
        )
        if not is_plain(passage.text, said, relations):
            return False
    return True
