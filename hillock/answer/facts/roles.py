"""Find a wording in a question, and read from word order what role each name has in it."""

from __future__ import annotations

from typing import NamedTuple

from hillock.answer.facts.frames import CORE, Frame, role_of
from hillock.answer.question import ANCHOR, Asked, Token
from hillock.english import lexicon
from hillock.english.names import noun_kind
from hillock.english.wording import AGENT, PATIENT, is_agent_noun, is_past


class Spot(NamedTuple):
    """Where a question holds a frame's wording."""

    frame: Frame
    words: tuple[int, ...]  # empty for a bare "is"
    nominal: bool = False  # asked as a noun: "the teacher of"
    unasked: int = 0  # words of the wording that the question leaves out


def spots(asked: Asked, frame: Frame) -> list[Spot]:
    head, words = frame.wording.head, asked.words
    if head == ("be",):
        return [] if asked.has(*lexicon.words("do", "have")) else [Spot(frame, ())]
    if head[-1][:3] not in asked.starts:
        return []
    places = [[at for at, word in enumerate(words) if _says(word, term, frame)] for term in head]
    if all(places):
        rest = tuple(found[0] for found in places[1:])
        return [Spot(frame, (at, *rest), _is_nominal(asked, at, frame)) for at in places[0][::-1]]
    missing = [term for term, found in zip(head, places, strict=True) if not found]
    privative = lexicon.stems("privative")
    if frame.own and frame.wording.noun and places[-1] and not privative.intersection(missing):
        # "Total budget" answers "budget", but "deputy chair" does not answer "chair".
        said = tuple(found[0] for found in places if found)
        return [Spot(frame, said, _is_nominal(asked, said[-1], frame), len(missing))]
    return []


def _says(word: Token, term: str, frame: Frame) -> bool:
    if word.stem == term:
        return True
    return not frame.wording.noun and word.low[:3] == term[:3] and is_agent_noun(word.low, term)


def _is_nominal(asked: Asked, at: int, frame: Frame) -> bool:
    word, following = asked.words[at], asked.words[at + 1 : at + 2]
    if frame.wording.agentive:
        return any(is_agent_noun(other.low, frame.wording.head[-1]) for other in asked.words)
    if frame.wording.noun or is_agent_noun(word.low, frame.wording.head[0], frame.wording.verb):
        return True
    before = asked.words[at - 1] if at else ANCHOR
    if is_past(word.low) or before.low == "that":
        return False
    kind_follows = any(noun_kind(after.low) in ("date", "place") for after in following)
    return kind_follows or before.low in ("'s", "my", "the", "of", "our")


def roles(asked: Asked, spot: Spot, span: range, held: set[str]) -> set[str]:
    """The roles that the words at `span` may have. `held` are the roles that the fact fills."""
    words, frame = asked.words, spot.frame
    before = _preposition(asked, span.start, spot)
    if not spot.words:
        return {before} if before and before != "of" else set(CORE)
    if spot.nominal:
        if _holds_the_role(asked, spot, span, before):
            return {AGENT}
        if span.start == max(spot.words) + 1:
            return set()  # "the actor Ada" only describes Ada
        verb_roles = {"to", before, frame.subject if PATIENT not in held else ""}
        return {PATIENT} if frame.wording.noun else {PATIENT, *verb_roles}
    if before:
        return {role_of(before)}
    verb = spot.words[0]
    if span.start > verb:
        return {PATIENT, "to"}
    ergative = words[verb].stem in lexicon.stems("ergative")
    if is_passive(asked, spot):
        return {PATIENT, "to", AGENT if ergative and PATIENT not in held else ""}
    headline = not asked.has(*lexicon.words("do")) and is_past(words[verb].low)  # "Ada born where"
    return {AGENT, PATIENT if AGENT not in held and (ergative or headline) else ""}


def is_settled_by_kind(asked: Asked, frame: Frame, side: str) -> bool:
    """Whether the question asks for what only the other side can be: "which films ... Ada"."""
    if side == "qualifier":
        return False
    nouns = frame.nouns("object" if side == "subject" else "subject") - frame.nouns(side)
    return frame.relation.kinds[0] != frame.relation.kinds[1] and any(
        asked.words[at].stem in nouns for at in (*asked.typed[:1], len(asked.words) - 1)
    )


def is_passive(asked: Asked, spot: Spot) -> bool:
    if not spot.words or spot.nominal or not is_past(asked.words[spot.words[0]].low):
        return False
    earlier = [word for word in asked.words[: spot.words[0]] if word.low not in ("that", "who")]
    relative = spot.words[0] > 1 and asked.words[spot.words[0] - 1].low in ("that", "who")
    return not relative and any(word.among("be") or word.stem == "get" for word in earlier)


def _holds_the_role(asked: Asked, spot: Spot, span: range, before: str) -> bool:
    """Whether a name is the manager, as opposed to the one who has a manager."""
    words, first, last = asked.words, min(spot.words), max(spot.words)
    if span.start > last:
        if before:
            return False
        owned = first > 0 and words[first - 1].low in ("whose", "'s")
        return owned or asked.form == "whether"
    between = words[span.stop : first]
    if any(word.among("have") for word in between) or [word.low for word in between[:1]] == ["'s"]:
        return False
    if words[span.start].low in ("my", "our"):
        return False
    stranded = last == len(words) - 2 and words[-1].among("preposition")
    stranded = stranded and not any(word.stem in lexicon.stems("support") for word in between)
    marks = lexicon.words("be", "determiner") | {"as", "'s", "my", "our", "whose"}
    return stranded or any(word.low in marks for word in between)


def _preposition(asked: Asked, at: int, spot: Spot) -> str:
    """The preposition that governs the phrase whose name is at `at`, if there is one."""
    for index in range(at - 1, max(-1, at - 6), -1):
        word = asked.words[index]
        if word.among("preposition") and index not in spot.words:
            return word.low
        if (
            index in spot.words
            or index in asked.typed
            or word is ANCHOR
            or word.low in ("i", "me", "we")
        ):
            break
        if not (index in asked.content or word.among("determiner", "filler") or word.low == "'s"):
            break
    return ""
