"""Tell a power from the mark of a footnote, in text that a format sets above the line."""

from __future__ import annotations

import re

_RAISE = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_POWER = re.compile(r"[-+−]?\d{1,3}")
_MARKS = re.compile(r"[\d*†‡]{1,3}(?:[,–-] ?\d{1,3}){0,9}")
# A small whole number that is no price, a unit or a variable, or a bracket that closes on one.
_BASE = re.compile(r"(?:(?<![\w$£€¥₹.,])\d\d?|(?<![^\W\d])[^\W\d_]{1,2}|[\w] ?[-+] ?\w\))$")


def superscript(before: str, text: str) -> str:
    """How raised text reads after `before`: 10⁶ and m² keep theirs, and "£450²" loses its own."""
    bare = text.strip()
    if _POWER.fullmatch(bare) and _BASE.search(before[-12:]):
        return text.translate(_RAISE)
    if not _MARKS.fullmatch(bare):
        return text  # the "st" of 1st
    # With nothing before it to mark, it numbers a note or a verse, or opens a fraction.
    return "" if before[-1:].strip() else text.translate(_RAISE)
