"""Decide whether two facts can both be true. `learn.precedence` says which one wins."""

from __future__ import annotations

import re
from collections.abc import Sequence
from sqlite3 import Connection
from typing import Literal, NamedTuple

from hillock.english import dates, lexicon, names
from hillock.english.registry import Registry
from hillock.english.sentence import is_plural
from hillock.english.text import terms, words
from hillock.english.wording import parse
from hillock.store import facts, predicates
from hillock.store.entities import Entity
from hillock.store.facts import Row
from hillock.store.sections import Section

Values = Literal["one", "few", "many"]

# "contradiction": one denies the other. "clash": two values where one fits. "doubt": two values
# where a cue such as "now" would have settled it. "": they can both be true.
Conflict = Literal["contradiction", "clash", "doubt", ""]

_RANGE = re.compile(r" (?:to|until|till|and) ")
_RECURRING = re.compile(r"days\b|^(?:every|each)\b|\b(?:morning|evening|night|summer|winter)", re.I)


def values(fact: Row, registry: Registry) -> Values:
    """How many values a fact's relation holds: by the user's word, the registry, or grammar."""
    predicate, wording = fact.predicate, parse(fact.predicate.name)
    if predicate.many is not None:
        return "many" if predicate.many else "one"
    if predicate.name.startswith("'s ") and is_plural(words(predicate.name)[-1]):
        return "one" if registry[predicate.relation].values == "one" else "many"
    if known := registry[predicate.relation].values:
        return known
    if predicate.name.startswith("'s "):
        return "one"
    if fact.object is None:
        return "many"
    if fact.object.kind in names.MEASURES:
        return "few" if wording.past else "one"  # a past event can have happened twice
    if predicate.name in ("is", "was") and fact.object.proper:
        return "one"
    return "many" if wording.head in (("be",), ("have",)) else "few"


def is_past_state(fact: Row, registry: Registry) -> bool:
    """Whether a fact tells how something changeable once was: "lived in", "the rent was"."""
    wording, relation = parse(fact.predicate.name), registry[fact.predicate.relation]
    if not wording.past or registry.is_event(relation.name, fact.predicate.name):
        return False
    return relation.changes and relation.kinds[1] != "date"


def conflict(new: Row, old: Row, cue: str, registry: Registry) -> Conflict:
    """How a new fact stands to an older one of a related relation about the same subject."""
    if "hedged" in (new.stance, old.stance):
        return ""
    same = _same_sides(new, old, registry)
    if new.predicate.relation != old.predicate.relation:  # its opposite, or what it ends
        together = {_id(side) for side in new.sides} == {_id(side) for side in old.sides}
        return "contradiction" if together and new.stance == old.stance == "affirmed" else ""
    if new.stance != old.stance:
        denial, claim = (new, old) if new.stance == "denied" else (old, new)
        about_it = denial.subject.id == claim.subject.id
        covered = same or (
            about_it and (denial.object is None or (cue == "ends" and _alike(new, old)))
        )
        return "contradiction" if covered and _conditions(denial) <= _conditions(claim) else ""
    if new.stance == "denied" or cue == "adds" or _scoped_apart(new, old, same):
        return ""
    cued = cue in ("corrects", "updates")
    if same:
        repeatable = parse(new.predicate.name).past and values(new, registry) != "one"
        return (
            "clash" if _details_differ(new, old) and (cue == "corrects" or not repeatable) else ""
        )
    count = values(new, registry)
    if not _same_measure(new, old, registry):
        return ""
    relation = registry[new.predicate.relation]
    if relation.values and not relation.symmetric and _id(new.sides[0]) != _id(old.sides[0]):
        return "doubt" if cued else ""  # one manager can have many staff
    if count == "one":
        return "clash" if cued or _comparable(new, old, registry) else "doubt"
    if count == "few" and cued:
        return "clash"
    return "doubt" if cued else ""


def _alike(denial: Row, claim: Row) -> bool:
    """Whether "the Tourer" is "a green Tourer", or "my Brimco membership" means Brimco."""
    if denial.object is None or claim.object is None:
        return False
    ours, theirs = (set(terms(names.key(side.name))) for side in (denial.object, claim.object))
    return bool(ours and theirs) and (ours <= theirs or (claim.object.proper and theirs <= ours))


def _id(entity: Entity | None) -> int:
    return entity.id if entity else 0


def _same_sides(a: Row, b: Row, registry: Registry) -> bool:
    ours, theirs = [_id(side) for side in a.sides], [_id(side) for side in b.sides]
    return ours == theirs or (registry[a.predicate.relation].symmetric and ours == theirs[::-1])


def is_repeat(new: Row, old: Row, registry: Registry) -> bool:
    """Whether a new fact says nothing that the old one does not."""
    ours, theirs = ({(m, e.id) for m, e in fact.qualifiers} for fact in (new, old))
    return (
        new.predicate.relation == old.predicate.relation
        and new.stance == old.stance
        and _same_sides(new, old, registry)
        and is_past_state(new, registry) == is_past_state(old, registry)
        and (ours == theirs or (ours < theirs and new.stance == "affirmed"))
    )


def _conditions(fact: Row) -> set[int]:
    """The qualifiers that limit a denial: "not after six" leaves the rest of the day alone."""
    return {entity.id for marker, entity in fact.qualifiers if marker not in ("since", "from")}


def _scoped_apart(a: Row, b: Row, same: bool) -> bool:
    """Whether the two are about different cases: "for adults" and "for children"."""
    measured = a.object is not None and a.object.kind in names.MEASURES

    def scopes(fact: Row) -> dict[str, int]:
        return {
            marker: entity.id
            for marker, entity in fact.qualifiers
            if (
                marker in ("for", "to", "from", "with", "during")
                and entity.kind not in names.MEASURES
            )
            or (not same and entity.kind == "date" and _RECURRING.search(entity.name))
            or (measured and marker in lexicon.words("locative") and entity.kind != "date")
        }

    ours, theirs = scopes(a), scopes(b)
    return any(theirs.get(marker, entity) != entity for marker, entity in ours.items())


def _details_differ(a: Row, b: Row) -> bool:
    def details(fact: Row) -> dict[str, int]:
        return {slot(marker, entity): entity.id for marker, entity in reversed(fact.qualifiers)}

    theirs = details(b)
    return any(theirs.get(key, entity) != entity for key, entity in details(a).items())


def slot(marker: str, entity: Entity) -> str:
    """What a value tells of its fact: the time, the day, the amount, the place, or its marker."""
    if entity.kind == "date" and marker not in ("since", "from", "until", "to"):
        return "time" if any(map(dates.CLOCK.fullmatch, _RANGE.split(entity.name))) else "date"
    if entity.kind == "amount":
        return "amount"
    return "place" if marker in lexicon.words("locative") else marker


def _same_measure(a: Row, b: Row, registry: Registry) -> bool:
    """Whether two values tell the same thing. 20 mg of one drug says nothing of another."""
    ours, theirs = a.object, b.object
    if ours is None or theirs is None:
        return False
    if ours.kind == theirs.kind == "date":
        return slot("", ours) == slot("", theirs)
    if registry[a.predicate.relation].values or parse(a.predicate.name).noun:
        return True
    if not {ours.kind, theirs.kind} & set(names.MEASURES):
        return True
    return ours.kind == theirs.kind and (
        _counted(ours) == _counted(theirs) or parse(a.predicate.name).head == ("be",)
    )


def _counted(amount: Entity) -> set[str]:
    """What an amount is an amount of, whatever the number and the unit."""
    skip = lexicon.stems("unit", "duration", "approximator", "number")
    return {term for term in terms(amount.name) if term not in skip and not term[0].isdigit()}


def _comparable(a: Row, b: Row, registry: Registry) -> bool:
    """False where one value may only narrow the other: "in Tarn", "in a flat", "on Mill Lane"."""
    relation = registry[a.predicate.relation]
    if relation.kinds[1] not in ("place", "group") or a.object is None or b.object is None:
        return True
    if relation.name == "location" and not a.subject.proper:
        return True  # a thing is in one place
    on = [parse(fact.predicate.name).object == "on" for fact in (a, b)]
    return a.object.proper == b.object.proper and on[0] == on[1]


def never_ends(fact: Row, registry: Registry) -> bool:
    """Whether a fact is of the past or of something fixed. If it is replaced, it was a mistake."""
    relation = registry[fact.predicate.relation]
    happened = not relation.values and parse(fact.predicate.name).past
    return (
        happened
        or is_past_state(fact, registry)
        or (relation.values == "one" and not relation.changes)
    )


class Said(NamedTuple):
    """A whole fact or claim, as far as is needed to tell what it is about."""

    subject: str
    is_named: bool
    predicate: str
    relation: str
    values: tuple[str, ...]
    is_change: bool

    @classmethod
    def of(cls, row: Row, cue: str, registry: Registry) -> Said:
        wording = row.predicate.name, row.predicate.relation
        is_change = cue in ("updates", "corrects", "ends") or registry.is_event(*wording[::-1])
        values = tuple(name for _, name in row.values)
        return cls(row.subject.name, bool(row.subject.proper), *wording, values, is_change)

    @property
    def key(self) -> tuple[str, str]:
        return names.key(self.subject), self.relation

    def words(self, *, of_values: bool = True) -> set[str]:
        found = terms(" ".join([self.subject, *(self.values if of_values else ())]))
        return set(found) - lexicon.stems("first_person")


def said_in(c: Connection, section: Section) -> list[Said]:
    """What a note or a section says, if facts give back every sentence of it; or else nothing."""
    stated, registry = (
        [facts.stated_in(c, one.id) for one in section.passages],
        predicates.registry(c),
    )
    return [Said.of(*pair, registry) for pairs in stated for pair in pairs] if all(stated) else []


def facts_decide(old: Sequence[Said], new: Sequence[Said], registry: Registry) -> bool:
    """Whether facts alone can say what one whole statement does to another. If not, it is read."""
    return bool(old and new) and not any(_may_bear(a, b, registry) for a in old for b in new)


def _may_bear(old: Said, new: Said, registry: Registry) -> bool:
    if old.key == new.key:  # "has a boiler" and "has a new boiler" may be one or two
        nouns = [
            {names.head(value) for value in one.values if value.islower()} for one in (old, new)
        ]
        wording = parse(new.predicate)  # and "is with Bo now" may or may not end "is with Ann"
        is_open = new.is_change and wording.head == ("be",) and new.predicate not in ("is", "was")
        return old.values[:1] != new.values[:1] and (is_open or not nouns[0].isdisjoint(nouns[1]))
    theirs = old.words() | (set(terms(old.predicate)) if parse(old.predicate).noun else set())
    if theirs.isdisjoint(new.words()):
        return False
    if not (old.is_named and new.is_named) and not old.words(of_values=False).isdisjoint(
        new.words(of_values=False)
    ):
        return True  # "quiz night is at the barn", "the quiz has switched to the inn"
    known = old.relation in registry.relations and new.relation in registry.relations
    if old.key[0] == new.key[0]:
        if old.predicate == new.predicate or not theirs.isdisjoint(
            new.words() - new.words(of_values=False)
        ):
            return not known or old.predicate == new.predicate  # "I closed my Norvik account"
        kinds = {registry[one.relation].kinds[1] for one in (old, new)}
        is_alike = kinds == {"place"} if known else _restates(old) or _restates(new)
        return new.is_change and is_alike  # "Pilates is at the hall", "… has moved to the studio"
    if parse(old.predicate).noun and new.words(of_values=False) == set(terms(old.predicate)):
        return _restates(new)  # "my dentist now uses Zorin" names no dentist
    return new.relation not in registry.relations and new.relation != old.relation


def _restates(said: Said) -> bool:
    """Whether its verb only says what something is, or has become."""
    head = parse(said.predicate).head
    return head == ("be",) or not lexicon.stems("changing", "ending").isdisjoint(head)
