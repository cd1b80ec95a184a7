"""Turn a question's links into tests of rows: figures, comparisons, denials and alternatives."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from hillock.answer.calculating.tables import roles
from hillock.answer.calculating.tables.links import DATED, FIGURE, NUMERIC, Links, Tie, Unplanned, aimed
from hillock.english import amounts, columns, lexicon
from hillock.english.amounts import Amount
from hillock.store.grids import Column
from hillock.store.selection import Test

_SAID = {"<": "is under", "<=": "is at most", "=": "is", ">=": "is at least", ">": "is over"}
_BEFORE = {
    ">=": ("at least", "no less than", "no fewer than", "not less than", "between"),
    "<=": ("at most", "no more than", "not more than", "up to", "top"),
}
_AFTER = {">=": ("or more", "or over", "or above", "or higher", "or better"), "<=": ("or less", "or fewer", "or under", "or below", "or lower")}
_TURNED = str.maketrans("<>", "><")
_SECONDS = {"minutes": 60, "hours": 3600, "seconds": 1}
_ORDINALS = ("", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_JOINTS = {"other": "than", "apart": "from", "out": "of"}  # without which these deny nothing
_REACH = 4  # words between a denial or a comparison and what it bears on


def read(links: Links, head: int | None) -> None:
    """Give every test its column, and use up the words that shape it. `head` names the answer."""
    for at, tie in enumerate(links.ties):  # "paid" is one of Paid in and Paid out
        if not tie.test and len(tie.columns) > 1 and tie.columns[0].holds == "money":
            links.ties[at] = replace(tie, columns=tuple(roles.money(links, tie.columns)) or tie.columns)
    for at in sorted(links.free):
        if at in links.free and (amount := _amount(links, at, head)):
            _figure(links, at, amount, head)
    links.ties = [_placed(links, tie, head) if tie.test else tie for tie in links.ties]
    _than_another(links)
    for at in links.find("negation", "excepting"):
        _deny(links, at)
    for tie in roles.unbound(links):
        if tie.columns[0].holds == "flag" and links.inquiry.asked.form != "whether":
            _swap(links, tie, Test((), "is", (("yes",),)), "is yes")


def merged(links: Links) -> list[Tie]:
    """The tests, with those of one column that a list joins made into one."""
    found: list[Tie] = []
    for tie in (one for one in links.ties if one.test):
        last = found[-1] if found else None
        if last and last.test and tie.test and are_listed(links, last, tie):
            links.take("or", ending=tie.start)
            links.take("or", starting=last.end)
            if tie.test.how not in ("is", "has", "=", "during") or tie.test.negated > last.test.negated:
                found.append(tie)
                continue
            how = tie.test.how if tie.test.how == last.test.how else "has"
            test = last.test._replace(how=how, values=last.test.values + tie.test.values)
            said = f"{last.said} or {tie.said.partition(' ')[2]}"
            found[-1] = replace(last, end=tie.end, test=test, said=said, others=())
        else:
            found.append(tie)
    return found


def are_listed(links: Links, first: Tie, second: Tie) -> bool:
    """Whether two tests are of one column, with a comma, "and" or "or" between them."""
    between = links.inquiry.text[links.words[first.end - 1].end : links.words[second.start].start]
    kinds = {tie.test.how.replace("has", "is") for tie in (first, second) if tie.test}
    return first.columns == second.columns and len(kinds) == 1 and bool(re.search(r",|\b(?:and|or)\b", between))


def _amount(links: Links, at: int, head: int | None) -> Amount | None:
    word = links.words[at]
    if word.low in _ORDINALS and links.holding("place"):
        beside = [tie.columns[0].holds for tie in links.ties if not tie.test and (tie.start == at + 1 or tie.end == at)]
        if word.low != "first" or "place" in beside or any(links.words[n].stem in lexicon.stems("standing") for n in (at - 1, at + 1) if n in links.free):
            return columns.figure(f"{_ORDINALS.index(word.low)}th")
    if head is not None and at == head - 1 and links.low(at - 1) in ("what", "which"):
        links.free.remove(at)  # "which two ..."
    elif FIGURE.fullmatch(word.low):
        sign = re.search(r"(?:(?<!\w)[-−])?[£$€¥₹]?$", links.inquiry.text[: word.start])
        return columns.figure(f"{sign[0] if sign else ''}{links.text(at, at + 1)}")
    elif word.among("number") and word.low != "one":
        return next(iter(amounts.found_in(word.low)), None)
    return None


def _figure(links: Links, at: int, amount: Amount, head: int | None) -> None:
    end, unit = at + 1, amount.unit
    if end in links.free and links.low(end).isalpha():
        named = amounts.found_in(f"1 {links.low(end)}")[0]
        if named.is_measured or named.unit == "seconds" or (named.unit and any(named.unit == c.unit for c in links.columns)):
            end, unit = end + 1, named.unit
    sign, start, hint = _comparison(links, at, end, bool(unit))
    column = _measured(links, start, end, unit, hint, head, sign, amount)
    if column.holds == "text":
        if sign != "=":
            raise Unplanned
        links.add(Tie(at, end, (column,), Test((), "is", ((links.words[at].stem,),)), f"is {links.text(at, end)}"))
        return
    number = amount.number * (_SECONDS.get(unit, 1) if column.holds == "clock" else 1)
    if Amount(number, unit).is_measured and column.holds != "clock" and column.unit not in ("", unit):
        raise Unplanned
    if column.holds == "place" and links.low(start) not in ("top", "between", "and", "up") and links.low(start) not in ("more", "less", "over", "under"):
        sign = sign.translate(_TURNED)  # a higher place is a lower number
    shown = links.text(at, end) if unit != amount.unit or not amount.is_money else str(amount)
    links.add(Tie(start, end, (column,), Test((), sign, ((float(number),),)), f"{_SAID[sign]} {shown}"))


def _comparison(links: Links, at: int, end: int, has_unit: bool) -> tuple[str, int, int | None]:
    """How a figure is compared, where those words start, and any that hints at the column."""
    for sign in _BEFORE:
        if (start := links.take(*_BEFORE[sign], ending=at)) is not None:
            return sign, start, None
        if links.take(*_AFTER[sign], starting=end) is not None:
            return sign, at, None
    if links.low(at - 1) == "and" and any(links.low(tie.start) == "between" and tie.end == at - 1 for tie in links.ties):
        return "<=", at - 1, None
    if has_unit and links.low(at - 1) in ("before", "after"):
        return "<" if links.low(at - 1) == "before" else ">", at - 1, None
    reach = _REACH if links.take("than", ending=at) is not None else 1
    if near := [n for n in links.find("greater", "lesser") if at - reach <= n < at]:
        links.free.remove(near[-1])
        return ">" if links.words[near[-1]].low in lexicon.words("greater") else "<", near[-1], near[-1]
    if reach > 1:
        raise Unplanned
    return "=", at, None


def _measured(
    links: Links, start: int, end: int, unit: str, hint: int | None, head: int | None, sign: str, amount: Amount
) -> Column:
    """The column that a figure is of: the one that is named beside it, or that has its unit."""
    is_money = Amount(amount.number, unit).is_money
    kinds = ("money", "number") if is_money else ("place", "text") if unit == "th" else (*NUMERIC, "year")
    named = [tie for tie in links.ties if not tie.test and len(tie.columns) == 1]
    beside = [tie for tie in named if tie.start == end and tie not in roles.bound(links)]
    beside += [tie for tie in named if start <= tie.start < end or tie.end == start]
    fitting = [t.columns[0] for t in beside if t.columns[0].holds in kinds]
    if (earlier := [t for t in links.ties if t.test and t.end in (start, start - 1)]) and earlier[0].columns[0].holds in kinds and (links.low(start) == "and" or links.low(start - 1) in ("and", "or") or earlier[0].end == start):
        fitting += earlier[0].columns[:1] * (earlier[0].test is not None and earlier[0].test.how in _SAID)
    if links.take("number", "no", ending=start) is not None or "#" in links.inquiry.text:
        fitting += [c for c in links.columns if c.label.lower().strip(". ") in ("#", "no", "number", "id")]
    if sign == "=":
        holding = links.held[links.words[start].stem]
        fitting += [t.columns[0] for t in beside if t.columns[0].number in holding and t.start != head]
    near = sorted((t for t in named if t.columns[0].holds in kinds and t.start != head), key=lambda t: abs(t.start - start))
    fitting += [t.columns[0] for t in near if t.columns[0].holds != "text" and (sign != "=" or start - _REACH <= t.end <= start)]
    fitting += [c for n in (hint, start - 1, end) if n in links.free | {hint} and n is not None for c in links.kin(n) if c.holds in kinds]
    own = [c for c in links.holding(*NUMERIC) if (unit and c.unit == unit) or (c.holds == "clock" and unit in _SECONDS) or (c.holds == "place" and links.low(start) == "top")]
    if is_money or (not unit and roles.flow(links)):
        own = roles.money(links)
    elif sign == "=" and not own:
        own = [c for c in links.columns if c.number in links.held[links.words[start].stem] and c.holds == "text"]
    if not fitting and len(own) != 1:
        raise Unplanned
    return (fitting or own)[0]


def _placed(links: Links, tie: Tie, head: int | None) -> Tie:
    """Of the columns that hold a value, it is in the one named beside it, and not in the answer's."""
    if len(tie.columns) == 1 and tie.columns[0].holds not in DATED:
        return aimed(tie, tie.columns)
    named = sorted((t for t in links.ties if not t.test), key=lambda t: min(abs(t.end - tie.start), abs(t.start - tie.end)))
    if tie.test and tie.test.how == "during":
        return aimed(tie, [roles.day(links, [t for t in named if t.start != head] + named)])
    answering = [c for t in named if t.start == head for c in t.columns] or roles.naming(links)[:1] * (links.inquiry.asked.form == "who")
    rest = [c for c in tie.columns if c not in answering] or list(tie.columns)
    chosen: Sequence[Column] = [c for t in named for c in t.columns if c in rest][:1]
    return aimed(tie, chosen or [c for c in roles.naming(links)[:1] if c in rest] or rest)


def _than_another(links: Links) -> None:
    """ "Heavier than Ada" and "the same town as Ada" take their value from Ada's row."""
    words = [at for at in links.find("greater", "lesser") if links.low(at - 1) not in ("many", "much")]
    for at in [*words, *(n for n in links.free if links.low(n) == "same")]:
        joint = next((n for n in sorted(links.free) if at < n <= at + _REACH and links.low(n) in ("than", "as", "of")), None)
        other = next((t for t in links.ties if t.test and joint is not None and joint < t.start <= joint + 2), None)
        if joint is None or other is None or other.test is None or (links.low(joint) == "than") == (links.low(at) == "same"):
            continue
        named = [t.columns[0] for t in links.ties if not t.test and t.start == at + 1]
        column = named[0] if links.low(at) == "same" and named else roles.measure(links, at)
        other = aimed(other, [c for c in roles.naming(links)[:1] if links.held[links.words[other.start].stem] >= {c.number}] or other.columns)
        cells = links.rows.where(other.test).cells(column.number, 2) if column and other.test else []
        if column is None or len(cells) != 1 or not cells[0].key:
            raise Unplanned
        links.free -= {at, joint}
        links.ties = [t for t in links.ties if t.start != other.start]
        if links.low(at) == "same":
            links.add(aimed(Tie(at, at + 1, (), Test((), "is", ((cells[0].key,),)), f"is {cells[0].text}"), [column]))
            links.add(denied(other))
        else:
            sign = ">" if links.words[at].among("greater") != (column.holds == "place") else "<"
            test = Test((), sign, ((float(cells[0].amount or "nan"),),))
            links.add(aimed(Tie(at, other.end, (), test, f"{_SAID[sign]} {cells[0].text}"), [column]))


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
        _swap(links, tie, Test((), "filled", (("",),), True), "is empty")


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
    tests = [tie for tie in links.ties if tie.test]
    return next(([a, b] for a, b in pairwise(tests) if a.columns == b.columns), None) or next(
        ([a, b] for a in tests for b in tests if a.start < b.start and a.columns == b.columns), []
    )
