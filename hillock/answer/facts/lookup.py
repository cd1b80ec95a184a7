"""Try the stored facts on a question: one hop, then peers, then two hops."""

from __future__ import annotations

from dataclasses import dataclass, field

from hillock.answer import linking, question
from hillock.answer.facts import chains, profile
from hillock.answer.facts.judging import Fit
from hillock.answer.facts.matching import Matcher
from hillock.answer.inquiry import Inquiry
from hillock.answer.linking import Naming
from hillock.answer.question import Token
from hillock.english import periods
from hillock.english.names import USER, USER_KEY
from hillock.store import entities, facts

_MAX_WORDS = 40  # no fact accounts for more, and the tries grow with the square of the length
_MAX_LINKS = 6  # names tried as the one that a question is about


@dataclass
class Lookup:
    sure: list[Fit] = field(default_factory=list)
    unsure: list[Fit] = field(default_factory=list)  # the reader must agree with these
    ambiguous: Naming | None = None

    @property
    def matches(self) -> list[Fit]:
        return self.sure or self.unsure

    def take(self, matches: list[Fit], link: Naming) -> bool:
        """Keep what one way of reading the question gave. True if that settles it."""
        sure = [match for match in matches if match.sure]
        self.unsure = self.unsure or matches
        if sure and _is_ambiguous(sure, link):
            self.ambiguous = link
            return True
        # One sure member vouches for the rest of a list, which would be wrong without them.
        self.sure = _preferred(matches if len(sure) * 2 >= len(matches) else sure) if sure else []
        return bool(sure)


def look_up(inquiry: Inquiry, matcher: Matcher) -> Lookup:
    """Try the facts in one hop, then in two, and last by what their relations mean."""
    words, links = inquiry.words, inquiry.links
    found = _one_hop(matcher, words, links)
    if (
        not found.sure
        and links
        and (dated := periods.resolved(inquiry.text, inquiry.today)) != inquiry.text
    ):
        found = _one_hop(matcher, *linking.read(matcher.c, dated)[1:])
    if not (found.sure or found.ambiguous):
        _two_hops(matcher, words, links, found)
    if not (found.matches or found.ambiguous):
        found.unsure = _by_synonym(matcher, words, links)
    return found


def _one_hop(matcher: Matcher, words: tuple[Token, ...], links: list[Naming]) -> Lookup:
    found = Lookup()
    if len(words) > _MAX_WORDS:
        return found
    for link in _hub_second(matcher, words, links[:_MAX_LINKS]):
        wanted = profile.wanted(words, link)
        matches = matcher.matches(words, link, links)
        if (wanted and not any(match.sure for match in matches)) or (
            wanted == "identity" and link.entities[0].kind == "person"
        ):
            matches = _profile(matcher, link, wanted) or matches
        if found.take(matches, link):
            return found
    # "How much is the rent?" may mean "my rent".
    if owner := entities.spelt(matcher.c, USER_KEY):
        for at in (at for at, word in enumerate(words) if word.low == "the"):
            mine = (*words[:at], question.plain("my"), *words[at + 1 :])
            link = Naming(at, at + 1, tuple(owner))
            matches = matcher.matches(mine, link, links)
            if found.take([m for m in matches if m.fact.predicate.name.startswith("'s ")], link):
                break
    return found


def _two_hops(
    matcher: Matcher, words: tuple[Token, ...], links: list[Naming], found: Lookup
) -> None:
    for link in links[:_MAX_LINKS] if len(words) <= _MAX_WORDS else ():
        if found.take(chains.peers(matcher, words, link), link):
            return
        for middle in chains.middles(matcher, words, link, links):
            if found.take(chains.onward(matcher, words, middle, links), link):
                return


def _by_synonym(matcher: Matcher, words: tuple[Token, ...], links: list[Naming]) -> list[Fit]:
    """The facts whose relation is only similar to the one asked for.

    A wording that the registry knows has been matched exactly, so any other relation is wrong.
    """
    stems = {word.stem for word in words if not word.capital} - {"be", "have"}
    if matcher.registry.worded_by(stems):
        return []
    matcher.propose = True
    try:
        return _one_hop(matcher, words, links[:3]).unsure
    finally:
        matcher.propose = False


def _hub_second(matcher: Matcher, words: tuple[Token, ...], links: list[Naming]) -> list[Naming]:
    """A fact that joins two names can be found from either, so start from the one with few."""
    if len(links) < 2 or not links[1].whole:
        return links
    if words[links[1].end - 1].capital or question.read(words).form == "whether":
        hubs = (any(facts.is_hub(matcher.c, e.id) for e in link.entities) for link in links)
        if next(hubs) and not next(hubs):
            return [links[1], links[0], *links[2:]]
    return links


def _profile(matcher: Matcher, link: Naming, wanted: str) -> list[Fit]:
    matches = [match for entity in link.entities for match in profile.matches(matcher, entity)]
    if wanted == "all":
        return matches
    identity = [match for match in matches if profile.identifies(match.fact, match.anchor)]
    # A document has better things to say of what X is than whatever facts came from it.
    return identity or [match for match in matches if match.supports[0].kind != "file"]


def _is_ambiguous(matches: list[Fit], link: Naming) -> bool:
    if len(link.entities) == 1:
        return False
    if sum(entity.proper and entity.kind in ("person", "") for entity in link.entities) > 1:
        return True
    anchors = {(match.earlier or (match,))[0].anchor for match in matches}
    return len(anchors) > 1 and len({match.value for match in matches}) > 1


def _preferred(matches: list[Fit]) -> list[Fit]:
    """What the user says of themself outranks the "I" of a document."""
    if matches[0].anchor.name == USER:
        return [match for match in matches if match.supports[0].kind == "user"] or matches
    return matches
