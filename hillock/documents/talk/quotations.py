"""Tell what a mail says from the earlier mail that it quotes or forwards, in any language."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

# What programs put before a subject, each perhaps after a server's tag such as "[EXTERNAL]".
_PREFIX = re.compile(
    r"(?:(?:(?:\[[^\[\]]{1,30}\]|\W{0,3}EXT[A-Z]*\W{1,3}) ?){0,3}"
    r"(?i:(?:re|fwd?|aw|wg|tr|rv|sv|vs|vb|vl|res|enc|antw|doorst|odp|pd|r|i)) ?: ?)*"
)
_FORWARDS = re.compile(r"(?:(?!re ?:).)*?\b(?:fwd?|wg|tr|rv|vb|vl|enc|doorst|pd|i) ?:", re.I)
_MARKS = re.compile(r"(?: {0,8}>)*")
_WROTE = re.compile(r"(?:On |[^@]*@|.*\d\d:\d\d).*\b(?:wrote|writes|said):")
_DIVIDER = re.compile(r"-{2,} ?\w[^-]{3,50}-{2,}|[-_]{8,}|Begin forwarded message:")
_OPENS_MAIL = re.compile(r"\W*(?:original|(?:begin )?forwarded) message\W*", re.IGNORECASE)
_FIELD = re.compile(r"\*?([^\W\d][\w -]{0,20}?) ?[:：] ?\*?(?: \|)? *(.*)")
_ENGLISH = ("from", "sent", "date", "to", "cc", "subject", "reply-to", "importance")
_ADDRESS = re.compile(r"(?:< ?|\[mailto:)([^\s<>@:]+@[^\s<>\[\]]+)")
_STAMP = re.compile(r"\d[./-]\d\d?[./-]\d|\b(?:19|20)\d\d(?!\d).*\d[:.h]\d\d")
_LONGEST_LINE = 300
_MOST_FIELDS = 12


class Header(NamedTuple):
    sender: str = ""  # all are as written
    to: str = ""
    sent: str = ""
    subject: str = ""


@dataclass(slots=True)
class Quotation:
    """The lines that one person wrote, by their places in the mail."""

    header: Header
    depth: int = 0  # how many ">" stand before its own lines
    lines: dict[int, str] = field(default_factory=dict)
    replied_to: list[str] = field(default_factory=list)  # what it quotes behind ">"


def topic(subject: str) -> str:
    """A subject without the "Re:" and "Fwd:" before it."""
    return _PREFIX.sub("", subject, count=1)


def split(lines: Sequence[str], own: Header, is_reply: bool) -> list[Quotation]:
    """A mail's own lines, and then those of each message that it sets out beneath them."""
    depths = [marks[0].count(">") if (marks := _MARKS.match(line)) else 0 for line in lines]
    bare = [_MARKS.sub("", line, count=1) for line in lines]
    texts = [line.strip()[:_LONGEST_LINE] for line in bare]
    forwards = bool(_FORWARDS.match(own.subject.removesuffix(topic(own.subject))))
    is_reply = is_reply or topic(own.subject) != own.subject
    found, before = [Quotation(own)], None
    open_, filled = found[:], [at for at, text in enumerate(texts) if text]
    for index, at in enumerate(filled):
        if before is not None and at <= before:
            continue
        while depths[at] < open_[-1].depth:
            open_.pop()
        current, near = open_[-1], filled[index : index + 3]
        opens_quote = depths[at] > current.depth and (before is None or depths[before] < depths[at])
        is_open = depths[at] == current.depth or opens_quote
        header, length = _header(texts, near, own, is_reply) if is_open else (None, 0)
        if not length and is_open and (length := _attribution(texts, depths, near)):
            marked = max(depths[one] for one in near[: length + 1]) > current.depth
            address = _ADDRESS.search(said := " ".join(texts[one] for one in near[:length]))
            if forwards or not marked:  # with no marks, all the rest is quoted
                header = Header(address[1] if address else "", sent=said)
            is_reply, length = True, near[length - 1] + 1 - at
        elif not length and opens_quote and (forwards or not is_reply):
            header = Header()
        if header:
            first = next((one for one in range(at + length, len(lines)) if texts[one]), at)
            open_.append(current := Quotation(header, depths[first]))
            found.append(current)
            forwards, is_reply = False, is_reply or length > 0
        if not length and depths[at] > current.depth:
            current.replied_to += [""] * opens_quote + [bare[at]]
        elif not length:
            current.lines[at] = bare[at].removeprefix(" " * bool(current.depth))
        before = at + max(length - 1, 0)
    return found


def _attribution(texts: Sequence[str], depths: Sequence[int], near: Sequence[int]) -> int:
    """How many lines "On Monday, Milo wrote:" takes, or 0."""
    first = texts[near[0]]
    wrapped = near[1:2] == [near[0] + 1] and not first.endswith((".", "?", "!", ":"))
    length = 2 if wrapped and re.search(r"\d{4}|\d/\d", first) else 1
    said = " ".join(texts[at] for at in near[:length])
    if not said.endswith(":"):
        return 0
    dated, addressed = re.search(r"\d[:/]\d|\d{4}", said), _ADDRESS.search(said)
    if length == 2 and (_STAMP.search(texts[near[1]]) or texts[near[1]].startswith("On ")):
        return 0  # the second line is a whole one, beneath the sender's last
    if any(depths[at] > depths[near[0]] for at in near[length : length + 1]):
        return length * bool(addressed or _STAMP.search(said) or said.endswith(" wrote:"))
    return length * bool((addressed and _STAMP.search(said)) or (dated and _WROTE.fullmatch(said)))


def _header(
    texts: Sequence[str], near: Sequence[int], own: Header, is_reply: bool
) -> tuple[Header | None, int]:
    """The block of "From:" and other fields that opens at a line, and how many lines it takes."""
    divided, named = (pattern.fullmatch(texts[near[0]]) for pattern in (_DIVIDER, _OPENS_MAIL))
    start = near[1] if divided and near[1:] else near[0]
    fields: dict[str, str] = {}
    end, subject = start, topic(own.subject)
    for at, text in enumerate(texts[start : start + _MOST_FIELDS], start):
        if (found := _FIELD.fullmatch(text)) and (label := found[1].lower()) not in fields:
            fields[label] = found[2]
            # In HTML no blank line ends the block, and the message may open with a field too.
            known = label in _ENGLISH or "@" in text or topic(found[2]) == subject
            end = at + 1 if known or len(fields) <= 3 else end
        elif fields and "@" in text and texts[at - 1].endswith((",", ";", "<")):
            end = at + 1
        else:
            break
    values = [value for value in fields.values() if topic(value) != subject]
    sent = fields.get("sent") or fields.get("date") or next(filter(_STAMP.search, values), "")
    people = [value for value in values if value != sent]
    sender = fields.get("from") or "".join(people[:1])
    if "from" in fields:  # "From:" and "To:" alone may be a journey
        sure = "@" in "".join(values) or not {"sent", "subject"}.isdisjoint(fields)
    else:
        name = own.sender.partition("<")[0].strip('" ')
        answered = divided or len(values) < len(fields) or any(name in one for one in people[1:])
        sure = bool(sent and (_ADDRESS.search(sender) or (is_reply and answered)))
    if sure and sender and len(fields) + bool(divided) > 2:
        return Header(sender, fields.get("to", ""), sent), end - near[0]
    return (Header(), 1) if divided and named else (None, 0)


def unflowed(text: str, drops_space: bool) -> str:
    """Join the lines of "format=flowed", where one that runs on ends in a space."""
    return re.sub(r"(?m)^(?!>|-- $)(.*) \n(?!>)", r"\1" if drops_space else r"\1 ", text)
