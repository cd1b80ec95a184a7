"""Which time a question asks about, and whether a fact held then."""

from __future__ import annotations

from datetime import date, timedelta
from typing import NamedTuple

from hillock.answer.question import Asked
from hillock.english import dates
from hillock.english.dates import Period
from hillock.english.registry import Relation
from hillock.english.wording import parse
from hillock.store.facts import Row, Support

# "Orla lives in Tarn. Orla moved to Vesk in May." gives Tarn an end and no start. It is taken to
# have held this long before its end, and no longer.
_UNKNOWN_START = timedelta(days=366)


class Time(NamedTuple):
    """A period that a question names, or "before", with the words that say so."""

    words: frozenset[int]
    period: Period | None


def named_time(asked: Asked) -> Time | None:
    words = asked.words
    for start, word in enumerate(words):
        if word.low in ("in", "on", "during", "of") and not word.capital:
            for end in range(min(len(words), start + 4), start + 1, -1):
                text = " ".join(token.low for token in words[start + 1 : end])
                if dates.CALENDAR.fullmatch(text) or dates.YEAR.fullmatch(text):
                    return (
                        Time(frozenset(range(start + 1, end)), days)
                        if (days := dates.period(text))
                        else None
                    )
    earlier = {
        at
        for at, word in enumerate(words)
        if word.among("earlier") and not (at and words[at - 1].low == "how")
        if word.low != "used" or [w.low for w in words[at + 1 : at + 2]] == ["to"]
        if word.low != "before" or all(w.among("filler", "function") for w in words[at + 1 :])
    }
    earlier |= {
        at
        for at, w in enumerate(words[:-1])
        if (w.low, words[at + 1].low) == ("use", "to") and asked.past
    }
    return Time(frozenset(earlier), None) if earlier else None


def is_current(fact: Row, today: date) -> bool:
    """Whether a fact holds today. A change that is dated in the future has not happened yet."""
    day = today.isoformat()
    if fact.retired_at is not None and (fact.held_until or day) <= day:
        return False
    return (fact.held_from or day) <= day and (fact.held_until or day) >= day


def is_timeless(fact: Row, relation: Relation) -> bool:
    """Whether a fact tells of an event or a fixed thing, and so has no period of holding."""
    fixed = relation.values == "one" or parse(fact.predicate.name).past
    return fixed and not relation.changes and fact.held_until is None


def held_in(fact: Row, supports: list[Support], period: Period, today: date) -> bool:
    if period[0] > today or (fact.retired_at and fact.held_until is None):
        return False  # not known yet, or a mistake that never held
    stated = min(support.dated or support.added_at[:10] for support in supports)
    start = date.fromisoformat(fact.held_from or stated)
    if fact.held_until is None:
        return start <= period[1]
    end = date.fromisoformat(fact.held_until)
    if fact.held_from is None and end < start:
        start = end - _UNKNOWN_START
    return start <= period[1] and (period[0] < end if fact.retired_by else period[0] <= end)
