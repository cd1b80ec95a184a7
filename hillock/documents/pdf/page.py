"""What is drawn on a page: its text, its lines, and the boxes that those make."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode
from typing import Any

from pdfminer.layout import LTChar
from pdfplumber.page import Page as PlumberPage
from pdfplumber.table import merge_edges
from pdfplumber.utils.geometry import filter_edges, obj_to_edges

from hillock.documents.characters import clean
from hillock.documents.pdf import spans
from hillock.documents.pdf.spans import Span

Rule = tuple[float, float, float]  # a horizontal line: y, left, right
Box = tuple[float, float, float, float]  # left, top, right, bottom

_USUAL_SIZE = 10.0  # a font of bitmaps may state no size that means anything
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


class _Drawn(PlumberPage):
    """pdfplumber spends a third of its time on attributes of characters that are not needed."""

    def process_object(self, obj: Any) -> dict[str, Any]:
        if not isinstance(obj, LTChar):
            return super().process_object(obj)
        left, bottom = self.mediabox[0], self.mediabox[1] + self.height
        return {
            "object_type": "char",
            "text": obj.get_text(),
            "x0": left + obj.x0,
            "x1": left + obj.x1,
            "y": bottom - obj.matrix[5],
            "bottom": bottom - obj.y0,
            "size": obj.size if obj.size > 1 else _USUAL_SIZE,
            "font": str(obj.fontname),
            "ink": obj.graphicstate.ncolor,
            "turn": _turn(*obj.matrix[:2]),
        }


def _turn(across: float, up: float) -> int:
    """By how many degrees the page must be turned for a character to be upright."""
    return 0 if abs(up) <= 0.2 * abs(across) else 90 if up > 0 else 270


def read(source: PlumberPage) -> Page:
    drawn = _Drawn(source.pdf, source.page_obj, source.page_number)
    if drawn.chars and (turn := mode(char["turn"] for char in drawn.chars)):
        drawn.page_obj.rotate = drawn.page_obj.attrs["Rotate"] = (drawn.rotation + turn) % 360
        drawn = _Drawn(source.pdf, source.page_obj, source.page_number)
    try:
        # Shading has edges too, but Word shades each line of a cell, so drawn lines go first.
        lines = _edges([shape for shape in drawn.rects + drawn.lines if _is_line(shape)])
        edges = _edges(drawn.rects + drawn.lines)
        grids = _grids(drawn, lines) + (_grids(drawn, edges) if edges != lines else [])
        walls = [(edge["x0"], edge["top"], edge["bottom"]) for edge in lines["v"]]
        return Page(
            drawn.page_number,
            drawn.height,
            spans.read([char for char in drawn.chars if not char["turn"]], walls),
            sorted((edge["top"], edge["x0"], edge["x1"]) for edge in edges["h"]),
            grids,
            clean("".join(char["text"] for char in drawn.chars if char["turn"])),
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


def _grids(drawn: _Drawn, edges: dict[str, list[Any]]) -> list[list[Box]]:
    if min(map(len, edges.values())) < 3 or len(edges["h"]) * len(edges["v"]) > _MAX_CROSSINGS:
        return []
    settings = {
        **dict.fromkeys(("horizontal_strategy", "vertical_strategy"), "explicit"),
        **{"explicit_horizontal_lines": edges["h"], "explicit_vertical_lines": edges["v"]},
    }
    return [table.cells for table in drawn.find_tables(settings)]
