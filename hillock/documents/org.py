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
from hillock.documents.checklists import DROPPED
from hillock.documents.files import decode
from hillock.documents.parts import Draft, Omitted, Part

_KEYWORD = re.compile(r"#\+(\w+): *(.*)")
_BLOCK = re.compile(r"#\+(begin|end)_(\w+).*", re.IGNORECASE)
# By its first line, the last line and the kind of each stretch that is not read.
_UNREAD = {"#+BEGIN_COMMENT": ("#+END_COMMENT", "comment"), ":LOGBOOK:": (":END:", "logbook")}
# Most people set their keywords in Emacs, and not in the file.
_OPEN = "TODO NEXT STARTED DOING WAIT WAITING HOLD SOMEDAY MAYBE"
_DROPPED = "CANCELLED CANCELED KILL ABANDONED DROPPED WONTFIX"
_PARTLY_DONE = re.compile(
    r"^( *(?:[-+*]|\d+[.)]) )\[-\]"
)  # in Markdown that box is a dropped task's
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
    known = orgparse.OrgEnv(_OPEN.split(), ["DONE", *_DROPPED.split()], path.name)
    root = orgparse.loadi((_STAMP.sub(r"\1\2", line) for line in outline), path.name, known)
    nodes: list[Any] = list(root[1:])
    starts = [node.linenumber for node in nodes]
    keywords = {m[1].lower(): clean(m[2]) for m in map(_KEYWORD.fullmatch, lines[:50]) if m}
    converted: list[str] = []
    fields: list[Part] = []
    omitted: list[Omitted] = []
    commented = 0  # the level of the heading whose whole tree is a comment
    for node, start, end in zip(
        [None, *nodes], [0, *starts], [*starts, len(lines) + 1], strict=True
    ):
        if node and not 0 < commented < node.level:
            commented = node.level * (node.heading.partition(" ")[0] == "COMMENT")
            omitted += [Omitted("comment")] * bool(commented)
        if commented:
            converted += [""] * (end - start)
            continue
        converted += [_heading(node)] if node else []
        subject = clean(node.heading) if node else keywords.get("title", path.stem)
        body = textwrap.dedent("\n".join(lines[start : end - 1])).split("\n")[: end - 1 - start]
        for number, line in enumerate(_body(body), start + 1):
            if isinstance(line, Part):
                fields.append(replace(line, lines=marks.only(number), subject=subject))
            omitted += [line] if isinstance(line, Omitted) else []
            converted.append(line if isinstance(line, str) else "")
    found = markdown.of_text("\n".join(converted), path)
    return replace(
        found,
        parts=sorted([*found.parts, *fields], key=lambda part: marks.at(part.lines, 0) or 0),
        title=keywords.get("title", ""),
        dated=keywords.get("date", ""),
        omitted=(*omitted, *found.omitted),
    )


def _heading(node: Any) -> str:
    """Of the keywords that close a task, a file's first says that it was done."""
    text, closing = _inline(node.heading), node.env.done_keys
    if not node.todo:
        return f"{'#' * min(node.level, 6)} {text}"
    if node.todo not in closing:
        return f"- [ ] {text}"
    if node.todo in ("DONE", closing[0]) and node.todo not in _DROPPED.split():
        return f"- [x] {text}"
    return f"- {DROPPED} {node.todo} {text}"


def _body(lines: Sequence[str]) -> Iterator[str | Part | Omitted]:
    """For each line, a line of Markdown, a property, or what it opens that is not read."""
    inside = ""
    # A drawer or a comment that is never closed is none.
    last = {line.strip().upper(): at for at, line in enumerate(lines)}
    for at, line in enumerate(lines):
        bare = line.strip()
        block = _BLOCK.fullmatch(bare)
        if inside in _UNREAD:
            inside = "" if bare.upper() == _UNREAD[inside][0] else inside
            yield ""
        elif block and block[2].lower() in ("src", "example"):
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
        elif (word := bare.upper().partition(" ")[0]) == ":PROPERTIES:" and at < last.get(
            ":END:", 0
        ):
            inside = "drawer"
            yield ""
        elif word in _UNREAD and at < last.get(_UNREAD[word][0], 0):
            inside = word
            yield Omitted(_UNREAD[word][1])
        elif bare.startswith(("#+", "# ")):
            yield Omitted("comment") if word == "#" else ""
        else:
            line = _PARTLY_DONE.sub(r"\1[/]", line)
            yield line.replace("+", "|") if bare.startswith("|-") else _inline(line)


def _inline(text: str) -> str:
    text = _STAMP.sub(r"\1\2", _unlinked(text)).replace(" :: ", ": ")
    return _EMPHASIS.sub(lambda m: f"{_AS_MARKDOWN[m[1]]}{m[2]}{_AS_MARKDOWN[m[1]]}", text)
