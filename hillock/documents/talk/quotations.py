"""Tell what a mail says from the earlier mail that it quotes."""

from __future__ import annotations

import re
from itertools import pairwise
from pathlib import Path

from hillock.documents import web

_WROTE = re.compile(r"(?:On |[^@]*@|.*\d\d:\d\d).*\b(?:wrote|writes|said):")
_DIVIDER = re.compile(
    r"-{2,} ?(?:Original|Forwarded) Message ?-{2,}|Begin forwarded message:", re.I
)
_HEADER = re.compile(r"\*?(from|sent|date|to|cc|subject|reply-to):\*? *(.*)", re.IGNORECASE)
_QUOTE_MARKS = re.compile(r"^[> ]*> ?", re.MULTILINE)
_LONGEST_HEADER = 300


def split(text: str) -> tuple[str, str]:
    """A mail's own text, and what it quotes. Answers may stand between the quoted lines."""
    lines = text.split("\n")
    filled = [at for at, line in enumerate(lines) if line.strip()]
    quoted = {at for at in filled if lines[at].lstrip().startswith(">")}
    for index, at in enumerate(filled):
        near = [lines[one].strip()[:_LONGEST_HEADER] for one in filled[index : index + 3]]
        length = 0 if at in quoted else _attribution(near)
        marked = length and "".join(near[length : length + 1]).startswith(">")
        if marked:
            quoted.update(filled[index : index + length])
        elif at not in quoted and (length or _DIVIDER.fullmatch(near[0]) or _is_header(near)):
            quoted.update(range(at, len(lines)))  # with no marks, all the rest is quoted
            break
    own = ("" if at in quoted else line for at, line in enumerate(lines))
    return "\n".join(own), "\n".join(lines[at] for at in sorted(quoted))


def _attribution(near: list[str]) -> int:
    """How many lines "On Monday, Milo wrote:" takes, or 0."""
    if near[0].endswith(":"):
        before_quote = near[0].endswith(" wrote:") and "".join(near[1:2]).startswith(">")
        dated = _WROTE.fullmatch(near[0]) and re.search(r"@|\d[:/]\d|\d{4}", near[0])
        return int(bool(before_quote or dated))
    wrapped = near[0].startswith("On ") and not near[0].endswith(".") and "@" in "".join(near[:2])
    return 2 * bool(wrapped and _WROTE.fullmatch(" ".join(near[:2])))


def _is_header(near: list[str]) -> bool:
    """ "From:" and "To:" alone may be a journey."""
    labels = [found[1].lower() for found in map(_HEADER.fullmatch, near) if found]
    opens = len(labels) == 3 and labels[0] == "from"
    return opens and ("@" in "".join(near) or not {"sent", "subject"}.isdisjoint(labels))


def forwarded(quoted: str) -> tuple[dict[str, str], str] | None:
    """The header and the body of the message that a mail passes on."""
    lines = _QUOTE_MARKS.sub("", quoted).split("\n")
    header: dict[str, str] = {}
    for at, line in enumerate(map(str.strip, lines)):
        found = _HEADER.fullmatch(line)
        if found and found[1].lower() not in header:
            header[found[1].lower()] = found[2][:_LONGEST_HEADER]
        elif line and not _DIVIDER.fullmatch(line):
            return (header, "\n".join(lines[at:])) if header.get("from") else None
    return None


def as_text(markup: str, path: Path) -> str:
    """An HTML mail as the plain one that goes with it, with ">" before what it quotes."""
    return "\n\n".join(
        f"{'> ' * part.quoted}{'- ' * (part.kind == 'item')}{part.text}"
        for part in web.of_page(markup, path).parts
    )


def unflowed(text: str, drops_space: bool) -> str:
    """Join the lines of "format=flowed", where one that runs on ends in a space."""
    return re.sub(r"(?m)^(?!>|-- $)(.*) \n(?!>)", r"\1" if drops_space else r"\1 ", text)


def without_headers(quoted: str) -> str:
    lines = map(str.strip, _QUOTE_MARKS.sub("", quoted).split("\n"))
    return " ".join(
        line
        for line in lines
        if not (_HEADER.fullmatch(line) or _DIVIDER.fullmatch(line) or line.endswith("wrote:"))
        and not (line.startswith("On ") and re.search(r"\d:\d\d", line))
    )


def word_pairs(text: str) -> set[int]:
    return set(map(hash, pairwise(re.findall(r"\w+", text))))
