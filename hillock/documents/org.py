"""Org files, read by way of the Markdown that they stand for, line for line."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import orgparse
from orgparse import inline

from hillock.documents import markdown, marks
from hillock.documents.characters import clean, verbatim
from hillock.documents.files import decode
from hillock.documents.parts import Draft, Part

_KEYWORD = re.compile(r"#\+(\w+): *(.*)")
_BLOCK = re.compile(r"#\+(begin|end)_(\w+).*", re.IGNORECASE)
_DRAWER = re.compile(r":(?:PROPERTIES|LOGBOOK):", re.IGNORECASE)
_PROPERTY = re.compile(r":([\w-]+): +(\S.*)")
_EMPHASIS = re.compile(r"(?<![^\s(])([/=~_+])(?=\S)((?:(?!\1).){1,300})(?<=\S)\1(?![^\s.,;:!?)])")
_AS_MARKDOWN = {"/": "*", "_": "*", "=": "`", "~": "`", "+": "~~"}
_STAMP = re.compile(r"[<\[](\d{4}-\d\d-\d\d)(?: [^\W\d]{2,3})?( [^<>\[\]]{1,30})?[>\]]")
_FENCE = "`" * 10
_unlinked: Callable[[str], str] = inline.to_plain_text


def draft(data: bytes, path: Path) -> Draft:
    text = verbatim(decode(data, path))
    lines = text.split("\n")
    # orgparse refuses a whole file for one impossible date, so it is shown only the outline.
    outline = [line if line.startswith(("*", "#+")) else "" for line in lines]
    root = orgparse.loadi(_STAMP.sub(r"\1\2", line) for line in outline)
    nodes: list[Any] = list(root[1:])
    starts = [node.linenumber for node in nodes]
    keywords = {m[1].lower(): clean(m[2]) for m in map(_KEYWORD.fullmatch, lines[:50]) if m}
    converted: list[str] = []
    fields: list[Part] = []
    for node, start, end in zip(
        [None, *nodes], [0, *starts], [*starts, len(lines) + 1], strict=True
    ):
        converted += [_heading(node)] if node else []
        subject = clean(node.heading) if node else keywords.get("title", path.stem)
        body = textwrap.dedent("\n".join(lines[start : end - 1])).split("\n")[: end - 1 - start]
        for number, line in enumerate(_body(body), start + 1):
            if isinstance(line, Part):
                fields.append(replace(line, lines=marks.only(number), subject=subject))
            converted.append("" if isinstance(line, Part) else line)
    found = markdown.of_text("\n".join(converted), path)
    parts = sorted([*found.parts, *fields], key=lambda part: marks.at(part.lines, 0) or 0)
    return Draft(parts, keywords.get("title", ""), keywords.get("date", ""), source=found.source)


def _heading(node: Any) -> str:
    text = _inline(node.heading)
    if node.todo:
        return f"- [{'x' if node.todo in node.env.done_keys else ' '}] {text}"
    return f"{'#' * min(node.level, 6)} {text}"


def _body(lines: Sequence[str]) -> Iterator[str | Part]:
    """A line of Markdown, or a property, for each line."""
    inside = ""
    ends = (at for at, line in enumerate(lines) if line.strip().upper() == ":END:")
    last_end = max(ends, default=0)  # a drawer that is never closed is none
    for at, line in enumerate(lines):
        bare = line.strip()
        block = _BLOCK.fullmatch(bare)
        if block and block[2].lower() in ("src", "example"):
            inside = "code" if block[1].lower() == "begin" else ""
            yield _FENCE
        elif inside == "code":
            yield line
        elif inside == "drawer":
            found = _PROPERTY.fullmatch(bare)
            inside = "" if bare.upper() == ":END:" else inside
            named = found and found[1].upper() not in ("ID", "CUSTOM_ID")
            text = found and f"{found[1].replace('_', ' ')}: {_unlinked(found[2])}"
            yield Part("field", clean(_STAMP.sub(r"\1\2", text))) if named and text else ""
        elif _DRAWER.fullmatch(bare) and at < last_end:
            inside = "drawer"
            yield ""
        elif bare.startswith(("#+", "# ")):
            yield ""
        else:
            yield line.replace("+", "|") if bare.startswith("|-") else _inline(line)


def _inline(text: str) -> str:
    text = _STAMP.sub(r"\1\2", _unlinked(text)).replace(" :: ", ": ")
    return _EMPHASIS.sub(lambda m: f"{_AS_MARKDOWN[m[1]]}{m[2]}{_AS_MARKDOWN[m[1]]}", text)
