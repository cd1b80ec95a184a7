"""Turn a question's links into tests of rows: figures, comparisons, denials and alternatives."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

from hillock.answer.calculating.tables import roles
from hillock.answer.calculating.tables.links import (
    DATED,
    FIGURE,
    FILLED,
    NUMERIC,
    Links,
    Tie,
    Unplanned,
    aimed,
)
from hillock.english import amounts, columns, lexicon
from hillock.english.amounts import Amount
from hillock.store.grids import Column
from hillock.store.selection import Test

_SAID = {"<": "is under", "<=": "is at most", "=": "is", ">=": "is at least", ">": "is over"}
_BEFORE = {
    ">=": ("at least", "no less than", "no fewer than", "not less than", "between"),
    "<=": ("at most", "no more than", "not more than", "up to", "top"),
}
_AFTER = {
    ">=": ("or more", "or over", "or above", "or higher", "or better"),
    "<=": ("or less", "or fewer", "or under", "or below", "or lower"),
}
TURNED = str.maketrans("<>", "><")
_BY_NUMBER = ("top", "between", "and", "up", "more", "less", "over", "under")
_SECONDS = {"minutes": 60, "hours": 3600, "seconds": 1}
_ORDINALS = lexicon.ordered("ordinal")
_JOINTS = {"other": "than", "apart": "from", "out": "of"}  # without which these deny nothing
_REACH = 4  # words between a denial or a comparison and what it bears on


def read(links: Links) -> None:
    """Give every test its column, and use up the words that shape it."""
    for at, tie in enumerate(links.ties):  # "paid" is one of Paid in and Paid out
        if not tie.test and len(tie.columns) > 1 and tie.columns[0].holds == "money":
            links.ties[at] = replace(
                tie, columns=tuple(roles.money(links, tie.columns)) or tie.columns
            )
    for at in sorted(links.free):
        if at in links.free and (amount := _amount(links, at)):
            _figure(links, at, amount)
    links.ties = [_placed(links, tie) if tie.test else tie for tie in links.ties]
    for at in links.find("greater", "lesser", "same"):
        _than_another(links, at)
    for at in links.find("negation", "excepting"):
        _deny(links, at)
    for tie in roles.unbound(links):
        if tie.columns[0].holds == "flag" and links.inquiry.asked.form != "whether":
            _swap(links, tie, Test((), "is", (("yes",),)), "is yes")


def merged(links: Links) -> list[Tie]:
    """The tests, with those of one column that a list joins made into one."""
    found: list[Tie] = []
    for tie in links.tests:
        if found and _are_listed(links, found[-1], tie):
            links.free -= {at for at in range(found[-1].end, tie.start) if links.low(at) == "or"}
            found[-1] = either(found[-1], tie)
        else:
            found.append(tie)
    return found


def either(first: Tie, second: Tie) -> Tie:
    if not (first.test and second.test):
        raise Unplanned
    how = first.test.how if first.test.how == second.test.how else "has"
    if {first.test.how, second.test.how} not in ({how}, {"is", "has"}):
        raise Unplanned
    test = first.test._replace(how=how, values=first.test.values + second.test.values)
    said = f"{first.said} or {second.said.partition(' ')[2]}"
    return replace(first, end=second.end, test=test, said=said, others=())


def _are_listed(links: Links, first: Tie, second: Tie) -> bool:
    """Whether two values of one column have a comma, "and" or "or" between them."""
    start, end = links.words[first.end - 1].end, links.words[second.start].start
    kinds = {tie.test.how.replace("has", "is") for tie in (first, second) if tie.test}
    return (
        first.columns == second.columns
        and kinds in ({"is"}, {"="}, {"during"})
        and not (second.test and second.test.negated)
        and bool(re.search(r",|\b(?:and|or)\b", links.inquiry.text[start:end]))
    )


def _amount(links: Links, at: int) -> Amount | None:
    word = links.words[at]
    if word.low in _ORDINALS and links.holding("place"):
        beside = {one.stem for one in links.words[max(at - 1, 0) : at + 2]}
        if word.low != "first" or beside & lexicon.stems("standing"):
            return Amount(Decimal(_ORDINALS.index(word.low) + 1), "th")
    if (
        at + 1 == links.head
        and links.low(at - 1) in ("what", "which")
        and (word.among("number") or word.low.isdigit())
    ):
        links.free.remove(at)  # "which two ..."
    elif FIGURE.fullmatch(word.low):
        sign = re.search(r"(?:(?<!\w)[-−])?[£$€¥₹]?$", links.inquiry.text[: word.start])
        return columns.figure(f"{sign[0] if sign else ''}{links.text(at, at + 1)}")
    elif word.among("number") and word.low != "one":
        return next(iter(amounts.found_in(word.low)), None)
    return None


def _figure(links: Links, at: int, amount: Amount) -> None:
    end, unit = at + 1, amount.unit
    if end in links.free and links.low(end).isalpha():
        named = amounts.found_in(f"1 {links.low(end)}")[0]
        if named.is_measured or named.unit in {*_SECONDS, *(c.unit for c in links.columns)} - {""}:
            end, unit = end + 1, named.unit
    sign, start = _comparison(links, at, end, bool(unit))
    links.free -= set(range(start, end))
    found = _named_beside(links, start, end, sign, unit) or _with_unit(links, start, sign, unit)
    column, shown = found[0], str(amount) if amount.is_money else links.text(at, end)
    number = amount.number * (_SECONDS.get(unit, 1) if column.holds == "clock" else 1)
    if column.holds == "text" and sign == "=":
        test = Test((), "is", ((links.words[at].stem,),))
    elif column.holds == "text" or (
        Amount(number, unit).is_measured
        and column.holds != "clock"
        and column.unit not in ("", unit)
    ):
        raise Unplanned
    else:
        if column.holds == "place" and links.low(start) not in _BY_NUMBER:
            sign = sign.translate(TURNED)  # a higher place is a lower number
        test = Test((), sign, ((float(number),),))
    links.add(Tie(start, end, (column,), test, f"{_SAID[sign]} {shown}"))


def _comparison(links: Links, at: int, end: int, has_unit: bool) -> tuple[str, int]:
    """How a figure is compared, and where those words start."""
    for sign in _BEFORE:
        if (start := links.take(*_BEFORE[sign], ending=at)) is not None:
            return sign, start
        if links.take(*_AFTER[sign], starting=end) is not None:
            return sign, at
    before = links.low(at - 1)
    if before == "and" and any(
        links.low(t.start) == "between" and t.end == at - 1 for t in links.ties
    ):
        return "<=", at - 1
    if has_unit and before in ("before", "after"):
        return "<" if before == "before" else ">", at - 1
    reach = _REACH if before == "than" else 1
    if near := [n for n in links.find("greater", "lesser") if at - reach <= n < at]:
        return ">" if links.low(near[-1]) in lexicon.words("greater") else "<", near[-1]
    return "=", at


def _named_beside(links: Links, start: int, end: int, sign: str, unit: str) -> list[Column]:
    """The columns that the words around a figure give it, the likeliest first."""
    kinds = (
        ("money", "number")
        if Amount(Decimal(0), unit).is_money
        else ("place",)
        if unit == "th"
        else (*NUMERIC, "year")
    )
    named = [tie for tie in links.headers if len(tie.columns) == 1]
    beside = [tie for tie in roles.unbound(links) if tie.start == end and tie in named]
    beside += [tie for tie in named if start <= tie.end < end]
    found = [tie.columns[0] for tie in beside]
    found += [  # the rest of a list or a range
        tie.columns[0]
        for tie in links.tests
        if tie.test and tie.test.how in _SAID
        if tie.end == start or (tie.end + 1 == start and links.low(tie.end) in ("and", "or"))
    ]
    found = [one for one in found if one.holds in kinds]
    if links.take("number", "no", ending=start) is not None or "#" in links.inquiry.text:
        found += [
            c for c in links.columns if c.label.lower().strip(". ") in ("#", "no", "number", "id")
        ]
    if sign == "=":
        holding = links.held[links.words[start].stem]
        found += [
            t.columns[0] for t in beside if t.columns[0].number in holding and t.start != links.head
        ]
    near = [
        t for t in named if t.start != links.head and (sign != "=" or 0 <= start - t.end <= _REACH)
    ]
    further = [t.columns[0] for t in sorted(near, key=lambda tie: abs(tie.start - start))]
    further += [
        c
        for at in (start, start - 1, end)
        if at == start or at in links.free
        for c in links.kin(at)
    ]
    return found + [one for one in further if one.holds in kinds]


def _with_unit(links: Links, start: int, sign: str, unit: str) -> list[Column]:
    """The one column that a figure can be of, by its unit or because it stands there."""
    found = [one for one in links.holding(*NUMERIC) if unit and one.unit == unit]
    if Amount(Decimal(0), unit).is_money or (not unit and roles.flow(links)):
        found = roles.money(links)
    elif links.low(start) == "top":
        found = links.holding("place")
    elif not found and unit in _SECONDS:
        found = links.holding("clock")
    elif not found and sign == "=":
        found = [
            c for c in links.holding("text") if c.number in links.held[links.words[start].stem]
        ]
    if len(found) != 1:
        raise Unplanned
    return found


def _placed(links: Links, tie: Tie) -> Tie:
    """A value is in the column that is named beside it, and not in the answer's."""
    if len(tie.columns) == 1 and tie.columns[0].holds not in DATED:
        return aimed(tie, tie.columns)
    named = sorted(links.headers, key=lambda t: min(abs(t.end - tie.start), abs(t.start - tie.end)))
    if tie.test and tie.test.how == "during":
        return aimed(tie, [roles.day(links, [t for t in named if t.start != links.head] + named)])
    answering = [c for t in named if t.start == links.head for c in t.columns] or roles.naming(
        links
    )[:1] * (links.inquiry.asked.form == "who")
    rest = [c for c in tie.columns if c not in answering] or list(tie.columns)
    chosen: Sequence[Column] = [c for t in named for c in t.columns if c in rest][:1]
    return aimed(tie, chosen or [c for c in roles.naming(links)[:1] if c in rest] or rest)


def _than_another(links: Links, at: int) -> None:
    """Both "heavier than Ada" and "the same town as Ada" take their value from Ada's row."""
    is_same = links.low(at) == "same"
    joints = [
        n
        for n in range(at, at + _REACH + 1)
        if links.low(n) in (("as", "of") if is_same else ("than",))
    ]
    other = next((tie for tie in links.tests for n in joints if n < tie.start <= n + 2), None)
    if other is None or links.low(at - 1) in ("many", "much"):
        return
    named = [tie.columns[0] for tie in links.headers if tie.start == at + 1]
    column = named[0] if is_same and named else roles.measure(links, at)
    links.ties.remove(other)
    holding = links.held[links.words[other.start].stem]
    other = aimed(
        other, [c for c in roles.naming(links)[:1] if c.number in holding] or other.columns
    )
    cells = links.rows.where(other.test).cells(column.number, 2) if column and other.test else []
    if column is None or len(cells) != 1 or not (cells[0].key if is_same else cells[0].amount):
        raise Unplanned
    if is_same:
        sign, test = "=", Test((column.number,), "is", ((cells[0].key,),))
        links.add(denied(other))
    else:
        sign = ">" if links.words[at].among("greater") != (column.holds == "place") else "<"
        test = Test((column.number,), sign, ((float(cells[0].amount or 0),),))
    links.add(Tie(at, joints[0] + 1, (column,), test, f"{_SAID[sign]} {cells[0].text}"))


def _deny(links: Links, at: int) -> None:
    after = [tie for tie in links.ties if at < tie.start <= at + _REACH]
    tie = next((one for one in after if one.test or one not in roles.bound(links)), None)
    if (joint := _JOINTS.get(links.low(at))) and links.take(joint, starting=at + 1) is None:
        return
    if tie is None:
        return
    links.free -= {at, at - 1} if links.low(at) == "t" else {at}
    if tie.test:
        links.ties[links.ties.index(tie)] = denied(tie)
    elif tie.columns[0].holds == "flag":
        _swap(links, tie, Test((), "is", (("yes",),), True), "is not yes")
    elif tie.columns[0].holds == "number":
        _swap(links, tie, Test((), "=", ((0,),)), "is 0")
    else:
        _swap(links, tie, FILLED._replace(negated=True), "is empty")


def denied(tie: Tie) -> Tie:
    verb, _, rest = tie.said.partition(" ")
    said = f"is not {rest}" if verb == "is" else f"does not have {rest}"
    return replace(tie, test=tie.test and tie.test._replace(negated=True), said=said, others=())


def _swap(links: Links, tie: Tie, test: Test, said: str) -> None:
    if len(tie.columns) > 1:
        raise Unplanned
    links.ties[links.ties.index(tie)] = aimed(replace(tie, test=test, said=said), tie.columns)


def sides(links: Links) -> list[Tie]:
    """The two tests of one column that a question sets against each other, or none."""
    return next(([a, b] for a, b in combinations(links.tests, 2) if a.columns == b.columns), [])
