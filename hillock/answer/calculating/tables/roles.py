"""Which column a question means where it names none: the money, the day, the name, the place."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from hillock.answer.calculating.tables.links import DATED, NUMERIC, Links, Tie, Unplanned
from hillock.english import lexicon
from hillock.english.text import stem
from hillock.store.grids import Column

_MOSTLY = 0.8
_NAME_WORDS = 8
_NEAR = 3  # words
_INWARD = re.compile(
    r"\b(?:(?:pa(?:id|ys?)|c[ao]mes?|went) (?:in|me|us)|paid by"
    r"|(?:w(?:as|ere) (?:i|we)|g[eo]t) paid(?! to)"
    r"|much (?:\w+ ){1,2}(?:i|we) ma[dk]e)\b"
)
_OUTWARD = re.compile(r"\b(?:went|go|gone|goes) out\b")


def says(column: Column, *lists: str) -> bool:
    """Whether a header has a word of some lists."""
    return not lexicon.stems(*lists).isdisjoint(map(stem, column.words))


def bound(links: Links) -> list[Tie]:
    """The headers that only say where a value is: "plan" in "the evening plan"."""
    tested = {column for tie in links.ties if tie.test for column in tie.columns}
    return [tie for tie in links.ties if not tie.test and not tested.isdisjoint(tie.columns)]


def unbound(links: Links) -> list[Tie]:
    return [tie for tie in links.ties if not tie.test and tie not in bound(links)]


def naming(links: Links) -> list[Column]:
    """The columns that may say what a row is, the likeliest first."""
    texts = [one for one in links.holding("text") if one.length <= _NAME_WORDS and one.variety]
    first = [one for one in links.columns[:1] if one.variety == 1 and one.holds == "number"]
    named = [one for one in texts if "name" in one.words and one.variety >= _MOSTLY]
    return [*named, *(one for one in texts if one.variety >= _MOSTLY), *first, *texts]


def person(links: Links) -> Column | None:
    """A column of people, or else the one that names the rows, unless it is of something else."""
    people = [one for one in links.holding("text") if says(one, "somebody", "occupation")]
    first = naming(links)[:1]
    is_named = first and (
        first[0] in people
        or set(first[0].words) - {"full", "first", "last"} == {"name"}
        or (not people and first[0].label.endswith(("er", "or", "ist")) and first[0].length > 1.5)
    )
    teams = [one for one in links.holding("text") if says(one, "party_to")]
    return next(
        iter(first if is_named else (people if len(people) == 1 else []) or teams[:1]), None
    )


def day(links: Links, named: Sequence[Tie], of_anything: bool = False) -> Column:
    """The one that is named, or else the rows' own. The day of joining is no day of paying."""
    dated = links.holding(*DATED)
    found = [one for tie in named for one in tie.columns if one in dated]
    found += [
        one
        for at in sorted(links.free)
        for one in links.kin(at)
        if one in dated and not says(one, "dating")
    ]
    found += [one for one in dated if says(one, "dating") or not one.words]
    if not (found := found or dated * of_anything):
        raise Unplanned
    return found[0]


def flow(links: Links) -> str:
    """Which way the question's money goes: "outgoing", "incoming", or neither."""
    valued = {at for tie in links.ties if tie.test for at in range(tie.start, tie.end)}
    asked = [
        word for at, word in enumerate(links.words) if at not in valued and at not in links.title
    ]
    text, stems = " ".join(word.low for word in asked), {word.stem for word in asked}
    if _INWARD.search(text) or not stems.isdisjoint(lexicon.stems("incoming")):
        return "incoming"
    return "outgoing" * bool(_OUTWARD.search(text) or stems & lexicon.stems("outgoing"))


def side_of(column: Column) -> str:
    """Which way a column's money goes, if its header says."""
    if "in" in column.words or says(column, "incoming"):
        return "incoming"
    return "outgoing" * ("out" in column.words or says(column, "debited"))


def money(links: Links, among: Iterable[Column] = ()) -> list[Column]:
    """The columns that a question of money may mean. A balance or a tax is meant only by name."""
    way, found = (
        flow(links),
        list(among) or [one for one in links.holding("money") if not says(one, "levy")],
    )
    found = [one for one in found if not way or side_of(one) in (way, "")]
    plain = [one for one in found if side_of(one) or "total" in one.words] or [
        one for one in found if "amount" in one.words
    ]
    return plain or found


def measure(links: Links, at: int = -1, named_only: bool = False) -> Column | None:
    """The numbers that are to be added or compared. `at` is the word that asks for that."""
    after = [tie for tie in bound(links) if at >= 0 and tie.start == at + 1]
    named = [tie for tie in (*unbound(links), *after) if tie.columns[0].holds in NUMERIC]
    named.sort(key=lambda tie: (links.among(tie.start, "adding"), not 0 < tie.start - at <= _NEAR))
    if named:
        if len(named[0].columns) != 1:
            raise Unplanned
        return named[0].columns[0]
    if named_only:
        return None
    for word in (at, *sorted(links.free)):
        found = [one for one in links.kin(word) if one.holds in NUMERIC and one.holds != "money"]
        if len(found) == 1 and not links.words[word].among("adding"):
            return found[0]
    is_priced = flow(links) or any(word.among("priced") for word in links.words)
    if (is_priced or links.inquiry.asked.form == "much") and len(found := money(links)) == 1:
        return found[0]
    return None


def is_takings(links: Links) -> bool:
    """Whether a table is of money that others pay: sales, and not a statement."""
    own = links.titled | {stem(word) for column in links.columns for word in column.words}
    return not own.isdisjoint(lexicon.stems("takings"))


def can_add(column: Column, for_mean: bool = False) -> bool:
    """Places, times and balances do not add up to anything."""
    return column.holds in ("number", "money") and (for_mean or not says(column, "running"))


def is_dated(links: Links) -> bool:
    """Whether each row is of something that happened on a day."""
    return any(says(one, "dating") for one in links.holding("day"))
