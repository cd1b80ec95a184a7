"""Which of a table's columns the answer is read from."""

from __future__ import annotations

from hillock.answer.calculating.tables import roles
from hillock.answer.calculating.tables.links import DATED, Links, Unplanned
from hillock.answer.calculating.tables.query import Query
from hillock.store.grids import Column

_BEFORE_HEAD = ("lead_in", "highest", "lowest", "earliest", "latest", "number", "adding", "filler")
_OF_HEAD = ("name", "names", "which", "many", "amount")


def head(links: Links, start: int) -> int:
    """The word after `start` that says what the answer is or what is counted, or -1."""
    for at in range(start + 1, len(links.words)):
        low, after = links.low(at), links.low(at + 1)
        if any(tie.start == at for tie in links.headers):
            if (low, after) != ("name", "of"):
                return at
        elif at not in links.free:
            is_last = any(tie.end == at + 1 for tie in links.tests)
            if is_last and links.among(at + 1, "function") and after != "'s":
                break
        elif low.isdigit() or links.among(at, *_BEFORE_HEAD):
            continue
        elif not links.among(at, "function", "preposition", "first_person", "negation"):
            return at
        elif low != "of" or links.low(at - 1) not in _OF_HEAD:
            break
    return -1


def at_head(links: Links) -> list[Column]:
    return [one for tie in links.headers if tie.start == links.head for one in tie.columns]


def answering(links: Links, query: Query) -> list[Column]:
    form, measure, named = links.inquiry.asked.form, query.measure, at_head(links)
    loose = [tie for tie in roles.unbound(links) if measure not in tie.columns]
    mentioned = [one for tie in loose for one in tie.columns]
    if form == "when":
        named = [measure if measure and measure.holds in DATED else roles.day(links, loose)]
    elif form == "where":
        places = [
            one for one in (*mentioned, *links.holding("text")) if roles.says(one, "whereabouts")
        ]
        named = (places or roles.naming(links) * bool(query.flow))[:1]
    elif form == "who":
        named = _people(links, query, mentioned)[:1]
    elif form in ("much", "many"):
        is_number = measure and measure.holds not in DATED
        named = list(filter(None, [measure if is_number else roles.measure(links)]))
    elif not named:
        named = (
            _by_noun(links, query, mentioned)
            if links.head in links.free
            else mentioned[-1:] or _unsaid(links, query)
        )
    if len(named) != 1:
        raise Unplanned
    also = (tie.columns[0] for tie in loose if links.low(tie.start - 1) == "and")
    return list(dict.fromkeys((*named, *also)))


def _people(links: Links, query: Query, mentioned: list[Column]) -> list[Column]:
    is_role = links.low(links.head - 1) in ("the", "s", "'s")  # "who is the treasurer?"
    named = [one for one in at_head(links) if is_role or one not in query.columns]
    doers = (one for at in sorted(links.free) for one in links.kin(at))
    found = [
        *(one for one in named if one.capitals > 0.5),
        *(one for one in mentioned if roles.says(one, "somebody", "party_to")),
        *(one for one in doers if one.words[-1].endswith(("er", "or", "ers"))),
        *filter(None, [roles.person(links)]),
    ]
    return [one for one in found if one.holds == "text"]


def _by_noun(links: Links, query: Query, mentioned: list[Column]) -> list[Column]:
    """The question's noun is in no header: it is like one, or is what the rows are."""
    at, measure, picks_rows = links.head, query.measure, links.has("which")
    if links.among(at, "priced") and not (picks_rows or links.low(at).endswith("s")):
        return [measure] if measure and measure.holds == "money" else roles.money(links)
    if kin := links.kin(at):
        return kin[:1] if links.among(at, "whereabouts") else kin
    if links.means(at, "dating"):
        return [roles.day(links, [])]
    is_titled = links.words[at].stem in links.titled
    if is_titled and mentioned and not picks_rows:
        return mentioned[:1]
    if links.title and links.means(at, "counted") and not links.means(at, "somebody", "party_to"):
        return [one for one in roles.naming(links)[:1] if one.words in (["name"], ["title"])]
    return roles.naming(links)[:1] * (is_titled or links.means(at, "entry", "priced"))


def _unsaid(links: Links, query: Query) -> list[Column]:
    """With no noun, "the most I spent" is an amount, and "the latest LTS" is a row."""
    if query.measure and query.flow and links.has("most", "least") and not links.has("which"):
        return [query.measure]
    picks_rows = query.operation != "list" or query.flow or query.step or links.has("which")
    return roles.naming(links)[:1] if picks_rows else []
