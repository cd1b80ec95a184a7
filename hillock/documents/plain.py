"""Plain text, whose structure shows only in its layout."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hillock.documents import listings, marks, shapes, wraps
from hillock.documents.characters import clean, printable
from hillock.documents.files import decode
from hillock.documents.frontmatter import split_front_matter
from hillock.documents.listings import Run, indent_of
from hillock.documents.parts import Draft, Part
from hillock.documents.tables import table
from hillock.documents.talk.openings import is_conversation

_RULE = re.compile(r"[-=_*~#+|: ─═]{3,}")
_HASHES = re.compile(r"(#{1,6}) +(\S.*)")
_CELL_GAP = re.compile(r" ?\| ?|\t+| {3,}|(?<![.!?:,]) {2}")
_WEAKEST_LEVEL = 9  # of a heading that is known only by standing alone


def draft(data: bytes, path: Path) -> Draft:
    front, text = split_front_matter(decode(data, path))
    text = printable(text)
    body = _by_line(text) if is_conversation(text) else of_text(text).parts
    return replace(front, parts=[*front.parts, *body], source=text)


def _by_line(text: str) -> list[Part]:
    """The layout of a chat is its senders' own, and shows no heading, table or code."""
    lines = enumerate(map(clean, text.split("\n")), 1)
    return [Part("text", line, lines=marks.only(number)) for number, line in lines if line]


def of_text(text: str) -> Draft:
    found = list(listings.split(printable(text)))
    runs = [run for run in found if isinstance(run, Run)]
    margin = wraps.find_margin([[clean(line) for line in run.lines] for run in runs])
    later = (run.lines for run in runs[1:])
    parts: list[Part] = []
    item: Part | None = None  # the one that an indented paragraph would continue
    for run in found:
        if isinstance(run, Part):
            parts.append(run if item and run.level > item.level else replace(run, level=0))
            continue
        new = _read_run(run, next(later, []), margin, first=not parts)
        if item and new and new[0].kind == "text" and indent_of(run.lines[0]) > item.level:
            new[0] = replace(new[0], shared=2)
        else:
            item = None
        item = next((part for part in reversed(new) if part.kind == "item"), item)
        parts += new
    return Draft(parts, source=text)


def _read_run(whole: Run, following: list[str], margin: int | None, first: bool) -> list[Part]:
    """The parts of some lines that have blank lines around them."""
    run, numbers = whole
    parts: list[Part] = []
    if rows := _grid(run):
        ruled = (_RULE.fullmatch(line.strip()) for line in run)
        return list(
            table(rows, lines=[n for n, rule in zip(numbers, ruled, strict=True) if not rule])
        )
    start = 0
    for at in range(len(run)):
        line = clean(run[at])
        if _RULE.fullmatch(line):
            heading = None
        elif (heading := _marked(line, run[at + 1 : at + 2], at == start)) is None:
            if at == start and not (parts and parts[-1].level == _WEAKEST_LEVEL):
                rest = run[at + 1 : at + 40]
                heading = _unmarked(line, rest, following, margin, first and not parts)
            elif (
                shapes.shouts(line)
                and shapes.ends_sentence(run[at - 1].rstrip())
                and run[at + 1 : at + 2]
            ):
                heading = _unmarked(line, run[at + 1 : at + 40], following, margin, False)
            if heading is None:
                continue
        parts += _body(run[start:at], numbers[start:at], margin)
        parts += [replace(heading, lines=marks.only(numbers[at]))] if heading else []
        start = at + 1
    return parts + list(_body(run[start:], numbers[start:], margin))


def _marked(line: str, below: list[str], opens_run: bool) -> Part | None:
    """A heading that is underlined or starts with hashes."""
    if hashes := _HASHES.fullmatch(line):
        return Part("heading", hashes[2], len(hashes[1]))
    rule = below[0].strip() if below else ""
    if opens_run and _RULE.fullmatch(rule) and shapes.may_be_heading(line):
        return Part("heading", line, 1 if rule.startswith("=") else 2)
    return None


def _unmarked(
    line: str, rest: list[str], following: list[str], margin: int | None, first: bool
) -> Part | None:
    """A title or heading known by its capitals, its number or the prose beneath it."""
    below = [clean(other) for other in rest or following[:40]]
    if not below or not shapes.may_be_heading(line):
        return None
    number = shapes.SECTION_NUMBER.match(line)
    words = line[number.end() :] if number and not first else line
    if shapes.BULLET.match(line) and not number:
        return None
    if rest and wraps.joins([line, *below], margin)[0] and not shapes.shouts(line):
        return None
    over_prose = len(below[0]) > 200 or any(map(shapes.has_stop, below))
    if number and shapes.BULLET.match(line) and _numbered_item(below[0], rest):
        return None
    if shapes.field(line) and not (first and not rest and over_prose and _names_a_topic(line)):
        return None
    verbless = not shapes.may_be_sentence(words)
    if rest:  # with no blank line beneath, the first of several notes looks much the same
        among_names = below[0].istitle() and not re.search(r"[\d:]", below[0])
        label = (first or len(words.split()) <= 3) and not among_names and not number
        plain = verbless and shapes.is_capitalised(words) and (over_prose or label)
    else:
        over_fields = first and shapes.field(below[0]) is not None
        brief = over_fields or len(words.split()) <= 2 or shapes.is_capitalised(words)
        plain = (over_prose and (verbless or first or bool(number))) or (
            verbless and brief and (first or len(below) > 1)
        )
    if not (plain or (shapes.shouts(line) and (first or not shapes.shouts(below[0])))):
        return None
    if first and not shapes.BULLET.match(line) and (not rest or shapes.shouts(line)):
        return Part("heading", line, 0)
    level = number[1].count(".") + 2 if number else 2 if shapes.shouts(line) else _WEAKEST_LEVEL
    return Part("heading", line, level)


def _numbered_item(below: str, rest: list[str]) -> bool:
    """Whether the next line shows a numbered line to be one of a list."""
    number = shapes.SECTION_NUMBER.match(below)
    return bool(number and "." not in number[1]) or bool(rest and rest[0].startswith((" ", "\t")))


def _names_a_topic(line: str) -> bool:
    """Whether a lone first line with a colon can be a title, and is not the document's date."""
    return not line.lower().startswith("date")


def _body(lines: list[str], numbers: list[int], margin: int | None) -> Iterator[Part]:
    """The paragraphs and list items of a run of lines that holds no heading."""
    groups: list[tuple[Part, list[tuple[str, marks.Marks]]]] = []
    last = ""
    for raw, number in zip(lines, numbers, strict=True):
        line, indent, here = clean(raw), indent_of(raw), marks.only(number)
        bullet = shapes.BULLET.match(line)
        in_item = bool(groups) and groups[-1][0].kind == "item"
        if bullet and (in_item or not groups or not _wrapped_onto(last, bullet[0], margin)):
            item = Part("item", "", indent, number=shapes.item_number(bullet[0]))
            groups.append((item, [(line[bullet.end() :], here)]))
        elif groups:
            hangs = in_item and indent > groups[-1][0].level
            groups[-1][1].extend([(" " if hangs else "\n", ()), (line, here)])
        else:
            groups.append((Part("text", ""), [(line, here)]))
        last = line
    for shape, pieces in groups:
        text, starts = marks.joined(pieces)
        yield from wraps.unwrap(replace(shape, text=text, lines=starts), margin)


def _wrapped_onto(last: str, mark: str, margin: int | None) -> bool:
    """Whether a dash or a number starts its line only because the margin fell before it."""
    if margin is None or mark.startswith(("1.", "1)", "•", "*")):
        return False
    full = len(last) + len(mark) >= margin * 0.9
    return full and not shapes.ends_sentence(last) and not last.endswith(":")


def _grid(run: list[str]) -> list[list[str]] | None:
    """The cells of a run whose every line is cut alike by bars, tabs or wide gaps."""
    rows: list[list[str]] = []
    for line in map(str.strip, run):
        if _RULE.fullmatch(line):
            continue
        if len(line) > 1_000 or shapes.BULLET.match(line.replace("\t", " ")):
            return None
        rows.append([clean(cell) for cell in _CELL_GAP.split(line.strip("|").strip())])
        if len(rows[-1]) < 2 or len(rows[-1]) != len(rows[0]):
            return None
    return rows if len(rows) > 2 else None
