"""Plain text, whose structure shows only in its layout."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from hillock.documents import shapes, wraps
from hillock.documents.characters import MAX_BLOCK_CHARS, clean, printable
from hillock.documents.files import decode
from hillock.documents.frontmatter import split_front_matter
from hillock.documents.parts import Draft, Part
from hillock.documents.tables import table

_RULE = re.compile(r"[-=_*~#+|: ─═]{3,}")
_HASHES = re.compile(r"(#{1,6}) +(\S.*)")
_CELL_GAP = re.compile(r" ?\| ?|\t+| {3,}|(?<![.!?:,]) {2}")
_WEAKEST_LEVEL = 9  # of a heading that is known only by standing alone


def draft(data: bytes, path: Path) -> Draft:
    front, text = split_front_matter(decode(data, path))
    lines = printable(text).splitlines()
    runs = [list(run) for filled, run in groupby(lines, lambda x: bool(x.strip())) if filled]
    margin = wraps.find_margin([[clean(line) for line in run] for run in runs])
    parts: list[Part] = []
    for at, run in enumerate(runs):
        following = runs[at + 1] if at + 1 < len(runs) else []
        parts += _read_run(run, following, margin, first=not parts)
    return Draft(front.parts + parts, front.title, front.dated, front.warnings)


def _read_run(run: list[str], following: list[str], margin: int | None, first: bool) -> list[Part]:
    """The parts of some lines that have blank lines around them."""
    parts: list[Part] = []
    if rows := _grid(run):
        return list(table(rows))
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
        parts += _body(run[start:at], margin)
        parts += [heading] if heading else []
        start = at + 1
    return parts + list(_body(run[start:], margin))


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


def _body(lines: list[str], margin: int | None) -> Iterator[Part]:
    """The paragraphs and list items of a run of lines that holds no heading."""
    groups: list[tuple[int | None, list[str]]] = []  # an item's indent, or None, and the lines
    for raw in lines:
        line = clean(raw)
        indent = len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip())
        bullet = shapes.BULLET.match(line)
        if bullet and not (groups and _wrapped_onto(groups[-1], bullet[0], margin)):
            groups.append((indent, [line[bullet.end() :]]))
        elif groups and (depth := groups[-1][0]) is not None and indent > depth:
            held = groups[-1][1]  # bounded, because each addition copies it
            held[-1:] = (
                [f"{held[-1]} {line}"] if len(held[-1]) < MAX_BLOCK_CHARS else [held[-1], line]
            )
        elif groups:
            groups[-1][1].append(line)
        else:
            groups.append((None, [line]))
    for depth, group in groups:
        head, *others = wraps.unwrap(group, margin)
        yield Part("text", head) if depth is None else Part("item", head, depth)
        yield from (Part("text", other) for other in others)


def _wrapped_onto(group: tuple[int | None, list[str]], mark: str, margin: int | None) -> bool:
    """Whether a dash or a number starts its line only because the margin fell before it."""
    depth, lines = group
    if depth is not None or margin is None or mark.startswith(("1.", "1)", "•", "*")):
        return False
    last = lines[-1]
    return (
        len(last) + len(mark) >= margin * 0.9 and not shapes.ends_sentence(last) and last[-1] != ":"
    )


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
