"""Find the rows that head a grid of cells, and join them into one full header a column."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from hillock.documents.cells import kind
from hillock.english import lexicon, names

Row = Sequence[str]

SAMPLED = 50  # rows from which a table's shape is judged
_MAX_TIERS = 4
_MAX_CHARS = 200


def find(rows: Sequence[Row], headed: bool, marks_headers: bool) -> tuple[int, int, list[str]]:
    """Where the header starts, where the body starts, and the header, if there is one."""
    start = _first_full(rows, headed)
    end = start + 1
    if end >= len(rows):
        return len(rows), len(rows), []
    while end - start < _MAX_TIERS and _spans(rows[end - 1], rows[end], rows[end + 1 : SAMPLED]):
        end += 1
    while start and end - start < _MAX_TIERS and _spans(*rows[start - 1 : start + 1], rows[end:]):
        start -= 1
    if headed or end - start > 1 or _is_header(rows[start], rows[end:SAMPLED], marks_headers):
        tiers = [_filled(*pair) for pair in pairwise(rows[start:end])]
        return start, end, joined([*tiers, rows[end - 1]])
    return start, start, []


def joined(tiers: Sequence[Row]) -> list[str]:
    """2024 and 2025, each over Sheep and Goats, give "2024 Sheep" to "2025 Goats"."""
    header = list(tiers[-1])
    for tier in map(list, reversed(tiers[:-1])):
        for group in _groups(header):
            if len(labels := set(tier[group]) - {""}) == 1:
                tier[group] = [*labels] * len(header[group])
        header = [
            below if f"{below} ".startswith(f"{above} ") else f"{above} {below}".strip()
            for above, below in zip(tier, header, strict=True)
        ]
    return [name.rstrip(": ")[:_MAX_CHARS] for name in header]


def is_label(cell: str) -> bool:
    return bool(names.noun_kind(cell.lower())) or cell.lower() in lexicon.words("attribute")


def column(body: Sequence[Row], at: int) -> list[str]:
    return [row[at] for row in body[:SAMPLED] if row[at]]


def _groups(row: Row) -> list[slice]:
    """The runs of columns whose labels come round again."""
    counts = Counter(filter(None, row))
    again = [at for at, cell in enumerate(row) if counts[cell] > 1]
    starts = [at for at in again if row[at] == row[again[0]]]
    groups = [slice(*ends) for ends in pairwise([*starts, again[-1] + 1])] if again else []
    return groups if all(group.stop - group.start > 1 for group in groups) else []


def _filled(upper: Row, lower: Row) -> Row:
    """A CSV file keeps a merged cell's text in only the first of its places."""
    if _groups(lower) or any(left and left == right for left, right in pairwise(upper)):
        return upper
    filled = list(upper)
    for at in range(2, len(filled)):
        filled[at] = filled[at] or filled[at - 1] * bool(lower[at - 1] and lower[at])
    return filled


def _spans(upper: Row, lower: Row, body: Sequence[Row]) -> bool:
    """Whether a row's labels each stand over several labels of the next."""
    if not body or any(kind(cell) == "figure" or cell.endswith(":") for cell in (*upper, *lower)):
        return False
    whole = _filled(upper, lower)
    under = [at for at in range(1, len(upper)) if whole[at] and whole[at] == whole[at - 1]]
    shared = bool(upper[0]) != bool(lower[0]) or upper[0] == lower[0]  # one label for both rows
    if len(set(upper) - {""}) == 1 and upper[0]:
        return False  # a title
    if groups := _groups(lower):
        if any(len(set(upper[group]) - {""}) != 1 for group in groups):
            return False
        return shared or _over_figures(lower, body)
    if not any(lower[at] != lower[at - 1] for at in under):
        return False
    merged = whole == upper
    if not (merged or shared or len({whole[at] for at in under}) > 1):
        return False  # a label and its value
    return (merged and shared) or _over_figures(lower, body)


def _first_full(rows: Sequence[Row], headed: bool) -> int:
    """Titles and notes above a table fill few of its columns."""
    filled = [
        sum(map(bool, row)) if len(set(row) - {""}) > 1 else 1  # a merged title fills one
        for row in rows[:SAMPLED]
    ]
    if not filled or max(filled) == 1:
        return 0 if headed else len(rows)
    least = 2 if headed else max(2, sorted(filled)[len(filled) * 2 // 3] * 3 // 5 + 1)
    full = (
        at
        for at, (count, below) in enumerate(pairwise([*filled, 0]))
        if count >= least and (headed or count * 2 > below)
    )
    return next(full, 0)


def _kinds(first: Row, body: Sequence[Row]) -> list[tuple[str, set[str]]]:
    columns = ((cell, column(body, at)) for at, cell in enumerate(first) if cell)
    return [(kind(cell), set(map(kind, below))) for cell, below in columns if below]


def _over_figures(first: Row, body: Sequence[Row]) -> bool:
    """Whether a word, or a year, stands over what are all figures."""
    return any(own not in below and "" not in below for own, below in _kinds(first, body))


def _is_header(first: Row, body: Sequence[Row], marks_headers: bool) -> bool:
    """Whether an unmarked first row differs in kind from the rows beneath it."""
    columns = [(cell, column(body, at)) for at, cell in enumerate(first) if cell]
    kinds = _kinds(first, body)
    if any(not own and "" not in below for own, below in kinds):
        return True  # a word over figures
    if any(own and own in below for own, below in kinds):
        return False
    if any(own for own, _ in kinds) or any(is_label(cell) for cell, _ in columns):
        return True  # years or days over amounts, or a word such as "Town"
    cases = [(cell[0].islower(), {one[0].islower() for one in below}) for cell, below in columns]
    if len({own for own, _ in cases}) > 1 and all(below == {own} for own, below in cases):
        return False  # headers share one letter case, where names and trades do not
    return not marks_headers and not any(cell in below for cell, below in columns)
