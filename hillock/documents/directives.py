"""What the directives and roles of reStructuredText and MyST show to a reader.

Any project may define its own, so one that is not known here is read for its text.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from typing import Literal, NamedTuple

from hillock.documents import shapes
from hillock.documents.web import LINE

_CODE = re.compile(
    r"code(?:-block|-cell)?|sourcecode|parsed-literal|doctest|test(?:code|output)|math"
)
# These steer the build, or stand for another file.
_UNREAD = re.compile(
    r"toctree|contents|index|meta|raw|image|(?:literal)?include|highlight|sectnum|tabularcolumns"
    r"|(?:default-)?role|default-domain|(?:py:)?currentmodule"
)
_UNTITLED = re.compile(r"figure|container|only|div|grid|rst-class")  # the argument is not shown
_ADMONITIONS = re.compile(r"attention|caution|danger|error|hint|important|note|tip|warning|seealso")
_VERSION = re.compile(r"version-?(added|changed|removed)|(?:version-)?(deprecated)")
_TAB = re.compile(r"(?:\w+-)?tab(?:-item)?")
_OPTION = re.compile(r":([\w-]+):(?:\s+(.*))?")
_TITLED_TARGET = re.compile(r"(.*\S)\s+<[^<>]+>", re.DOTALL)


class Reading(NamedTuple):
    body: Literal["code", "content", "nothing"]
    start: int = 0  # the line at which the body starts; 0 is that of the argument
    label: str = ""  # as marked up
    is_tab: bool = False
    is_heading: bool = False


def read(name: str, lines: Sequence[str], may_be_code: bool = True) -> Reading:
    """`lines` are the directive's argument, which may be empty, and then the lines below it."""
    name, label = name.lower(), lines[0].strip()
    if _UNREAD.fullmatch(name):
        return Reading("nothing")
    start, options = _options(lines)
    if _ADMONITIONS.fullmatch(name):
        runs_on = label and start == 1
        return Reading("content", 0) if runs_on else Reading("content", start, label)
    if _CODE.fullmatch(name):
        if name == "math" and label:
            return Reading("code", 0)
        return Reading("code", start, options.get("caption", ""))
    if version := _VERSION.fullmatch(name):
        number, _, remark = label.partition(" ")
        label = f"{(version[1] or version[2]).title()} in version {number}"
        return Reading("content", start, f"{label}: {remark}" if remark else label)
    label = "" if _UNTITLED.fullmatch(name) else label
    is_code = may_be_code and shapes.is_code(lines[start:])
    is_tab = bool(_TAB.fullmatch(name))
    return Reading("code" if is_code else "content", start, label, is_tab, name == "rubric")


def _options(lines: Sequence[str]) -> tuple[int, dict[str, str]]:
    """The line after a directive's options, and their values."""
    at, found = 1, {}
    if len(lines) > 1 and lines[1].strip() == "---":  # MyST's other way to write them
        ends = (end + 1 for end in range(2, len(lines)) if lines[end].strip() == "---")
        return next(ends, 1), {}
    while at < len(lines):
        if option := _OPTION.fullmatch(lines[at].rstrip()):
            found[option[1]] = option[2] or ""
        elif not (found and lines[at].startswith(" ") and lines[at].strip()):
            break
        at += 1
    return at, found


def label_end(label: str, has_body: bool) -> str:
    """A colon after a label shows that it is no sentence of its own."""
    return ":" if has_body and not (label.endswith(":") or shapes.ends_sentence(label)) else ""


def code_html(text: str, line: int) -> str:
    return f'<pre {LINE}="{line}">{escape(text)}</pre>'


def role_text(name: str, text: str) -> str:
    """A cross-reference shows its title, or else the name of its target."""
    if titled := _TITLED_TARGET.fullmatch(text) if text.endswith(">") else None:
        return titled[1]
    if name.lower() in ("pep", "rfc"):
        return f"{name.upper()} {text}"
    return text.rpartition(".")[2] if re.fullmatch(r"~[\w.]+", text) else text
