"""Bring the ways of saying one thing to one form, so that facts can meet and correct each other."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from hillock.english import lexicon, names
from hillock.english.lexicon import stems
from hillock.english.names import MEASURES
from hillock.english.text import words
from hillock.english.wording import PATIENT, is_past, parse
from hillock.extract.claims import Claim, Mention

_TIE = re.compile(r"(?:my|our|the) ([A-Z].*) (?:account|membership|subscription|contract|policy)")
_AMOUNT_OF = re.compile(r"an? (?P<noun>[a-z ]+) of (?P<amount>[$£€¥₹]?\d.*)")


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
    claim = _changed(_succeeded(_named(_measured(_left(_bare(claim))))))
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


def _left(claim: Claim) -> Claim:
    """To quit a job at Brimco, or to close a Brimco account, is to have done with Brimco."""
    verb = parse(claim.predicate).head[0]
    tie = _TIE.fullmatch(claim.object.name) if claim.object else None
    if tie and claim.object and verb in stems("ending", "closing") and parse(claim.predicate).past:
        return replace(
            claim,
            predicate="cancelled",
            object=Mention(tie[1], start=claim.object.start, end=claim.object.end),
        )
    job = claim.object and names.head(claim.object.name) in ("job", "post", "position", "role")
    employer = next((value for marker, value in claim.qualifiers if marker in ("at", "with")), None)
    if job and employer and verb in stems("ending"):
        return replace(claim, predicate="left", object=employer, qualifiers=())
    return claim


def _succeeded(claim: Claim) -> Claim:
    """ "Ada took over from Bo as treasurer" says who the treasurer now is."""
    role = next((value for marker, value in claim.qualifiers if marker == "as"), None)
    wording = parse(claim.predicate)
    if not role or wording.mood or wording.subject == PATIENT or not claim.subject.proper:
        return claim
    if wording.head[0] not in ("replac", "succeed") and "over" not in claim.predicate.split():
        return claim
    held = replace(claim, subject=role, predicate="is", object=claim.subject, qualifiers=())
    return equated(replace(held, cue="updates"), None, False)


def _measured(claim: Claim) -> Claim:
    """ "It has an area of 9 acres" gives its area."""
    value = claim.object
    found = (
        _AMOUNT_OF.fullmatch(value.name) if value and claim.predicate in ("has", "have") else None
    )
    if not (found and value):
        return claim
    amount = Mention(found["amount"], "amount", False, value.end - len(found["amount"]), value.end)
    return replace(claim, predicate=f"'s {found['noun']}", object=amount)


def _named(claim: Claim) -> Claim:
    """ "Our cat is called Pip" and "our cat's name is Pip" say who the cat is."""
    wording = parse(claim.predicate)
    called = (
        wording.subject == PATIENT and wording.object == "as" and wording.head[0] in stems("naming")
    )
    if claim.object and not claim.subject.proper and (called or claim.predicate == "'s name"):
        return equated(replace(claim, predicate="is"), None, False)
    return claim


def _changed(claim: Claim) -> Claim:
    """ "The rent was raised to £9" and "I switched my bank to Brimco" give a new value."""
    wording = parse(claim.predicate)
    if wording.head[0] not in stems("changing") or claim.object is None or wording.mood:
        return claim
    values = [(wording.object, claim.object), *claim.qualifiers]
    theme = claim.subject
    if wording.object == PATIENT and all(
        claim.object.start < v.start for m, v in values if m == "to"
    ):
        theme, values = claim.object, values[1:]
    target = next(((m, v) for m, v in values if m in ("to", "into", "until")), None)
    placed = wording.head[0] in ("move", "put") and (
        wording.object == PATIENT or wording.subject == PATIENT
    )
    if placed and target is None:
        target = next(
            (
                (m, v)
                for m, v in values
                if m in lexicon.words("locative") and v.kind not in MEASURES
            ),
            None,
        )
    planned = not any(map(is_past, set(claim.predicate.split()) - lexicon.words("be")))
    if planned and claim.predicate.split()[0] in lexicon.words("be"):
        return replace(claim, predicate=f"will be {claim.predicate.partition(' ')[2]}")
    if target is None or planned:
        return claim
    marker, value = target
    swapped = wording.head[0] in ("chang", "switch", "updat", "correct")
    if value.kind not in MEASURES and not (placed or swapped):
        return claim
    if theme.proper and value.kind not in MEASURES and (swapped or theme.kind == "person"):
        return claim
    since = tuple(
        ("since", v)
        for m, v in values
        if v is not value and v.kind == "date" and m in ("in", "on", "")
    )
    rest = tuple(
        (m, v)
        for m, v in values
        if v is not value and m in lexicon.words("locative") and v.kind != "date"
    )
    if value.kind == "date":
        predicate, rest = "is on", tuple((m, v) for m, v in values if m == "at" and v is not value)
    elif placed and value.kind != "amount":
        predicate = f"is {marker if marker in lexicon.words('locative') - {'into'} else 'in'}"
    else:
        predicate, rest = "is", since
    changed = replace(
        claim, subject=theme, predicate=predicate, object=value, qualifiers=rest, cue="updates"
    )
    return equated(changed, None, False) if predicate == "is" else changed
