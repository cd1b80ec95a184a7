"""The numbers that a word processor puts before paragraphs, and does not store with them."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from hillock.documents import shapes
from hillock.documents.parts import Part

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")


def spelt(number: int, style: str) -> str:
    """A number in the style of "1", "a", "A", "i" or "I"."""
    text = str(number)
    if style in ("a", "A") and 0 < number < 200:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style in ("i", "I") and 0 < number < 100:
        text = _TENS[number // 10] + _UNITS[number % 10]
    return text.upper() if style.isupper() else text.lower()


def labelled(part: Part, label: str) -> Part:
    """A heading or an item with the label that is shown before it."""
    number = shapes.item_number(label) if part.kind == "item" and len(label) < 6 else None
    if number is not None:
        return replace(part, number=number)
    return replace(part, text=f"{label} {part.text}") if label else part


class WordLists:
    """Counts the paragraphs of a Word document's lists, which must be given in order."""

    def __init__(self, root: Any) -> None:
        self._shapes = {one.get(f"{_W}abstractNumId"): one for one in _all(root, "abstractNum")}
        self._lists = {one.get(f"{_W}numId"): one for one in _all(root, "num")}
        # Lists of one shape go on from each other, unless one says where it starts.
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def next(self, list_id: str, depth: int) -> str:
        """The label of the next paragraph at a depth. A bullet has none, unless it is a box."""
        if (level := self._level(list_id, depth)) is None:
            return ""
        counts = self._counts[_value(self._lists[list_id], "abstractNumId")]
        restart = _value(_at(self._lists[list_id], "lvlOverride", depth), "startOverride")
        if restart.isdecimal() and (list_id, depth) not in self._begun:
            counts[depth] = int(restart[:9])
        else:
            counts[depth] = counts.get(depth, _start(level) - 1) + 1
        self._begun.add((list_id, depth))
        for deeper in [at for at in counts if at > depth]:
            del counts[deeper]
        if _value(level, "numFmt") == "bullet":
            return _value(level, "lvlText") * (_value(level, "lvlText") in "☐☒☑")

        def number(found: re.Match[str]) -> str:
            above = self._level(list_id, at := int(found[1]) - 1)
            plain = level.find(f"{_W}isLgl") is not None
            style = "1" if plain else _STYLES.get(_value(above, "numFmt"), "1")
            return spelt(counts.setdefault(at, _start(above)), style)

        return re.sub(r"%([1-9])", number, _value(level, "lvlText")[:50]).strip()

    def _level(self, list_id: str, depth: int) -> Any:
        listed = self._lists.get(list_id)
        own = _at(_at(listed, "lvlOverride", depth), "lvl", depth)
        shape = self._shapes.get(_value(listed, "abstractNumId"))
        return _at(shape, "lvl", depth) if own is None else own


def _all(parent: Any, name: str) -> list[Any]:
    return [] if parent is None else list(parent.iterchildren(_W + name))


def _at(parent: Any, name: str, depth: int) -> Any:
    return next((one for one in _all(parent, name) if one.get(f"{_W}ilvl") == str(depth)), None)


def _value(parent: Any, name: str) -> str:
    return "".join(one.get(f"{_W}val", "") for one in _all(parent, name)[:1])


def _start(level: Any) -> int:
    return int(start[:9]) if (start := _value(level, "start")).isdecimal() else 1
