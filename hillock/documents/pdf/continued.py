"""Make one table of one that runs over several pages, and turn it into parts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from hillock.documents import shapes
from hillock.documents.cells import kind
from hillock.documents.parts import Part
from hillock.documents.pdf.lines import PageLine, PageTable, has_figures
from hillock.documents.tables import table

_NOT_THE_NAME = re.compile(r"\bcont(?:inued|['’]?d)?\b|[\W_]")


def with_tables(lines: Sequence[PageLine]) -> Iterator[PageLine | Part]:
    """The lines, and each table's rows together. What stood between its pages comes after it."""
    kept: list[PageLine] = []
    seen: set[str] = set()
    last, since = None, 0
    for line in lines:
        if not line.table:
            kept.append(line)
            continue
        between = kept[since:]
        seen.update(_name(one) for one in between if one.page < line.page)
        titles = [one for one in between if one.page == line.page and _is_title(one, line)]
        follows = last and last.head == line.table.head and last.pages[-1] == line.page - 1
        if last and follows and all(_name(title) in seen or not _name(title) for title in titles):
            last.rows.extend(line.table.rows)
            last.pages.extend(line.table.pages)
            kept[since:] = [one for one in between if one not in titles]
        else:
            kept.append(line)
            last = line.table
        seen.update(map(_name, between))
        since = len(kept)
    for line in kept:
        yield from chain(*map(_parts, _abreast(line.table))) if line.table else [line]


def _name(line: PageLine) -> str:
    return _NOT_THE_NAME.sub("", line.text.lower())


def _is_title(line: PageLine, table: PageLine) -> bool:
    stands_out = line.bold or line.size > 1.1 * table.size
    return stands_out and not line.is_field and shapes.may_be_heading(line.text)


def _abreast(found: PageTable) -> list[PageTable]:
    """Pay and deductions, each with its Amount, are two tables."""
    header = found.head[-1]
    cut = header.index(header[-1]) + 1
    if len(found.head) > 1 or not 1 < cut < len(header) - 1:
        return [found]
    names, amounts = ([row[at] for row in found.rows] for at in (cut, -1))
    if has_figures(names) or not has_figures(amounts):
        return [found]
    return [
        replace(found, head=[header[side]], rows=[row[side] for row in found.rows])
        for side in (slice(cut), slice(cut, None))
    ]


def _parts(found: PageTable) -> Iterator[Part]:
    if {kind(row[0]) for row in found.rows if row[0] and len(set(row)) > 1} == {"day"}:
        for above, row in pairwise(found.rows):  # a statement prints each day only once
            row[0] = row[0] or above[0] * bool(kind(above[0]))
    pages = found.pages[:1] * len(found.head) + found.pages
    parts = list(table(found.head + found.rows, headed=True, lines=pages))
    rows = [part for part in parts if part.kind == "row"]
    for part in parts:
        cells = part.text.split(" | ")
        part = replace(part, pages=part.lines, lines=())
        # One row that nothing names is a set of labels, each above its value.
        if part.kind == "row" and len(rows) == 1 and not re.fullmatch(r"\D+", cells[0]):
            for label, cell in zip(part.columns, cells, strict=True):
                text = f"{label}: {cell}" if label and cell else label + cell
                yield Part("field" if label and cell else "text", text, pages=part.pages)
        else:
            yield part
