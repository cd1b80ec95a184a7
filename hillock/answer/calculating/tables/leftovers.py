"""Hold a plan to its question: every word that narrows it must have been used."""

from __future__ import annotations

from hillock.answer.calculating.tables import roles
from hillock.answer.calculating.tables.links import (
    DATED,
    FILLED,
    NUMERIC,
    Links,
    Tie,
    Unplanned,
    aimed,
)
from hillock.answer.calculating.tables.query import Query
from hillock.english import lexicon
from hillock.english.wording import is_past

_NEVER_IDLE = ("negation", "joined_negation", "relative", "greater", "lesser")
_COMPARING = ("highest", "lowest", "greater", "lesser")


def account(links: Links, query: Query) -> None:
    for tie in roles.unbound(links):
        if query.columns.isdisjoint(tie.columns) and tie.columns[0] not in roles.naming(links)[:1]:
            _header(links, query, tie)
    for at in sorted(links.free):
        if not _is_idle(links, query, at):
            if not (_is_like(links, query, at) or _only_relates(links, query, at)):
                raise Unplanned
            query.guesses += 1
    titled = (at for at in links.free if links.words[at].stem in links.titled)
    is_titled = links.title or not all(links.among(at, "function") for at in titled)
    if query.operation == "list" and not (query.tests or (is_titled and links.has("list", "all"))):
        raise Unplanned
    is_valued = any(tie.columns[0].holds not in DATED for tie in query.tests)
    if not (is_titled or is_valued or links.headers or (query.flow and query.measure)):
        raise Unplanned  # nothing but a day ties it to this table
    is_record = links.holding(*DATED, *NUMERIC) or is_titled or links.headers
    if query.operation == "count" and (not is_record or links.inquiry.asked.mood == "can"):
        raise Unplanned  # a manual's table has words too, and a limit is no count of rows


def _header(links: Links, query: Query, tie: Tie) -> None:
    """A column that is only named must have a value, as in "members with an email"."""
    if tie.columns[0].holds == "place" and (query.step or query.operation in ("first", "last")):
        return
    if not tie.is_exact and all(_is_idle(links, query, at) for at in range(tie.start, tie.end)):
        return
    has = {word.stem for word in links.words[max(tie.start - 3, 0) : tie.start]} & {"have", "with"}
    is_counted = (query.operation == "count" or query.by) and not links.means(
        tie.start, "competing"
    )
    if len(tie.columns) > 1 or not (has or is_counted):
        raise Unplanned
    query.filters.append(aimed(Tie(tie.start, tie.end, (), FILLED, "is given"), tie.columns))


def _is_like(links: Links, query: Query, at: int) -> bool:
    """Whether a word stands for a column that the plan reads, or for the rows that it counts."""
    kin = set(links.kin(at))
    if at == links.head and query.operation == "count":
        return bool(
            kin or (links.title and not query.filters and links.has(*lexicon.words("listing")))
        )
    return not kin.isdisjoint(query.columns)


def _only_relates(links: Links, query: Query, at: int) -> bool:
    """Whether a verb only leads to a value, as "shipped" does to TX. "Returned" may not."""
    rest = range(at + 1, len(links.words))
    after = next((n for n in rest if not links.among(n, "function", "lead_in")), -1)
    leads = any(t.start <= after < t.end and t.columns[0].holds not in DATED for t in query.tests)
    if links.means(at, "relating"):
        return leads
    # A table that is named by its title is allowed one verb of any kind.
    if not links.title or query.guesses or at == links.head or links.words[at].capital:
        return False
    if links.among(at, "function", *_NEVER_IDLE) or links.among(at - 1, "determiner"):
        return False
    low = links.low(at)
    is_verb = is_past(low) or (low.endswith("s") and at - 1 == links.head)
    is_verb |= links.low(at - 1) == "to" or links.has("did", "does")
    return is_verb and (leads or bool(query.measure and links.among(after, *_COMPARING)))


def _is_idle(links: Links, query: Query, at: int) -> bool:
    word = links.words[at]
    if word.low in ("or", "per") or word.low in lexicon.words(*_NEVER_IDLE):
        return False
    if word.low in ("up", "out"):
        return at - 1 not in links.free or bool(query.flow and word.low == "out")
    if word.stem in links.titled or links.means(at, "light", "listing", "entry"):
        return True
    if word.among("function", "first_person", "filler", "lead_in", "adding"):
        return True
    if links.means(at, "outgoing", "incoming", "priced") and roles.money(links):
        return True
    if links.means(at, "dating"):
        return any(one.holds in DATED for one in query.columns)
    if links.means(at, "unit_of"):
        return any(tie.end == at and tie.columns[0].holds == "number" for tie in links.ties)
    return bool(links.title) and links.means(at, "counted", "competing")
