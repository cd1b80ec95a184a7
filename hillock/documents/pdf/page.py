"""What is drawn on a page: its text, its lines, and the boxes that those make."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pdfplumber.page import Page as Drawn
from pdfplumber.table import merge_edges
from pdfplumber.utils import filter_edges, obj_to_edges

from hillock.documents.characters import clean
from hillock.documents.pdf import spans
from hillock.documents.pdf.spans import Span

Rule = tuple[float, float, float]  # a horizontal line: y, left, right
Box = tuple[float, float, float, float]  # left, top, right, bottom

_THIN = 3  # points; a filled shape no wider than this is a line
# The search for boxes takes the square of their number, and a page with more is a chart or a map.
_MAX_CROSSINGS = 20_000


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    height: float
    spans: Sequence[Span]
    rules: Sequence[Rule] = ()
    grids: Sequence[Sequence[Box]] = ()  # each a set of boxes that touch
    sideways: str = ""  # text that runs up or down the page


def read(drawn: Drawn) -> Page:
    if drawn.chars and (turn := Counter(map(spans.turn, drawn.chars)).most_common(1)[0][0]):
        drawn.close()
        drawn.page_obj.rotate = drawn.page_obj.attrs["Rotate"] = (drawn.rotation + turn) % 360
        drawn = Drawn(drawn.pdf, drawn.page_obj, drawn.page_number)
    try:
        # Shading has edges too, but Word shades each line of a cell, so drawn lines go first.
        lines = _edges([shape for shape in drawn.rects + drawn.lines if _is_line(shape)])
        edges = _edges(drawn.rects + drawn.lines)
        grids = _grids(drawn, lines) + (_grids(drawn, edges) if edges != lines else [])
        walls = [(edge["x0"], edge["top"], edge["bottom"]) for edge in lines["v"]]
        return Page(
            drawn.page_number,
            drawn.height,
            spans.read([char for char in drawn.chars if not spans.turn(char)], walls),
            sorted((edge["top"], edge["x0"], edge["x1"]) for edge in edges["h"]),
            grids,
            clean("".join(char["text"] for char in drawn.chars if spans.turn(char))),
        )
    finally:
        drawn.close()


def _is_line(shape: Any) -> bool:
    return bool(shape["stroke"]) or min(shape["width"], shape["height"]) <= _THIN


def _edges(shapes: list[Any]) -> dict[str, list[Any]]:
    """The shapes' sides by direction, with those that continue one another made one."""
    straight = (shape for shape in shapes if "rect" in shape["object_type"] or _is_level(shape))
    edges = merge_edges([edge for shape in straight for edge in obj_to_edges(shape)], *[_THIN] * 4)
    return {way: filter_edges(edges, way, min_length=2 * _THIN) for way in "hv"}


def _is_level(line: Any) -> bool:
    return not (line["width"] and line["height"])


def _grids(drawn: Drawn, edges: dict[str, list[Any]]) -> list[list[Box]]:
    if min(map(len, edges.values())) < 3 or len(edges["h"]) * len(edges["v"]) > _MAX_CROSSINGS:
        return []
    settings = {
        **dict.fromkeys(("horizontal_strategy", "vertical_strategy"), "explicit"),
        **{"explicit_horizontal_lines": edges["h"], "explicit_vertical_lines": edges["v"]},
    }
    return [table.cells for table in drawn.find_tables(settings)]
