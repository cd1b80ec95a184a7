"""The rows that an answer cites or was worked out from, as a table."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from hillock.cli.display.labels import count, origin
from hillock.cli.screen import Part, Screen
from hillock.results import Citation, Working

_BAR_CELLS = 24


def cited(screen: Screen, citations: Sequence[Citation], most: int = 1) -> bool:
    """Show rows under their headers. False, with nothing shown, unless all of them are rows."""
    if not all(any(each.columns) and _rows(each) for each in citations):
        return False
    is_numbered = len(citations) > 1
    for columns, run in groupby(enumerate(citations[:most], 1), lambda pair: pair[1].columns):
        rows: list[list[Part]] = []
        for at, each in run:
            number, place = (
                [(f"{at}.", "dim")] * is_numbered,
                [(f"({origin(each)})", "dim")] * (most > 1),
            )
            rows += [[*number, *((cell, "cyan") for cell in row), *place] for row in _rows(each)]
        screen.table(rows, [""] * is_numbered + list(columns), indent=2)
    if (more := len(citations) - most) > 0:
        screen.line((f"and {more:,} more, which `ask --json` lists", "dim"), indent=2)
    return True


def worked(screen: Screen, working: Working) -> None:
    header, *rows = working.table
    if working.operation == "group" and screen.out.is_terminal:
        screen.table(
            ([*row, (bar, "cyan")] for row, bar in zip(rows, _bars(rows), strict=True)),
            header,
            indent=2,
        )
    else:
        screen.table(rows, header, indent=2)
    if working.operation != "group" and working.rows > len(rows):
        screen.line((f"from {count(working.rows, 'row')} in all", "dim"), indent=2)


def _rows(each: Citation) -> list[list[str]]:
    """The cells of each line but the header. Empty if the quote holds more than rows."""
    rows = [line.split(" | ") for line in each.quote.split("\n")]
    rows = [row for row in rows if row != list(filter(None, each.columns))]
    return rows if all(len(row) == len(each.columns) for row in rows) else []


def _bars(rows: Sequence[Sequence[str]]) -> list[str]:
    """For the last column. Figures in different units are not drawn against each other."""
    from hillock.english import amounts

    found = [next(iter(amounts.found_in(row[-1])), None) for row in rows]
    sizes = [abs(one.number) if one else 0 for one in found]
    if not any(sizes) or len({one.unit for one in found if one}) > 1:
        return [""] * len(rows)
    return ["█" * round(_BAR_CELLS * size / max(sizes)) or "▏" * bool(size) for size in sizes]
