"""Tables that show only by the alignment of their cells under a header."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from hillock.documents import headers, shapes
from hillock.documents.cells import is_amount, kind
from hillock.documents.pdf.fields import Field
from hillock.documents.pdf.lines import PageTable, has_figures, is_figure, may_head
from hillock.documents.pdf.page import Rule
from hillock.documents.pdf.spans import Row, Span, step

# From baseline to baseline, in units of the type size.
_WRAPPED = 1.55
_IN_HEADER = 2.1
_BETWEEN_ROWS = 4.8
_MAX_TIERS = 6
_TRIED_ROWS = 25  # any row may be a header, so each is first tried on a few
_MAX_ASIDES = 3  # lines in a run that are no part of any row


@dataclass(slots=True)
class _Column:
    left: float
    right: float
    label: Span | None = None
    filled: bool = False


@dataclass(slots=True)
class _Cells:
    spans: Row
    cells: list[str]


def read(rows: Sequence[Row], at: int, rules: Sequence[Rule]) -> tuple[PageTable, list[Row]] | None:
    """The table whose header has the row `at` for its first of several labels, and its rows."""
    if len(rows[at]) < 2 or not may_head(rows[at]):
        return None
    start, end = _header(rows, at, rules)
    tiers = rows[start:end]
    if start and _goes_on(rows[start - 1], rows[start]):
        return None
    labels = _lowest(tiers)
    for reach in (end + _TRIED_ROWS, len(rows)):
        body = _body(rows[end:reach], labels, rows[end - 1])
        columns = _columns(labels, body)
        records, used = _records(body, columns, rules)
        if not (records and _is_table(columns, records, used)):
            return None
    header = headers.joined([_tier(tier, columns, rules) for tier in tiers])
    return PageTable([header], labels, records, []), [*tiers, *used]


def resumed(
    rows: Sequence[Row], at: int, rules: Sequence[Rule], above: PageTable
) -> tuple[PageTable, list[Row]] | None:
    """The rest of the last page's table, where its header is not repeated."""
    body = _body(rows[at:], above.labels, rows[at]) if len(rows[at]) > 1 else []
    columns = _columns(above.labels, body)
    records, used = _records(body, columns, rules)
    if not used or used[0] is not rows[at] or len(columns) != len(above.head[0]):
        return None
    before = list(map(has_figures, zip(*above.rows[-headers.SAMPLED :], strict=True)))
    kinds = [is_figure(cell) == was for cell, was in zip(records[0], before, strict=True) if cell]
    alike = all(kinds) and len(kinds) * 2 > len(columns) and not rows[at][0].text.endswith(":")
    return (PageTable(above.head, above.labels, records, []), used) if alike else None


def _goes_on(above: Row, row: Row) -> bool:
    """Whether a row is one more like the last, or the values of its labels: no header."""
    alike = [a for a in above if any(a.look == b.look and a.overlaps(b.left, b.right) for b in row)]
    labels = [a for a in above if a.text.endswith(":") and step(above, row) < _IN_HEADER]
    return max(len(alike), len(labels)) >= len(row) and step(above, row) < _BETWEEN_ROWS


def _between(rules: Sequence[Rule], above: Row, below: Row) -> Sequence[Rule]:
    top, bottom = above[0].y, below[0].y - 0.4 * below[0].size
    return rules[bisect_left(rules, (top,)) : bisect_left(rules, (bottom,))]


def _is_ruled_off(rules: Sequence[Rule], above: Row, below: Row) -> bool:
    left, right = min(above[0].right, below[0].right), max(above[-1].left, below[-1].left)
    return any(start < left and right < end for _, start, end in _between(rules, above, below))


def _header(rows: Sequence[Row], at: int, rules: Sequence[Rule]) -> tuple[int, int]:
    def together(upper: int) -> bool:
        above, below = rows[upper : upper + 2]
        alike = above[0].bold == below[0].bold and abs(above[0].size - below[0].size) < 0.6
        close = step(above, below) < _IN_HEADER and may_head(above) and may_head(below)
        return alike and close and not (at <= upper and _is_ruled_off(rules, above, below))

    start, end, first = at, at + 1, rows[at][0]
    while end < min(at + _MAX_TIERS, len(rows) - 1) and together(end - 1):
        row = rows[end]
        bold = row[0].bold and len(row) > 1 and not all(r[-1].bold for r in rows[end : end + 4])
        opens = row[0].overlaps(first.left, first.right) and row[0].text[0].isupper()
        grouped = len(row) > len(rows[end - 1]) + 1
        if (opens and not (bold or grouped)) or any(kind(span.text) == "day" for span in row):
            break
        end += 1
    while start > max(at - 2, 0) and rows[start - 1][0].left > first.right and together(start - 1):
        start -= 1
    return start, end


def _lowest(tiers: Sequence[Row]) -> Row:
    """The labels that stand over no others."""
    labels = list(tiers[-1])
    for tier in reversed(tiers[:-1]):
        free = [low for low in labels if not any(up.overlaps(low.left, low.right) for up in tier)]
        pairs = [(a, b) for a, b in pairwise(labels) if a in free and b in free]
        labels += [
            span
            for span in tier
            if not any(span.overlaps(low.left, low.right) for low in labels)
            and not any(span.overlaps(a.right, b.left) for a, b in pairs)
        ]
        labels.sort(key=lambda span: span.left)
    return labels


def _tier(tier: Row, columns: Sequence[_Column], rules: Sequence[Rule]) -> list[str]:
    """Each label, over every column that it or the line beneath it reaches."""
    texts = [""] * len(columns)
    for span in tier:
        left, right = span.left, span.right
        for y, start, end in rules[bisect_left(rules, (span.y,)) :][: len(columns)]:
            alone = [one for one in tier if one.overlaps(start, end)] == [span]
            if alone and y < span.y + span.size and start > columns[0].right:
                left, right = min(left, start + 2), max(right, end - 2)
        under = [at for at, one in enumerate(columns) if left < one.right and one.left < right]
        after = sum(one.right <= left for one in columns)
        for at in under or range(max(after - 1, 0), min(after + 1, len(columns))):
            texts[at] = f"{texts[at]} {span.text}".strip()
    return texts


def _body(rows: Sequence[Row], labels: Row, above: Row) -> list[Row]:
    """The rows up to a wide gap, a heading, another header or a paragraph."""
    body: list[Row] = []
    looks: set[object] = set()
    asides, pitch = 0, 0.0
    for row in rows:
        figures = any(is_figure(span.text) for span in row[1:])
        crosses = any(sum(s.overlaps(c.left, c.right) for c in labels) > 1 for s in row)
        apart = len(row) == 1 and step(above, row) > _WRAPPED and row[0].left < labels[0].right
        asides = 0 if len(row) > 1 and not crosses else asides + max(2 * crosses, apart)
        heads = len(row) > 1 and row[-1].look == labels[-1].look and row[-1].look not in looks
        larger = row[0].size / max(labels[0].size, body[0][0].size if body else 0, 1)
        named = row[0].text.endswith(":") or (apart and shapes.field(row[0].text))
        if (
            step(above, row) > _BETWEEN_ROWS
            or asides >= _MAX_ASIDES
            or larger > 1.5
            or any(isinstance(span, Field) for span in row)
            or (not figures and (named or (looks and (heads or larger > 1.15))))
            or (body and len(row) == 2 < len(labels) and step(above, row) > max(1.7 * pitch, 2.6))
        ):
            break
        pitch = max(pitch, step(above, row))
        looks.update(span.look for span in row if len(row) > 1)
        body.append(above := row)
    return body


def _under(span: Span, columns: Sequence[_Column]) -> list[int]:
    return [at for at, column in enumerate(columns) if span.overlaps(column.left, column.right)]


def _columns(labels: Row, body: Sequence[Row]) -> list[_Column]:
    """The labels' places, widened by the cells beneath them. The fullest rows are trusted first."""
    columns = [_Column(label.left, label.right, label) for label in labels]
    for row in sorted(body, key=len, reverse=True):
        places = [_under(span, columns) for span in row]
        if len(row) < 2 or any(len(under) > 1 for under in places):
            continue
        for span, under in zip(row, places, strict=True):
            if not under:
                columns.append(_Column(span.left, span.right))
            one = columns[under[0] if under else -1]
            one.left, one.right = min(one.left, span.left), max(one.right, span.right)
            one.filled = True
    columns.sort(key=lambda column: column.left)
    # Cells that miss every label belong to one with nothing beneath it, or else to their left.
    for stray in [column for column in columns if not column.label]:
        at = columns.index(stray)
        beside = columns[max(at - 1, 0) : at] + columns[at + 1 : at + 2]
        bare = [column for column in beside if not column.filled]
        texts = [s.text for row in body for s in row if s.overlaps(stray.left, stray.right)]
        bare.sort(key=lambda one: max(one.left - stray.right, stray.left - one.right))
        if not has_figures(texts):
            bare = bare[:1] if at and beside[0] in bare else beside[:1] * bool(at)
        if bare:
            one = bare[0]
            one.left, one.right = min(one.left, stray.left), max(one.right, stray.right)
            one.filled = True
            del columns[at]
    return columns


def _cells(row: Row, columns: Sequence[_Column]) -> list[str]:
    """A line's text by column, or nothing if it does not keep to them."""
    cells = [""] * len(columns)
    for last, span in pairwise([row[0], *row]):
        under = _under(span, columns)
        if len(under) > 1 and (len(row) < 3 or is_amount(span.text)):
            return []
        at = under[0] if under else max(sum(one.right <= span.left for one in columns) - 1, 0)
        amounts = is_amount(cells[at]) and is_amount(span.text)
        if amounts or (cells[at] and span.left - last.right > 3 * span.size):
            return []
        cells[at] = f"{cells[at]} {span.text}".strip()
    return cells


def _records(
    body: Sequence[Row], columns: Sequence[_Column], rules: Sequence[Rule]
) -> tuple[list[list[str]], list[Row]]:
    """The table's rows, each of one line or several, and the lines that they are made of."""
    lines = [_Cells(row, cells) for row in body if (cells := _cells(row, columns))]
    full = [line.cells for line in lines if sum(map(bool, line.cells)) > 1]
    opening = [cells for cells in full if any(map(is_figure, cells))]
    fuller = [cells for cells in opening if sum(map(bool, cells)) > 2] or opening  # no totals
    figures = [at for at, column in enumerate(zip(*fuller, strict=True)) if has_figures(column)]
    figures = figures if len(opening) * 3 > len(full) else []
    lines = [line for line in lines if not _is_total(line.cells, figures)]
    keys = [at for at in range(len(lines)) if _is_key(lines, at, figures)]
    if not keys:
        return [], []
    pitch = median([step(lines[a].spans, lines[a + 1].spans) for a in keys[:-1]] or [0])
    hangs = keys[0] > 0 and sum(map(bool, lines[keys[0] - 1].cells)) > 1  # figures come last
    records, used, start = [], [], 0
    for key, following in pairwise([*keys, len(lines)]):
        end = _cut(lines, key, following, rules, hangs)
        first = key
        while first > start and _wraps(lines[first - 1], lines[first], rules, above=True):
            first -= 1
        last = key + 1
        while last < end and _wraps(lines[last - 1], lines[last], rules, pitch=pitch):
            last += 1
        if first > start and _is_label(label := lines[first - 1]):
            records.append([label.cells[0]] * len(columns))
            used.append(label.spans)
        records.append(_joined(lines[first:last]))
        used += [line.spans for line in lines[first:last]]
        start = last
    # With a row left out of it, a table would give a wrong count or sum.
    ours = set(map(id, used))
    strays = (row for row in body if len(row) > 2 and id(row) not in ours)
    return ([], []) if any(row[0].y < used[-1][0].y for row in strays) else (records, used)


def _is_total(cells: Sequence[str], figures: Sequence[int]) -> bool:
    """Whether a line is a label and its value, with the label in a column of figures."""
    filled = [at for at, cell in enumerate(cells) if cell]
    worded = filled[0] in figures and not is_figure(cells[filled[0]])
    return (worded and filled[0] > 0 and len(filled) == 2) or bool(
        len(filled) == 1 and worded and any(map(is_amount, cells[filled[0]].split()[1:]))
    )


def _is_key(lines: Sequence[_Cells], at: int, figures: Sequence[int]) -> bool:
    """Each row has one such line: that of its amounts, or else the one that it starts on."""
    cells = lines[at].cells
    if later := [column for column in figures if column]:
        whole = all(cells) and not cells[0][0].islower()
        return whole or any(is_figure(cells[column]) for column in later)
    if figures or not at or not cells[0]:
        return is_figure(cells[0]) if figures else bool(cells[0]) and any(cells[1:])
    steps = [step(a.spans, b.spans) for a, b in pairwise(lines[max(at - 5, 0) : at + 5])]
    tight = step(lines[at - 1].spans, lines[at].spans) < min(_WRAPPED, max(steps) - 0.25)
    runs_on = cells[0][0].islower() and not lines[0].spans[0].text[0].islower()
    return any(cells[1:]) and not (tight and (runs_on or not all(cells)))


def _cut(lines: Sequence[_Cells], key: int, after: int, rules: Sequence[Rule], hangs: bool) -> int:
    """Where the lines between two rows' key lines pass from the one row to the other."""

    def strength(at: int) -> tuple[bool, int, bool, int]:
        above, line = lines[at - 1], lines[at]
        text = next(filter(None, line.cells))
        dated = kind(line.cells[0]) == "day" or (at < after and _is_label(line, lines[key]))
        opens = not text[0].islower() and (dated or not lines[after].spans[0].text[0].islower())
        return (
            _is_ruled_off(rules, above.spans, line.spans),
            round(4 * (step(above.spans, line.spans) - least) - 0.3),
            opens or at < after,
            len(lines) * dated + (-at if hangs else at),
        )

    if after == len(lines):
        return after
    least = min(step(a.spans, b.spans) for a, b in pairwise(lines[key : after + 1]))
    return max(range(key + 1, after + 1), key=strength)


def _wraps(
    upper: _Cells, lower: _Cells, rules: Sequence[Rule], above: bool = False, pitch: float = 0
) -> bool:
    """Whether a line goes with its neighbour, and is no label or note that stands between rows."""
    line, other = (upper, lower) if above else (lower, upper)
    gap = step(upper.spans, lower.spans)
    if _is_ruled_off(rules, upper.spans, lower.spans) or gap > (
        _IN_HEADER if not line.cells[0] else 1.7
    ):
        return False
    if not line.cells[0] or any(line.cells[1:]):
        return True
    if above:
        return other.cells[0][:1].islower() or (
            gap < 0.9 and line.spans[0].bold == other.spans[0].bold
        )
    return not (is_figure(other.cells[0]) or _is_label(line, other)) and (
        line.spans[0].left >= other.spans[0].left - 1 or gap < pitch
    )


def _is_label(line: _Cells, above: _Cells | None = None) -> bool:
    """Whether a line names the rows that follow it."""
    span = line.spans[0]
    # Bold beneath a row that only starts in bold is the rest of that row's name.
    stands_out = above is None or (span.bold and above.spans[0].bold <= above.spans[-1].bold)
    lone = len(line.spans) == 1 and bool(line.cells[0]) and not kind(span.text)
    return lone and stands_out and span.words <= 6 and shapes.may_be_heading(span.text.rstrip(":"))


def _joined(lines: Sequence[_Cells]) -> list[str]:
    return [
        " ".join(filter(None, column))
        for column in zip(*(line.cells for line in lines), strict=True)
    ]


def _is_table(columns: Sequence[_Column], records: list[list[str]], lines: Sequence[Row]) -> bool:
    """Whether the first row heads the rest, as in two addresses or a list of fields it does not."""
    labels = [column.label for column in columns if column.label]
    first = max(lines, key=len)
    if not all(column.label for column in columns[len(records) > 2 :]):
        return False
    texts = [[cell for cell in column if cell] for column in zip(*records, strict=True)]
    styled = labels[-1].look != first[-1].look and labels[0].bold == labels[-1].bold
    if len(columns) < 4 and any(shapes.field(column[0]) for column in texts if column):
        return False
    if not styled and (labels[0].look != labels[-1].look or labels[0].text.endswith(":")):
        return False
    if any(map(has_figures, texts[1:] if len(columns) == 2 and not styled else texts)):
        return styled or len(records) > 1 or len(columns) > 2
    digits = [{any(map(str.isdigit, cell)) for cell in column} for column in texts[1:]]
    if len(columns) == 2 and len(digits[0]) > 1:
        return False
    most = 1 if len(columns) == 2 else 3  # words; with more, the first row is a label and its value
    return all(label.text[0].isupper() and (styled or label.words <= most) for label in labels)
