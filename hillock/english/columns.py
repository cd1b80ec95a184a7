"""Tell what a table's column holds, and read each of its cells as that."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal, NamedTuple

from hillock.english import amounts, dates, lexicon
from hillock.english.amounts import Amount
from hillock.english.dates import Period
from hillock.english.text import stem, words

# A "year" is both a day and a number. A "place" is 1st or 2nd, and a "clock" is 4:26.
Holds = Literal["text", "flag", "day", "year", "money", "number", "place", "clock"]

# What a spreadsheet or a program writes where it could work out no value.
ERROR = re.compile(r"#[A-Z][A-Z/_0]+[!?]|#N/A|#{3,}|Err:\d{3}|-?(?:NaN|nan|inf)|NaT|<NA>|NULL")
GRADE = re.compile(r"[A-Za-z]{1,2}[-+*](?![\w+])")
_BLANK = re.compile(rf"{ERROR.pattern}|[-–—?.█ ]*|(?i:n/a|tb[acd]|unknown)")
_FLAGS = dict.fromkeys(("yes", "y", "true", "x", "✓", "✔"), "yes")
_FLAGS |= dict.fromkeys(("no", "n", "false", "✗", "✘"), "no")
_ISO = re.compile(r"(\d{4}-\d\d-\d\d)(?:[ T].{0,20})?")
SLASHED = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?: \d\d?:.{2,8})?")
_NO_CENTURY = re.compile(r"(\d\d?)[- ]([A-Za-z]{3,9})[- ](\d\d)")
_PLACE = re.compile(r"[T=]?(\d+)(?:st|nd|rd|th)")
_CLOCK = re.compile(r"(\d{1,3})((?::[0-5]\d){1,2})(\.\d+)?(?: [A-Z]+)?")
_ASIDE = re.compile(r"(?<=\S) ?\([^()]*\)$")
_SIDE = re.compile(r"(.+?) ?(CR|DR|Cr|Dr)")
_EXPONENT = re.compile(r"-?\d(?:\.\d+)?(?:[eE][-+]\d\d?)")
_NARROW = {0xFF00 + at: 0x20 + at for at in range(1, 0x5F)}  # full-width digits and signs
_SERIAL, _DAY_ZERO = re.compile(r"[2-5]\d{4}"), date(1899, 12, 30)
_MOSTLY = 0.6
_LONGEST = 60  # no date or amount is longer
_PIVOT = 50  # '49 is 2049, and '50 is 1950


class Typed(NamedTuple):
    """One cell. Its `key` is its stems, and is empty if it gives no value."""

    key: str
    amount: Amount | None = None
    days: Period | None = None


def key_of(text: str) -> str:
    return text.lower() if GRADE.fullmatch(text) else " ".join(map(stem, words(text)))


def read(label: str, cells: Sequence[str], year: str = "") -> tuple[Holds, dict[str, Typed]]:
    """What a column holds, and each of its texts as that. `year` is the table's, if it has one."""
    counts = Counter(cell for cell in cells if not _BLANK.fullmatch(cell))
    typed = dict.fromkeys(cells, Typed("")) | {text: Typed(key_of(text)) for text in counts}
    if counts and all(text.lower() in _FLAGS for text in counts):
        return "flag", typed | {text: Typed(_FLAGS[text.lower()]) for text in counts}
    short = [text for text in counts if len(text) <= _LONGEST and re.search(r"\d", text)]
    is_standing = key_of(label).rpartition(" ")[2] in lexicon.stems("standing")
    share = _MOSTLY / 2 if is_standing else _MOSTLY  # many do not finish

    def is_most(found: Collection[str]) -> bool:
        return sum(counts[text] for text in found) > share * counts.total()

    if not is_most(short):
        return "text", typed
    days = _days(short, year)
    if "date" in words(label):  # a spreadsheet's own count of days, saved unformatted
        serials = filter(_SERIAL.fullmatch, short)
        days |= {text: (_DAY_ZERO + timedelta(int(text)),) * 2 for text in serials}
    years = {text: Amount(Decimal(text)) for text in days if dates.YEAR.fullmatch(text)}
    if is_most(days) and not (years and _is_priced(label)):
        dated = {text: Typed(typed[text].key, years.get(text), days[text]) for text in days}
        return "year" if is_most(years) else "day", typed | dated
    figures = {text: found for text in short if (found := figure(text))}
    if not is_most(figures):
        return "text", typed
    sign = next((one.unit for one in amounts.found_in(_as_amounts(label)) if one.is_money), "")
    for text, one in figures.items():
        typed[text] = Typed(typed[text].key, Amount(one.number, one.unit or sign))
    usual = Counter(one.unit for one in figures.values()).most_common(1)[0][0]
    if usual in ("th", ":") or is_standing:
        return "clock" if usual == ":" else "place", typed
    is_money = sign or any(one.is_money for one in figures.values())
    return "money" if is_money or (not usual and _is_priced(label)) else "number", typed


def figure(text: str) -> Amount | None:
    """The amount that a cell gives. A time is counted in seconds, and a debit is minus."""
    text = _ASIDE.sub("", text.translate(_NARROW))
    if _EXPONENT.fullmatch(text):
        return Amount(Decimal(text))
    if place := _PLACE.fullmatch(text):
        return Amount(Decimal(place[1]), "th")
    if clock := _CLOCK.fullmatch(text):
        parts = f"{clock[1]}{clock[2]}{clock[3] or ''}".split(":")
        return Amount(
            sum((Decimal(p) * 60**at for at, p in enumerate(parts[::-1])), Decimal(0)), ":"
        )
    if (side := _SIDE.fullmatch(text)) and (found := amounts.of_cell(side[1])):
        return found._replace(number=found.number * (-1 if side[2][0] == "D" else 1))
    return amounts.of_cell(text.removeprefix("+"))


def _is_priced(label: str) -> bool:
    return not lexicon.stems("money").isdisjoint(key_of(label).split())


def _as_amounts(label: str) -> str:
    """ "Price (£)" as "Price1 £1", in which a currency can be found."""
    return " ".join(f"{part}1" for part in re.split(r"[\s()\[\],_]+", label))


def _days(texts: Sequence[str], year: str) -> dict[str, Period]:
    """If no cell says whether the day or the month is first, each may be either of two days."""
    slashed = [found for text in texts if (found := SLASHED.fullmatch(text))]
    orders = [(d, m) for d, m in ((1, 2), (2, 1)) if all(int(one[m]) <= 12 for one in slashed)]
    days: dict[str, Period] = {}
    for one in slashed:
        with suppress(ValueError):  # no such day
            both = [date(_year(one[3]), int(one[m]), int(one[d])) for d, m in orders]
            days[one[0]] = min(both), max(both)
    yearless: dict[str, Period] = {}
    for text in texts:
        if iso := _ISO.fullmatch(text):
            with suppress(ValueError):
                days[text] = (date.fromisoformat(iso[1]),) * 2
        elif not SLASHED.fullmatch(text):
            full = _NO_CENTURY.sub(lambda m: f"{m[1]} {m[2]} {_year(m[3])}", text, count=1)
            if not (dates.CALENDAR.match(full) or dates.YEAR.fullmatch(full)):
                continue
            if period := dates.period(full):
                days[text] = period
            elif year and (period := dates.period(f"{full} {year}")):
                yearless[text] = period
    in_order = list(yearless.values()) == sorted(yearless.values())  # or they run into another year
    return days | yearless if in_order else days


def _year(written: str) -> int:
    number = int(written)
    return number if len(written) > 2 else number + (2000 if number < _PIVOT else 1900)
