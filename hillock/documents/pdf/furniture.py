"""Drop page numbers, and the repeats of running heads and feet."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import pairwise

from hillock.documents import shapes
from hillock.documents.pdf.lines import PageLine

_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:[Pp](?:age:?|\.) ?|PAGE )?(?:\d{1,3}|x{0,2}(?:ix|iv|vi{0,3}|i{1,3}|x))"
    r"(?: ?(?:of|/) ?\d{1,4})?[-–—\]) ]*"
)
# What a browser adds when it prints: the time above the page, and the address below.
_PRINT_STAMP = re.compile(r"\d+[/.]\d+[/.]\d+,? \d+:\d\d.*|\w+://\S+ \d+/\d+")
_NUMBER = re.compile(r"\d{1,6}")
_EDGE_LINES = 3


def without_furniture(pages: list[list[PageLine]]) -> list[PageLine]:
    """Every page's lines in turn, less those at its edge that number it or recur.

    What runs from the first page is kept once: a bill's account or date may stand nowhere else.
    """
    dropped: set[PageLine] = set()
    alike: dict[tuple[str, float, bool], list[PageLine]] = defaultdict(list)
    for lines in pages:
        downwards = sorted(lines, key=lambda line: line.y)
        for top, ordered in ((True, downwards), (False, downwards[::-1])):
            for at, line in enumerate(_edge(ordered)):
                if line.table:
                    break
                alike[_NUMBER.sub("0", line.text), line.size, top].append(line)
                if _PAGE_NUMBER.fullmatch(line.text) and (at == 0 or line.in_margin):
                    dropped.add(line)
                if at == 0 and line.in_margin and _PRINT_STAMP.fullmatch(line.text):
                    dropped.add(line)
    feet: list[PageLine] = []  # they go last, where they cut no sentence in two
    for (*_, top), group in alike.items():
        first, recurring = group[0], _recurring(group, len(pages))
        if first in recurring and first not in dropped and first.page == 1:
            recurring = [line for line in recurring if not top or line is not first]
            feet[:0] = [first] * (not top)
        dropped.update(recurring)
    kept = [line for lines in pages for line in lines if line not in dropped] + feet
    return kept or [line for lines in pages for line in lines]


def _edge(ordered: list[PageLine]) -> list[PageLine]:
    """The outermost lines, when a gap parts them from the rest of the page."""
    count = 0
    for at, (line, inner) in enumerate(pairwise(ordered[: _EDGE_LINES + 1])):
        if at and not line.in_margin:
            break
        if abs(inner.y - line.y) > 1.7 * line.size or _PAGE_NUMBER.fullmatch(line.text):
            count = at + 1
        elif at == 0 and line.in_margin and line.text and shapes.may_be_heading(line.text):
            count = 1
    return ordered[: count or int(len(ordered) == 1 and ordered[0].in_margin)]


def _recurring(group: list[PageLine], page_count: int) -> list[PageLine]:
    """Of lines that differ only in their numbers, those that run from page to page."""
    same: dict[tuple[object, ...], list[PageLine]] = defaultdict(list)
    for line in group:
        numbers = [int(number) for number in _NUMBER.findall(line.text)]
        height = round(line.y / 6)
        if line.in_margin or not shapes.ends_sentence(line.text):
            same[height, *numbers].append(line)
        if shapes.ends_sentence(line.text) or not line.in_margin:
            continue
        for at, number in enumerate(numbers[:10]):  # one of them may count the pages
            same[
                height, "counting", at, number - line.page, *numbers[:at], *numbers[at + 1 :]
            ].append(line)
    least = 2 if page_count <= 6 else 3
    return [line for lines in same.values() if len(lines) >= least for line in lines]
