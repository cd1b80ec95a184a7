"""Find the amounts in a text, exactly and with their units."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from hillock.english import lexicon
from hillock.english.text import stem, words
from hillock.english.wording import is_past

_SIGNS = "$£€¥₹₦₱₩"
_CODES = "USD|CAD|AUD|NZD|SGD|HKD|GBP|EUR|INR|JPY|CHF|SEK|NOK|DKK|PLN|CZK|ZAR|MXN|NGN|AED|KES"
_PREFIXES = ("RM", "R", "KSh", "Ksh", "kr", "zł")  # written straight before the number
_NUMBER = r"\d{1,3}(?:[,.]\d{2,3})*[,.]\d{3}(?:[.,]\d+)?|\d+(?:[.,]\d+)?|(?<![\w.])\.\d+"
_WORDS = lexicon.ordered("number")[:21]
_AMOUNT = re.compile(
    r"(?P<minus>(?<!\d )(?<![\w)-])[-−])?"
    rf"(?P<sign>(?:\b[A-Z]{{1,3}})?[{_SIGNS}]|\b(?:{_CODES}|Rs\.?"
    rf"|(?:{'|'.join(_PREFIXES)})(?=\d\d|\d,)))?(?(sign) ?|(?<![\w.,:/]))"
    rf"(?P<inner>(?(sign)-|(?!)))?(?P<number>{_NUMBER}|(?i:{'|'.join(_WORDS)})\b)(?![:/]?\d)"
    rf"(?:[ -]?(?P<unit>[{_SIGNS}%](?! ?\d)|[^\W\d_]+)(?: (?P<second>[^\W\d_]+))?)?"
)
# Spellings of one unit, the first being the one that is shown.
_SAME = (
    *(
        "£ gbp quid",
        "pounds",  # of money or of weight
        "$ dollar buck",
        "€ eur euro",
        "₹ inr rs rupee",
        "¥ jpy yen",
        "₦ ngn naira",
    ),
    *("USD us$ us", "CAD c$ ca$ canadian", "AUD a$ au$ australian", "NZD nz$"),
    *("reais", "pesos", "francs", "kr kronor kroner", "zł zloty", "R rand", "dirhams", "shillings"),
    *("baht", "lira", "yuan", "rupiah", "RM ringgit", "forint"),
    *("km k kilometre kilometer kms", "miles mile mi", "kg kilo kilogram kgs", "lb lbs", "g gram"),
    *("litres litre liter l ltr", "gallons gallon gal", "m metre meter"),
    *("hours hour hr hrs h", "minutes minute min mins"),
)
_UNITS = {stem(word.lower()): names[0] for names in map(str.split, _SAME) for word in names}
_SCALES = {"k": 1_000, "grand": 1_000, "thousand": 1_000, "lakh": 100_000, "million": 10**6}
_PERFECT_WORDS = 5  # from "have" to its number
_SMALL = {"p": "£", "penc": "£", "cent": "$"}


class Amount(NamedTuple):
    number: Decimal
    unit: str = ""  # a currency, or whatever word follows; empty if neither
    start: int = 0
    end: int = 0

    @property
    def is_money(self) -> bool:
        return self._is_prefixed or self.unit in _CODES.split("|")

    @property
    def _is_prefixed(self) -> bool:
        return self.unit.endswith(tuple(_SIGNS)) or self.unit in _PREFIXES

    @property
    def is_measured(self) -> bool:
        """Whether its unit is known to be one, and so cannot be added to another."""
        return self.is_money or self.unit in _UNITS.values()

    def __str__(self) -> str:
        number = self.number
        if self.is_money and number.as_tuple().exponent == -1:
            number = number.quantize(Decimal("0.01"))
        if self._is_prefixed:
            return f"{'-' * (number < 0)}{self.unit}{abs(number):,f}"
        return f"{number:,f}{' ' * (self.unit not in ('', '%'))}{self.unit}"


def found_in(text: str) -> list[Amount]:
    found, at = [], 0
    while match := _AMOUNT.search(text, at):
        found.append(_amount(match))
        at = found[-1].end
    return found


def unit_of(word: str) -> str | None:
    return _UNITS.get(stem(word))


def is_so_far(text: str, at: int) -> bool:
    """Whether the number there is how many in all: "I have read seven", and not "I read seven"."""
    said = words(re.split(r"[.,;!?] ", text[:at])[-1])[-_PERFECT_WORDS:]
    opens = next((n for n, word in enumerate(said) if word in ("ve", "have", "has")), len(said))
    is_money = any(one.is_money for one in found_in(text[at:])[:1])
    return any(map(is_past, said[opens + 1 :])) and not is_money


def of_cell(text: str) -> Amount | None:
    """The amount that a whole cell is. Accountants put a negative one in brackets."""
    bare = text.strip("() ")
    first = next(iter(found_in(bare)), None)
    if (
        first is None
        or first.start
        or bare[first.end :].strip("*† ")
        or bare[0].isalpha() > first.is_money
    ):
        return None
    return first._replace(number=-first.number) if text.startswith("(") else first


def _amount(match: re.Match[str]) -> Amount:
    written, word = match["number"].lower(), (match["unit"] or "").lower()
    number = Decimal(_WORDS.index(written)) if written.isalpha() else _number(written)
    number *= -1 if match["minus"] or match["inner"] else 1
    sign, end = (match["sign"] or "").rstrip("."), match.end("number")
    unit = _UNITS.get(sign.lower(), sign)
    if word in _SCALES and (sign or word != "k"):
        number, end = number * _SCALES[word], match.end("unit")
        word = ""
    named = (
        word.upper()
        if word.upper() in _CODES.split("|") and word not in _UNITS
        else _UNITS.get(stem(word))
    )
    if not (sign or named) and match["unit"] and match["unit"].istitle() and match["second"]:
        named = _UNITS.get(stem(match["second"].lower()))  # "48 Swiss francs"
        if named:
            return Amount(number, named, match.start(), match.end("second"))
    if sign:
        if named and named in _CODES.split("|") and (word != "us" or match["unit"].isupper()):
            unit, end = named, match.end("unit")
    elif stem(word) in _SMALL:
        number, unit, end = number / 100, _SMALL[stem(word)], match.end("unit")
    elif named or (word and _may_be_counted(word, written)):
        unit, end = named or word, match.end("unit")
    return Amount(number, unit, match.start(), end)


def _may_be_counted(word: str, written: str) -> bool:
    """In "54.45 mostly snacks" the number is a price, and counts nothing."""
    is_price = re.search(r"\.\d\d$", written) and not word.endswith("s") and word.isalpha()
    return not is_price and word not in lexicon.words("function", "preposition", "filler")


def _number(written: str) -> Decimal:
    """The last mark is the decimal one, unless it is a comma before three digits, or repeats."""
    whole, mark, rest = written.rpartition("," if written.rfind(",") > written.rfind(".") else ".")
    grouped = mark in whole or (mark == "," and len(rest) == 3 and "." not in whole)
    digits = re.sub("[.,]", "", whole)
    return Decimal(digits + rest if grouped or not mark else f"{digits or 0}.{rest}")
