"""Turn GLiREL's scores into claims. GLiREL knows nothing of denial, doubt or tense."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from hillock.english import names
from hillock.english.registry import Relation
from hillock.english.wording import parse
from hillock.extract.claims import Claim, Mention, Sentence
from hillock.extract.neural import router
from hillock.extract.neural.scoring import Scored


def label(relation: Relation) -> str:
    """A relation as GLiREL is asked for it: a noun for the value, such as "birth date"."""
    return relation.name.replace("_", " ")


def claims(
    sentence: Sentence,
    mentions: Sequence[Mention],
    relations: Sequence[Relation],
    scored: Sequence[Scored],
) -> tuple[Claim, ...]:
    """The best claim that fits for each pair. `sentence` comes with the parser's claims."""
    labelled = {label(relation): relation for relation in relations}
    best: dict[frozenset[str], Claim] = {}
    for found in scored:
        subject, value, relation = mentions[found.head], mentions[found.tail], labelled[found.label]
        pair = frozenset(names.key(mention.name) for mention in (subject, value))
        if len(pair) < 2 or pair in best or not router.allows(relation, subject, value):
            continue
        if claim := _claim(sentence, subject, relation, value):
            # It words a fact as the registry does, so its own score is all that can vouch for one.
            is_whole = subject.proper and claim.stance != "hedged"
            best[pair] = replace(
                claim, confidence=found.score, extractor="glirel", is_whole=is_whole
            )
    return tuple(sorted(best.values(), key=lambda claim: (claim.start, claim.end)))


def _claim(
    sentence: Sentence, subject: Mention, relation: Relation, value: Mention
) -> Claim | None:
    if relation.symmetric and value.start < subject.start:
        subject, value = value, subject
    first, last = sorted((subject, value), key=lambda mention: mention.start)
    clause = _clause(sentence, first, last)
    wording = router.wordings(relation.name)[0]
    if wording.startswith("~"):
        subject, value = value, subject
    predicate = wording.removeprefix("~")
    written = (sentence.text[side.start : side.end] for side in (subject, value))
    words = (next(written), predicate, next(written))
    claim = Claim(subject, predicate, value, start=first.start, end=last.end, words=words)
    if clause:
        if relation.name in router.registry().ended_by(clause.predicate):
            return None  # "Ada left Tarn" is close to "lives in", and means the opposite
        claim = _as_in_clause(claim, clause, relation)
    if claim.stance != "affirmed" or claim.cue == "former":
        return claim
    doubts = {why for start, end, why in sentence.doubts if start < last.end and last.start < end}
    if not clause and not doubts:  # with no clause to go by, any doubt in the sentence counts
        doubts = {why for _, _, why in sentence.doubts}
    if doubts == {"former"}:
        return replace(claim, cue="former")
    return (
        replace(claim, stance="denied" if doubts == {"denied"} else "hedged") if doubts else claim
    )


def _clause(sentence: Sentence, first: Mention, last: Mention) -> Claim | None:
    """The parser's claim that holds both mentions."""
    return next((c for c in sentence.claims if _holds(c, first) and _holds(c, last)), None)


def _holds(claim: Claim, mention: Mention) -> bool:
    sides = (claim.subject, claim.object, *(value for _, value in claim.qualifiers))
    return any(side and _overlap(side, mention) for side in sides)


def _overlap(one: Mention, other: Mention) -> bool:
    return one.start < other.end and other.start < one.end


def _as_in_clause(claim: Claim, clause: Claim, relation: Relation) -> Claim:
    """The claim with the stance, cue, tense and dates that the parser found in its clause."""
    wording = parse(clause.predicate)
    event = router.registry().is_event(relation.name, clause.predicate)
    over = relation.changes and wording.past and not event
    dates = tuple(
        (marker, value)
        for marker, value in clause.qualifiers
        if value.kind == "date" and not _holds(claim, value)
    )
    return replace(
        claim,
        qualifiers=dates,
        stance="hedged" if wording.mood and clause.stance == "affirmed" else clause.stance,
        cue=clause.cue or ("updates" if event else "former" if over else ""),
        start=min(claim.start, clause.start),
        end=max(claim.end, clause.end),
    )
