"""PPTX: each slide's text under its title, then its notes. A slide counts as a page."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml.ns import qn

from hillock.documents import marks, wraps
from hillock.documents.characters import clean
from hillock.documents.office import archives
from hillock.documents.parts import HIDDEN, STRUCK, Draft, Omitted, Part
from hillock.documents.raised import superscript
from hillock.documents.tables import table

_WITH_TEXT = re.compile(r"ppt/(?:slides/slide|notesSlides/notesSlide)\d*\.xml")
_UNREAD = {
    "diagram": r"ppt/diagrams/data\d*\.xml",
    "chart": r"ppt/charts/chart\d*\.xml",
    "comment": r"ppt/comments/\w*\.xml",
}
_UNSEEN = {
    HIDDEN: ".//*[*/p:cNvPr[@hidden='1' or @hidden='true']]",
    STRUCK: ".//a:r[*[@strike!='noStrike']]",
    "running foot": ".//p:sp[*/*/p:ph[@type='ftr' or @type='dt']]",
    "": ".//p:sp[*/*/p:ph[@type='sldNum']]",
}
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)


def draft(data: bytes, path: Path) -> Draft:
    with archives.opened(data, path, "a PowerPoint file") as archive:
        parts, omitted, seen = [], list(archives.omitted(archive, _UNREAD)), set()
        for number, slide in enumerate(pptx.Presentation(io.BytesIO(data)).slides, 1):
            if slide.part in seen:  # a slide that is listed again would escape the size limit
                continue
            seen.add(slide.part)
            omitted += _take_unseen(slide)
            if slide.element.get("show") in ("0", "false"):
                held = [slide, *([slide.notes_slide] if slide.has_notes_slide else [])]
                text = " ".join(archives.text_in(one.element) for one in held)
                omitted.append(Omitted("hidden slide", text))
            else:
                found = wraps.mend(list(_slide(slide, number)))
                parts += [replace(part, pages=marks.only(number)) for part in found]
        return Draft(parts, source=archives.text(archive, _WITH_TEXT, "t"), omitted=tuple(omitted))


def _take_unseen(slide: Any) -> Iterator[Omitted]:
    """Take out of a slide what it hides, strikes out or only repeats."""
    for kind, query in _UNSEEN.items():
        for element in slide.element.xpath(query):
            element.getparent().remove(element)
            text = archives.text_in(element)
            yield from [Omitted(kind, text)] * bool(text.strip())


def _slide(slide: Any, number: int) -> Iterator[Part]:
    title = slide.shapes.title
    name = clean(" ".join(map(_text, title.text_frame.paragraphs))) if title is not None else ""
    body = list(_shapes(shape for shape in slide.shapes if shape != title))
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
        body += _paragraphs(notes, bulleted=False)
    if name or body:
        yield Part("heading", name or f"Slide {number}", 1)
    yield from body


def _shapes(shapes: Iterable[Any]) -> Iterator[Part]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        role = shape.placeholder_format.type if shape.is_placeholder else None
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes)
        elif getattr(shape, "has_table", False):
            yield from table(_grid(shape.table), headed=shape.table.first_row)
        elif shape.has_text_frame:
            yield from _paragraphs(shape.text_frame, role in _BULLETED)


def _paragraphs(frame: Any, bulleted: bool) -> Iterator[Part]:
    counts: dict[int, int] = {}
    for paragraph in frame.paragraphs:
        if not (text := "\n".join(filter(None, map(clean, _text(paragraph).split("\n"))))):
            continue
        level, numbered = paragraph.level, paragraph._p.xpath("a:pPr/a:buAutoNum")
        counts = {at: n for at, n in counts.items() if at < level + bool(numbered)}
        if numbered:
            counts[level] = counts.get(level, int(numbered[0].get("startAt", 1)) - 1) + 1
        item = bulleted or numbered or paragraph._p.xpath("a:pPr/a:buChar")
        yield Part("item", text, level, number=counts.get(level)) if item else Part("text", text)


def _text(paragraph: Any) -> str:
    found = [""]
    for run in paragraph._p.iterchildren(qn("a:r"), qn("a:fld"), qn("a:br")):
        text = "\n" if run.tag == qn("a:br") else run.findtext(qn("a:t")) or ""
        found.append(superscript(found[-1], text) if run.xpath("*[@baseline>0]") else text)
    return "".join(found)


def _grid(found: Any) -> Iterator[list[str]]:
    """Each row's texts, with a merged cell repeated in every place that it covers."""
    above: list[str] = []
    for row in found.rows:
        cells: list[str] = []
        for at, cell in enumerate(row.cells):
            if cell.is_spanned:
                cells.append("".join(above[at : at + 1] if cell._tc.vMerge else cells[-1:]))
            else:
                cells.append(clean(" ".join(map(_text, cell.text_frame.paragraphs))))
        yield (above := cells)
