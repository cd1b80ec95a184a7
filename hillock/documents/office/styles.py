"""What a Word document's styles say of a paragraph or a run."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from docx.oxml.ns import qn

from hillock.documents.parts import HIDDEN, PLACEHOLDER, STRUCK

_OFF = ("0", "false", "off")
_HIDING = {"w:vanish": HIDDEN, "w:strike": STRUCK, "w:dstrike": STRUCK}
_DEEPEST = 30  # styles that are based on one another; this also ends a loop


def value(element: Any, *path: str) -> str | None:
    """The setting at a path below an element. A switch that is merely present is "on"."""
    found = None if element is None else element.find("/".join(map(qn, path)))
    return None if found is None else str(found.get(qn("w:val"), "on"))


def is_on(setting: str | None) -> bool:
    return setting is not None and setting not in _OFF


class Styles:
    def __init__(self, root: Any) -> None:
        self._by_id = {style.get(qn("w:styleId")): style for style in root.findall(qn("w:style"))}
        self._inherited: dict[tuple[str | None, tuple[str, ...]], str | None] = {}

    def names(self, paragraph: Any) -> list[str]:
        """The name of a paragraph's style, and the names of those that it is based on."""
        lineage = self._lineage(value(paragraph, "w:pPr", "w:pStyle"))
        return [(value(style, "w:name") or "").lower() for style in lineage]

    def of_paragraph(self, paragraph: Any, *path: str) -> str | None:
        style = value(paragraph, "w:pPr", "w:pStyle")
        return value(paragraph, "w:pPr", *path) or self._from(style, ("w:pPr", *path))

    def of_run(self, run: Any, paragraph_style: str | None, name: str) -> str | None:
        path = ("w:rPr", name)
        own = value(run, *path) or self._from(value(run, "w:rPr", "w:rStyle"), path)
        return own or self._from(paragraph_style, path)

    def hidden_as(self, run: Any, paragraph_style: str | None) -> str:
        """What a run is if it is hidden, struck out, or a form's prompt to type something."""
        if value(run, "w:rPr", "w:rStyle") == "PlaceholderText":
            return PLACEHOLDER
        found = (name for name in _HIDING if is_on(self.of_run(run, paragraph_style, name)))
        return _HIDING.get(next(found, ""), "")

    def _from(self, style_id: str | None, path: tuple[str, ...]) -> str | None:
        if (style_id, path) not in self._inherited:
            found = (value(style, *path) for style in self._lineage(style_id))
            self._inherited[style_id, path] = next(filter(None, found), None)
        return self._inherited[style_id, path]

    def _lineage(self, style_id: str | None) -> Iterator[Any]:
        for _ in range(_DEEPEST):
            if style_id is None or (style := self._by_id.get(style_id)) is None:
                return
            yield style
            style_id = value(style, "w:basedOn")
