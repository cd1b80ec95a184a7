"""Propose an answer that is worked out from the parts of notes that count."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from hillock.answer import checks
from hillock.answer.calculating import balance, calculator
from hillock.answer.calculating.calculator import OF_TWO, Item, Result, Side, Unworkable
from hillock.answer.calculating.picking import Picked
from hillock.answer.calculating.tally import Tally
from hillock.answer.confidence import Proposal
from hillock.answer.inquiry import Inquiry
from hillock.answer.reading.pointing import SURE, bounded
from hillock.english import amounts, periods
from hillock.english.text import stem
from hillock.evidence import Evidence
from hillock.models.prompt import about_one_side
from hillock.results import Working
from hillock.store.layout import Layout

_SHOWN = 3  # of the doubtful parts
_TRIED = 12  # of the least sure parts, the other way
_MAY_CORRECT = 0.5


def propose(inquiry: Inquiry) -> Proposal | None:
    """None if nothing at all counts, or if what does is for the reader of values."""
    tally, operation = Tally(inquiry), inquiry.wanted.operation
    try:
        sides = _sides(inquiry, tally)
        if _is_left_to_the_reader(inquiry, sides[0].items, tally):
            return None
        if operation == "sum" and _asks_how_often(inquiry, sides[0].items):
            return propose(inquiry.wanting("count", inquiry.wanted.chance))
        veto = None
        if any(_has_its_own_count(inquiry, one) for one in tally.picked):
            raise Unworkable("The notes give numbers of their own, which may or may not add up.")
        if operation == "balance":
            result = balance.owed(inquiry, tally.picked, sides[0].items)
        else:
            result = calculator.calculate(operation, sides, inquiry.asked, inquiry.today)
    except Unworkable as fault:
        if all(one.part.kind in ("state", "") for one in tally.picked):
            return None
        if operation == "list" and not inquiry.time_words:
            return None
        result, veto = Result(("nothing",), "", []), str(fault)
    read = " ".join(Layout(one.section.passages).searchable for one in tally.picked)
    days = " ".join(inquiry.text[start:end] for start, end in inquiry.wanted.periods)
    veto = veto or checks.other_name(inquiry, "", f"{read} {days}")
    evidence = _evidence(inquiry, tally, result)
    signals = _signals(inquiry, tally) | ({} if veto else _steadiness(inquiry, tally))
    return Proposal("computed", evidence, signals, veto, 20)


def _sides(inquiry: Inquiry, tally: Tally) -> list[Side]:
    """The one or two things that a question is about, none of them empty."""
    wanted, text = inquiry.wanted, inquiry.text
    undated = about_one_side(text, wanted.periods, None)
    sides = []
    for span in (wanted.sides[:2] if wanted.operation in OF_TWO else ()) or [None]:
        own = [text[a:b] for a, b in wanted.periods if span and a < span[1] and span[0] < b]
        phrase = own[0] if own else inquiry.time_words
        period = inquiry.days(phrase) if own else inquiry.period
        name = text[slice(*span)].removeprefix("in ") if span else ""
        if period or not phrase:
            others = [one for one in wanted.sides[:2] if span and one != span]
            matter = about_one_side(text, (*wanted.periods, *others), None)
            asked = about_one_side(text, wanted.periods, span)
            sides.append(tally.side(name, asked, matter, period))
        if phrase and not (period and tally.picked):  # other days' notes must not answer instead
            tally.side("", undated, undated, None)
        if phrase and not period:
            raise Unworkable(f'I cannot tell which days "{phrase}" means.')
        if not sides[-1].items:
            raise Unworkable(f"Nothing of the kind is noted{periods.during(period)}.")
    is_a_wait = wanted.operation == "interval" and not inquiry.asked.has("first", "last")
    return _apart(sides, tally.picked) if is_a_wait else sides


def _is_left_to_the_reader(inquiry: Inquiry, items: Sequence[Item], tally: Tally) -> bool:
    """One thing that happened is a value like any other, and things that stand are not counted."""
    operation = inquiry.wanted.operation
    if any(one.part.kind in ("state", "") for one in tally.picked):
        return operation != "sum" or len(items) < 2
    if operation != "list":
        return False
    if inquiry.asked.kind == "date":  # "bought the van from Jim" does not say that it was today
        return all(not item.is_day_stated and item.days == (inquiry.today,) * 2 for item in items)
    return not inquiry.period and (len(items) == 1 or _linked(tally) > _MAY_CORRECT)


def _asks_how_often(inquiry: Inquiry, items: Sequence[Item]) -> bool:
    """ "How many taxis in all" adds up no fares."""
    asked = inquiry.asked
    if asked.form != "many" or any(amounts.unit_of(word.low) for word in inquiry.words):
        return False
    return asked.has("times") or all(one.amount and one.amount.is_measured for one in items)


def _steadiness(inquiry: Inquiry, tally: Tally) -> dict[str, float]:
    """The chance that every part which could change the result was judged rightly."""
    operation = inquiry.wanted.operation.replace("balance", "sum")

    def outcome(again: Tally) -> object:
        try:
            sides = _sides(inquiry, again)
            return calculator.calculate(operation, sides, inquiry.asked, inquiry.today).values
        except Unworkable:
            return None

    read = (one for found in tally.weighed.values() for one in found if abs(one.odds) < SURE)
    unsure = sorted(read, key=lambda one: abs(one.odds))[:_TRIED]
    result = outcome(Tally(inquiry, tally.weighed))
    deciding = (one for one in unsure if outcome(tally.overruling(one)) != result)
    return steady(one.odds for one in deciding)


def steady(odds: Iterable[float]) -> dict[str, float]:
    """The signals for some judgements that must all be right."""
    chance = math.prod(1 / (1 + math.exp(-bounded(abs(one)))) for one in odds)
    return {"steady": chance, "shaky": math.log(1.01 - chance)}


def _has_its_own_count(inquiry: Inquiry, part: Picked) -> bool:
    """ "Read four novels" is not one of a count, and "I have read four" no part of a sum."""
    operation, span = inquiry.wanted.operation, part.counted.amount
    if operation == "sum":
        return bool(span and amounts.is_so_far(part.layout.text, span[0]))
    counted = {inquiry.words[at].stem for at in inquiry.asked.typed}
    return operation == "count" and any(
        stem(one.unit) in counted or (not one.unit and part.text.startswith(" of ", one.end))
        for one in amounts.found_in(part.text)
        if one.number > 1
    )


def _apart(sides: list[Side], picked: Sequence[Picked]) -> list[Side]:
    """The two ends of a wait share their matter, so a part is the one that it fits better."""
    parts = dict(zip((item.id for side in sides for item in side.items), picked, strict=True))

    def place(item: Item) -> tuple[int, int]:
        return parts[item.id].section.key, parts[item.id].part.start

    ranked = sorted((i for side in sides for i in side.items), key=lambda i: parts[i.id].odds)
    best = {place(item): item for item in ranked}
    apart = [Side(side.name, [i for i in side.items if best[place(i)] is i]) for side in sides]
    return apart if all(side.items for side in apart) else sides


def _linked(tally: Tally) -> float:
    """The chance that a later note corrects one that counts."""
    changes = (change for one in tally.picked for change in one.layout.changed)
    return max((one.confidence for one in changes if one.verdict == "unsure"), default=0.0)


def _evidence(inquiry: Inquiry, tally: Tally, result: Result) -> Evidence:
    operation, count = inquiry.wanted.operation, len(result.used)
    cited = dict.fromkeys(one for item in result.used for one in tally.cited[item.id])
    basis = f"{count:,} note{'s' * (count != 1)}{periods.during(inquiry.period)}"
    how = "from" if count == 1 and operation not in OF_TWO else result.how
    left = [f'Left out, since I am not sure that it counts: "{one.text}"' for one in tally.doubtful]
    return Evidence(
        inquiry.text,
        result.values,
        f"{', '.join(result.values)}, {how} {basis}.",
        tuple(cited or tally.cited[0]),
        "computed",
        0.0,
        notes=tuple(dict.fromkeys((*tally.remarks, *left[:_SHOWN]))),
        verbatim=True,
        working=Working(operation, basis, count, result.table),
    )


def _signals(inquiry: Inquiry, tally: Tally) -> dict[str, float]:
    scores, operation = [one.odds for one in tally.picked], inquiry.wanted.operation
    return {
        "weakest": bounded(min(scores)),
        "strongest": bounded(max(scores)),
        "operation": inquiry.wanted.chance,
        "lacking": min(one.signals["lacking"] for one in tally.picked),
        "unnoted": max(one.signals["unnoted"] for one in tally.picked),
        "left_out": float(bool(tally.remarks)),
        "listing": float(operation == "list"),
        "picks_one": float(operation in ("first", "last", "max", "min")),
        "alone": float(len(scores) == 1),
        "rightly_alone": float(
            len(scores) == 1 and (operation == "interval" or bool(inquiry.period))
        ),
        "linked": _linked(tally),
        "states": sum(one.part.kind == "state" for one in tally.picked) / len(scores),
    }
