"""Numbers that change along a text, such as lines or pages, kept right as it is cut or joined."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter

Marks = tuple[tuple[int, int], ...]  # (offset, the number that holds from there on), in order

_OFFSET = itemgetter(0)


def only(number: int | None) -> Marks:
    return () if number is None else ((0, number),)


def at(marks: Marks, offset: int) -> int | None:
    index = bisect_right(marks, offset, key=_OFFSET)
    return marks[index - 1][1] if index else None


def excerpt(marks: Marks, start: int, length: int) -> Marks:
    first, last = (bisect_right(marks, end, key=_OFFSET) for end in (start, start + length - 1))
    later = ((offset - start, number) for offset, number in marks[first:last])
    return (*only(at(marks, start)), *later)


def joined(pieces: Iterable[tuple[str, Marks]]) -> tuple[str, Marks]:
    """Texts put end to end, and their marks."""
    texts: list[str] = []
    found: list[tuple[int, int]] = []
    length = 0
    for text, marks in pieces:
        for offset, number in marks:
            if not found or found[-1][1] != number:
                found.append((length + offset, number))
        texts.append(text)
        length += len(text)
    return "".join(texts), tuple(found)
