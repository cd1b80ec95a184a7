"""The ways in which a question may word a stored predicate."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from hillock.english import lexicon
from hillock.english.registry import Registry, Relation
from hillock.english.text import terms
from hillock.english.wording import AGENT, PATIENT, Wording, parse
from hillock.store.predicates import Predicate

_LOOSE = ("in", "at", "on")


@dataclass(frozen=True, slots=True)
class Frame:
    """One wording of a predicate, with the roles that it gives the fact's subject and object."""

    wording: Wording
    subject: str
    object: str
    relation: Relation
    inverted: bool  # the fact's subject is the relation's value
    own: bool = False  # the wording that the fact was stated in
    loose: bool = False  # a wording that only asks, or that of a broader relation
    needs: str = ""  # the word list that the object's noun must be in

    def nouns(self, side: str) -> frozenset[str]:
        """What the fact's "subject" or "object" may be called."""
        return self.relation.nouns[(side == "object") != self.inverted]


@lru_cache(maxsize=4096)
def frames(predicate: Predicate, registry: Registry) -> tuple[Frame, ...]:
    wording, relation = parse(predicate.name), registry[predicate.relation]
    inverted = bool(predicate.inverted)
    own = Frame(wording, wording.subject, wording.object, relation, inverted, own=True)
    found = [own, *_paraphrases(own, relation, inverted, False)]
    if wording.classifier and relation.name == "location":  # "is in the county of": its county
        attribute = parse(f"'s {wording.classifier}")
        found.append(Frame(attribute, PATIENT, AGENT, relation, inverted, loose=True))
    if predicate.name in ("is", "am"):  # "is a nurse" gives a job, and "is a vegan" does not
        trade = registry["occupation"]
        found += [
            replace(f, needs="occupation")
            for f in _paraphrases(own, trade, False, True)
            if f.wording.head != ("be",)
        ]
    if relation.implies:
        broader = registry[relation.implies.removeprefix("~")]
        found += _paraphrases(own, broader, inverted != relation.implies.startswith("~"), True)
    if relation.symmetric:
        found += [replace(f, subject=f.object, object=f.subject) for f in found]
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=4096)
def head_words(predicate: Predicate, registry: Registry) -> tuple[str, ...]:
    """Every stem that any wording of a predicate has."""
    return tuple({term: 0 for frame in frames(predicate, registry) for term in frame.wording.head})


def _paraphrases(own: Frame, relation: Relation, inverted: bool, loose: bool) -> list[Frame]:
    found = []
    exact = lexicon.words("locative") - set(_LOOSE)  # "under" is not "behind"
    for phrasings, weak in ((relation.says, loose), (relation.asks, True)):
        for wording, backward in phrasings:
            roles = [wording.subject, wording.object]
            if wording.object in exact and relation.name == "location":
                continue
            if own.object in exact and wording.object in _LOOSE:
                roles[1] = own.object
            subject, value = roles[::-1] if backward != inverted else roles
            found.append(Frame(wording, subject, value, relation, inverted, loose=weak))
    return found


def role_of(marker: str) -> str:
    """The role that a preposition gives to what follows it."""
    return AGENT if marker == "by" else marker


def same_role(asked: str, held: str) -> bool:
    return asked == held or {asked, held} <= set(_LOOSE) or {asked, held} == {"to", "into"}


@lru_cache(maxsize=4096)
def spoken(predicate: str) -> frozenset[str]:
    """The stems of a predicate's own words."""
    return frozenset(terms(predicate))


CORE = (AGENT, PATIENT)
