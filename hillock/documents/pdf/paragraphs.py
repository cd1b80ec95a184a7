"""Join a PDF's lines into headings, items and paragraphs, across columns and pages."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_low

from hillock.documents import shapes, wraps
from hillock.documents.parts import Part
from hillock.documents.pdf.continued import with_tables
from hillock.documents.pdf.lines import PageLine

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# Halves of compounds that keep their hyphen even when the document shows no other spelling.
_FIRST_HALVES = re.compile(
    r"well|self|half|full|two|three|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_SECOND_HALVES = re.compile(r"based|known|owned|term|scale|class|level|related|year|month")
_PRICE = re.compile(r"[$£€¥₹] ?[\d,.]+$")
_CAPTION = re.compile(r"(?i)table \d[\d.-]*[.:] ")
_TABLE_CHARS = 100
_INDENT = 8  # points
_MAX_DRAWN_ITEM_CHARS = 200
_PLAIN_HEADING_LEVEL = 20  # below any heading in larger type


@dataclass(frozen=True)
class _Style:
    """What is usual in one document."""

    size: float
    bold: bool
    leading: float  # from baseline to baseline, in units of the type size
    margin: int | None
    words: frozenset[str]


def parts(lines: Sequence[PageLine]) -> list[Part]:
    arranged = [_field(one) if isinstance(one, PageLine) else one for one in with_tables(lines)]
    style = _usual(lines)
    runs = _runs(arranged, style)
    sizes = sorted({line.size for line in lines}, reverse=True)
    found: list[Part] = []
    for run in runs:
        if isinstance(run, Part):
            found.append(run)
        elif level := _heading_level(run, style, sizes):
            part = _joined(run, style)
            found.append(replace(part, kind="heading", text=part.text.lstrip("• "), level=level))
        elif len(run) < 4 and _CAPTION.match(run[0].text):
            found.append(replace(_joined(run, style), leads=True))
        else:
            found += _paragraphs(run, style)
    return _title_first(list(_with_drawn_bullets(found)))


def _title_first(found: list[Part]) -> list[Part]:
    """The one heading in the largest type is the title, though on a bill it seldom comes first."""
    levels = {at: part.level for at, part in enumerate(found) if part.kind == "heading"}
    highest = min([*levels.values(), _PLAIN_HEADING_LEVEL - 1])
    top = [at for at, level in levels.items() if level == highest]
    if len(top) != 1 or top[0] not in list(levels)[:3] or found[at := top[0]].pages[0][1] != 1:
        return found
    before = (replace(part, kind="text") if part.kind == "heading" else part for part in found[:at])
    return [found[at], *before, *found[at + 1 :]]


def _field(line: PageLine) -> PageLine | Part:
    return Part("field", line.text, pages=((0, line.page),)) if line.is_field else line


def _with_drawn_bullets(found: Sequence[Part]) -> Iterator[Part]:
    """A browser draws bullets as shapes, so an item shows only by its indent under a lead-in."""
    lead: Part | None = None
    for part in found:
        indented = lead and part.level > lead.level and len(part.text) <= _MAX_DRAWN_ITEM_CHARS
        if part.kind == "text" and indented:
            yield replace(part, kind="item")
        else:
            lead = part if part.kind == "text" and part.text.endswith(":") else None
            yield part


def _usual(lines: Sequence[PageLine]) -> _Style:
    types: Counter[tuple[float, bool]] = Counter()
    for line in lines:
        types[line.size, line.bold] += len(line.text) or _TABLE_CHARS
    size, bold = types.most_common(1)[0][0]
    # Most of a bill's words may be small print.
    size = max(size, median_low(line.size for line in lines))
    steps = [
        (round((line.y - above.y) / size, 1), line.text[:1].islower())
        for above, line in pairwise(lines)
        if above.page == line.page and above.size == line.size == size > 0 and line.y > above.y
    ]
    within = Counter(step for step, runs_on in steps if runs_on)  # surely inside a paragraph
    leading = within.most_common(1)[0][0] if within else 1.3
    texts = [line.text for line in lines if line.text and not line.is_field]
    words = frozenset(word for text in texts for word in _WORD.findall(text.lower()))
    return _Style(size, bold, leading, wraps.find_margin([texts]), words)


def _runs(arranged: Sequence[PageLine | Part], style: _Style) -> list[list[PageLine] | Part]:
    runs: list[list[PageLine] | Part] = []
    body: list[PageLine] = []  # the latest run in the usual type
    for line in arranged:
        if isinstance(line, Part):
            runs.append(line)
            continue
        last = runs[-1] if runs else None
        if isinstance(last, list) and _follows(last[-1], line, style):
            last.append(line)
        elif body and line.size == style.size and _resumes(body[-1], line):
            body.append(line)
        else:
            runs.append(run := [line])
            if line.size >= style.size:
                body = run
    return runs


def _follows(above: PageLine, line: PageLine, style: _Style) -> bool:
    """Whether the layout shows no new paragraph between two lines."""
    if abs(above.size - line.size) > 0.6:
        return False
    if above.bold != line.bold and not line.text[0].islower():
        return False
    ended = shapes.ends_sentence(above.text)
    if line.page != above.page or line.y < above.y - 1:
        return not ended and line.size < style.size * 1.1
    if line.y - above.y > (style.leading * 1.25 + 0.05) * line.size:
        return False
    return not (ended and line.x - above.x > 0.8 * line.size)


def _resumes(above: PageLine, line: PageLine) -> bool:
    """Whether a sentence goes on after the footnotes or the table that ended its page."""
    moved = line.page != above.page or line.y < above.y
    return moved and wraps.runs_on(above.text, line.text) and above.size == line.size


def _heading_level(run: Sequence[PageLine], style: _Style, sizes: list[float]) -> int | None:
    text = " ".join(line.text for line in run)
    if len(run) > 3 or not shapes.may_be_heading(text.removesuffix("?")):
        return None
    if _PRICE.search(text) or len(text) < 2:
        return None
    if run[0].size >= style.size * 1.12:
        return min(sizes.index(run[0].size) + 1, _PLAIN_HEADING_LEVEL - 1)
    number = shapes.SECTION_NUMBER.match(text)
    if (
        len(run) == 1
        and not shapes.field(text)
        and ((run[0].bold and not style.bold) or shapes.shouts(text))
    ):
        return _PLAIN_HEADING_LEVEL + (number[1].count(".") if number else 0)
    return None


def _paragraphs(run: Sequence[PageLine], style: _Style) -> Iterator[Part]:
    texts = [line.text for line in run]
    # Letters differ in width, so full lines differ more in length than typed ones do.
    wrapped = any(wraps.runs_on(*pair) for pair in pairwise(texts))
    margin = (len(run) > 3 and wraps.find_margin([texts])) or style.margin
    margin = margin and int(margin * (0.8 if wrapped else 0.94))
    group = [run[0]]
    for (above, line), joined in zip(pairwise(run), wraps.joins(texts, margin), strict=True):
        bullet = shapes.BULLET.match(line.text)
        in_item = shapes.BULLET.match(group[0].text)
        if bullet and (
            in_item or not joined or shapes.has_stop(above.text[-8:]) or "•" in bullet[0]
        ):
            joined = False
        elif in_item and line.x > group[0].x + 2:  # a hanging indent
            joined = True
        if not joined:
            yield _paragraph(group, style)
            group = []
        group.append(line)
    yield _paragraph(group, style)


def _paragraph(lines: Sequence[PageLine], style: _Style) -> Part:
    bullet = shapes.BULLET.match(lines[0].text)
    if not bullet:
        return replace(_joined(lines, style), level=round(lines[0].x / _INDENT))
    first = replace(lines[0], text=lines[0].text[bullet.end() :])
    level, number = round(first.x / _INDENT), shapes.item_number(bullet[0])
    return replace(_joined([first, *lines[1:]], style), kind="item", level=level, number=number)


def _joined(lines: Sequence[PageLine], style: _Style) -> Part:
    texts, pages, length = [], [(0, lines[0].page)], 0
    for line, following in pairwise(lines):
        texts.append(_line_end(line.text, following.text, style.words))
        length += len(texts[-1])
        if following.page != line.page:
            pages.append((length, following.page))
    return Part("text", "".join([*texts, lines[-1].text]), pages=tuple(pages))


def _line_end(text: str, following: str, known: frozenset[str]) -> str:
    """A line as it reads when the next is put straight after it."""
    if not wraps.is_broken(text, following):
        return f"{text} " if text else text
    head, tail = text[:-1].rpartition(" ")[2], _WORD.match(following)
    if not tail or not head[-1].isalpha() or (tail[0][0].isupper() and not head.isupper()):
        return text
    first, second = _WORD.findall(head.lower())[-1], tail[0].lower()
    if first + second in known:
        return text[:-1]
    compound = (
        f"{first}-{second}" in known
        or "-" in first + second
        or _FIRST_HALVES.fullmatch(first)
        or _SECOND_HALVES.fullmatch(second)
    )
    return text if compound else text[:-1]
