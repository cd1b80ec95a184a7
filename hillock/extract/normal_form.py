"""Bring the ways of saying one thing to one form, so that facts can meet and correct each other."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from hillock.english import lexicon, names
from hillock.english.lexicon import stems
from hillock.english.names import MEASURES
from hillock.english.text import words
from hillock.english.wording import parse
from hillock.extract.claims import Claim, Mention

_PLACED = ("is on", "is at", "is in")


def equated(claim: Claim, role: Mention | None, adjective: bool, pronoun: bool = False) -> Claim:
    """Restate "A is B" as an attribute where one side is something's: "Ada's vet is Ren".

    `role` is the whole of B where it is a definite description.
    """
    subject, value = claim.subject, claim.object
    assert value is not None
    was = claim.predicate.split()[0] in ("was", "were")
    if parse(claim.predicate).mood:
        return claim
    if (
        role
        and (subject.proper or pronoun)
        and not (role.proper and subject.name.startswith("the "))
    ):
        claim = replace(claim, subject=role, object=subject, qualifiers=_outside(claim, role))
        subject, value = role, subject
    elif not value.proper and value.name.startswith(("a ", "an ")) and subject.proper:
        return _member(claim, value)
    if subject.owner is None:
        return claim
    attribute = set(words(subject.attribute))
    typed = not value.proper and value.name.startswith(("a ", "an "))
    if (
        adjective and value.kind not in MEASURES and not attribute & lexicon.words("attribute")
    ) or typed:
        return claim
    cue = "adds" if was and not claim.cue else claim.cue  # a former holder replaces no one
    return replace(claim, subject=subject.owner, predicate=f"'s {subject.attribute}", cue=cue)


def wordings(claim: Claim) -> Iterator[Claim]:
    """A claim, and its forms with or without a preposition: "Ada's birthday is (on) 3 May"."""
    yield claim
    subject = claim.subject
    if subject.owner and claim.predicate in _PLACED:
        yield replace(claim, subject=subject.owner, predicate=f"'s {subject.attribute}")
    elif claim.predicate.startswith("'s "):
        owner = "my " if subject.name == names.USER else f"{subject.name}'s "
        whole = Mention(owner + claim.predicate.removeprefix("'s "), proper=False)
        yield from (replace(claim, subject=whole, predicate=one) for one in _PLACED)


def _outside(claim: Claim, role: Mention) -> tuple[tuple[str, Mention], ...]:
    return tuple(q for q in claim.qualifiers if not role.start <= q[1].start < role.end)


def _member(claim: Claim, value: Mention) -> Claim:
    """ "Ada is a citizen of Norland" relates Ada to Norland."""
    found = re.fullmatch(r"(an? [a-z ]+ of) ((?:the )?[^a-z ].*)", value.name)
    if not found:
        return claim
    whole = Mention(
        found[2], names.kind_of(found[2], True), True, value.end - len(found[2]), value.end
    )
    return replace(claim, predicate=f"{claim.predicate} {found[1]}", object=whole)


def normalised(claim: Claim) -> Iterator[Claim]:
    claim = _bare(claim)
    role = next((m for marker, m in claim.qualifiers if marker == "as"), None)
    if role and parse(claim.predicate).head == ("work",):
        # A job and an employer change apart from each other.
        claim = replace(claim, qualifiers=tuple(q for q in claim.qualifiers if q[1] is not role))
        verb = claim.predicate.rpartition(" ")[0]
        yield replace(
            claim,
            predicate=f"{verb} as",
            object=role,
            qualifiers=(),
            words=(*claim.words[:1], f"{verb} as", role.name),
        )
    yield claim


def _bare(claim: Claim) -> Claim:
    """Drop the verbs whose sense the stance and cue already carry: "used to", "stopped"."""
    parts = claim.predicate.split()
    if claim.predicate.startswith("'s "):
        return claim
    if claim.cue == "former" and parts[:2] == ["used", "to"]:
        parts = parts[2:]
    elif claim.cue == "ends":
        at = next(
            (i for i, word in enumerate(parts) if parse(word).head[0] in stems("ceasing")), -1
        )
        parts = parts[at + 1 :] or parts
    return replace(claim, predicate=" ".join(parts))
