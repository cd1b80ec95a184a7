"""A spreadsheet's number as its true value, with the sign and the unit that its format gives it."""

from __future__ import annotations

import re
from decimal import Decimal

_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
_NUMBER = re.compile(r"(?P<whole>[#0?][#0?,]*|(?=\.[#0?]))(?:\.(?P<places>[#0?]*))?(?P<scale>,*)")
_MAX_PATTERN = 255  # as in Excel


def formatted(value: float, pattern: str) -> str:
    """A format may pad a number and name its unit, but never rounds or scales it."""
    plain = format(Decimal(value if isinstance(value, int) else f"{value:.15g}"), "f")
    pattern = re.sub("(?i)general", "0", pattern[:_MAX_PATTERN])
    bare = _LITERAL.sub(lambda literal: " " * len(literal[0]), pattern)
    sections = [one.span() for one in re.finditer("[^;]+", bare) if _NUMBER.search(one[0])]
    if not sections or re.search(r"\[[<>=]", pattern):  # a condition picks the section
        return plain
    start, end = sections[value < 0 and len(sections) > 1]
    found = list(_NUMBER.finditer(bare, start, end))
    if re.search(r"[/]|[Ee][-+]|,(?![#0?])", bare[start:end]):
        return plain  # a fraction, an exponent or thousands: the number itself says it best
    if len(found) > 1:
        return _code(plain, pattern[start:end], bare[start:end])
    (number,) = found
    exact = abs(Decimal(plain)).scaleb(2 if "%" in bare[start:end] else 0)
    whole, _, places = format(exact, ",f" if "," in number["whole"] else "f").partition(".")
    places = places.rstrip("0").ljust((number["places"] or "").count("0"), "0")
    digits = f"{whole.zfill(number['whole'].count('0'))}.{places}".rstrip(".")
    before, after = _text(pattern[start : number.start()]), _text(pattern[number.end() : end])
    if value < 0:  # however the format marks it, it gets one minus, in front
        before, after = "-" + re.sub(r"[-−(]", "", before).lstrip(), re.sub(r"\)|- *$", "", after)
    return f"{before.lstrip()}{digits}{after}".strip()


def _text(pattern: str) -> str:
    return _LITERAL.sub(lambda literal: "".join(literal.groups("")), pattern)


def _code(plain: str, pattern: str, bare: str) -> str:
    """The digits of a telephone number or a postcode, each in its place."""
    places = [at for at, character in enumerate(bare) if character in "#0?"]
    digits = plain.zfill(bare.count("0"))
    if not plain.isdecimal() or len(digits) != len(places) or "." in bare:
        return plain
    filled = dict(zip(places, digits, strict=True))
    return _text("".join(filled.get(at, character) for at, character in enumerate(pattern)))
