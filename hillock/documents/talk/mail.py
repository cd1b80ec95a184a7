"""EML and MBOX: each message as a turn of its sender, oldest first, with its attachments."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import getaddresses, parsedate_to_datetime
from itertools import pairwise
from pathlib import Path

from hillock.documents import plain
from hillock.documents.characters import clean
from hillock.documents.document import UNKNOWN_SPEAKER
from hillock.documents.files import suffix_of
from hillock.documents.parts import Draft, Omitted, Part
from hillock.documents.talk import mime, quotations
from hillock.documents.talk.enclosures import Enclosures, file_name
from hillock.documents.talk.quotations import Header, Quotation
from hillock.english import dates
from hillock.english.dates import days_in
from hillock.errors import InputError, ModelError

# Not every program escapes a "From " that opens a line of the text, but no header follows that one.
_SEPARATOR = re.compile(rb"^From .*\n(?=[!-9;-~]+:)", re.MULTILINE)
_NAMED_RECIPIENTS = 3
_DEEPEST = 5  # messages that are attached inside one another
_REPEATED = 0.9  # of a quoted message's pairs of words; quoting rewraps links and signatures
_QUOTED = "quoted message"


@dataclass(frozen=True, slots=True)
class _Letter:
    header: Header
    body: Draft
    attached: Sequence[Draft] = ()
    is_quoted: bool = False


def draft(data: bytes, path: Path) -> Draft:
    data = data.removeprefix(b"\xef\xbb\xbf")
    data = data if b"\n" in data[:1_000] else data.replace(b"\r", b"\n")
    boxed = suffix_of(path) == ".mbox"
    enclosures, mails, omitted = Enclosures(path), list[list[_Letter]](), list[Omitted]()
    for raw in filter(bytes.strip, _SEPARATOR.split(data) if boxed else [data]):
        try:
            raw = re.sub(rb"(?m)^>(?=>*From )", b"", raw) if boxed else raw
            message = message_from_bytes(raw, policy=policy.default)
            if kind := mime.discarded_as(message):
                omitted.append(Omitted(kind))
            else:
                mails.append(list(_letters(message, path, enclosures, 0)))
        except ModelError:
            raise
        except Exception:  # a malformed message raises nearly anything from inside the parser
            omitted.append(Omitted("damaged message"))
    discarded = any(one.kind != "damaged message" for one in omitted)
    if not (discarded or any(mail[-1].header.sender for mail in mails)):
        raise InputError(f"{path} holds no readable mail with a sender. Export it again.")
    letters = list(_once(_oldest_first(mails)))
    drafts = [one for letter in letters for one in (letter.body, *letter.attached)]
    days = [_sent(letter.header.sent) for letter in letters]
    return Draft(
        [part for letter in letters for part in _parts(letter)],
        dated=days[-1].date().isoformat() if len(mails) == 1 and days[-1] and all(days) else "",
        warnings=tuple(dict.fromkeys(warning for one in drafts for warning in one.warnings)),
        source="\n".join(one.source for one in drafts),
        awaits_ocr=any(one.awaits_ocr for one in drafts),
        omitted=(*omitted, *(omission for one in drafts for omission in one.omitted)),
    )


def _letters(
    message: EmailMessage, path: Path, enclosures: Enclosures, depth: int
) -> Iterator[_Letter]:
    """The messages that one holds, which are their own senders' words, and then itself."""
    own = Header(*(mime.header(message, name) for name in ("from", "to", "date", "subject")))
    attached = []
    for part in mime.attachments(message):
        is_mail = part.get_content_type() == "message/rfc822"
        if depth < _DEEPEST and (is_mail or file_name(part).lower().endswith(".eml")):
            inner = part.get_content() if is_mail else None
            inner = inner or message_from_bytes(mime.content(part), policy=policy.default)
            yield from _letters(inner, path, enclosures, depth + 1)
        else:
            attached.append(enclosures.read(part))
    rows: list[str | Part] = []  # a line of plain text, or a part of a page
    for body in mime.bodies(message, path):
        rows += [*body.split("\n"), ""] if isinstance(body, str) else body.parts
        attached += [] if isinstance(body, str) else [Draft([], omitted=body.omitted)]
    lines = [row if isinstance(row, str) else ">" * row.quoted + row.text for row in rows]
    first, *earlier = quotations.split(lines, own, "in-reply-to" in message)
    for one in reversed(earlier):
        yield _Letter(one.header._replace(subject=own.subject), _body(one, rows), is_quoted=True)
    yield _Letter(own, _body(first, rows), attached)


def _body(stretch: Quotation, rows: Sequence[str | Part]) -> Draft:
    parts: list[Part] = []
    text, last = [""], -1
    for at, line in stretch.lines.items():
        if isinstance(row := rows[at], Part):
            parts += [*plain.of_text("".join(text)).parts, row] if text else [row]
            text = []
        else:
            text.append("\n" * min(at - last, 2) + line)
        last = at
    quotes = filter(str.strip, "\n".join(stretch.replied_to).split("\n\n"))
    return Draft(
        parts + plain.of_text("".join(text)).parts,
        source="\n".join(stretch.lines.values()),
        omitted=tuple(Omitted(_QUOTED, quote) for quote in quotes),
    )


def _oldest_first(mails: Sequence[list[_Letter]]) -> list[_Letter]:
    """A message with no date stays after the one before it, and each after those that it holds."""
    times = [0.0]
    for mail in mails:
        sent = _sent(mail[-1].header.sent)
        times.append(sent.timestamp() if sent else times[-1])
    order = sorted(range(len(mails)), key=lambda at: times[at + 1])
    return [letter for at in order for letter in mails[at]]


def _once(letters: Sequence[_Letter]) -> Iterator[_Letter]:
    """A message that a later one quotes is read only the first time."""
    held: dict[str, set[int]] = defaultdict(set)
    for letter in letters:
        name, address = _sender(letter)
        pairs = set(pairwise(["", *re.findall(r"\w+", letter.body.source)]))
        known = held[name], held[address or name], held[""] if name == UNKNOWN_SPEAKER else ()
        new = [pair for pair in pairs if not any(hash(pair) in one for one in known)]
        changed = len(new) > (1 - _REPEATED) * len(pairs) or re.search(r"\d", str(new))
        if letter.is_quoted and not changed:
            repeat = [Omitted(_QUOTED, letter.body.source)] * bool(pairs)
            letter = replace(letter, body=Draft([], omitted=(*repeat, *letter.body.omitted)))
        for key in {name, address, ""}:
            held[key].update(map(hash, pairs))
        yield letter


def _sent(written: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        if "," not in written[4:]:  # as a header has it, and not as a program quotes it
            sent = parsedate_to_datetime(written)
            return sent if sent.tzinfo else sent.replace(tzinfo=UTC)
    days = [min(one) for one in days_in(written).values() if len(one) == 1]
    return datetime(days[0].year, days[0].month, days[0].day, tzinfo=UTC) if days else None


def _people(header: str) -> list[tuple[str, str]]:
    """Names with their addresses. "Hart, Milo" is Milo Hart."""
    header = re.sub(r"<mailto:[^<>]*>", "", re.sub(r"\[mailto:([^\[\]]*)\]", r"<\1>", header))
    if header.count("@") == 1 and (one := re.fullmatch(r'([^"<]*)<([^<>]*)>', header)):
        found = [(one[1].strip(), one[2].strip())]  # a quoted header leaves its commas bare
    else:
        found = [pair for pair in getaddresses([header]) if any(pair)]
    if not any("@" in address for _, address in found):
        found = [(header, "")] * bool(header)
    return [
        (clean(" ".join(reversed(name.split(", ", 1))) or address)[:60], address)
        for name, address in found
    ]


def _sender(letter: _Letter) -> tuple[str, str]:
    return next(iter(_people(letter.header.sender)), (UNKNOWN_SPEAKER, ""))


def _parts(letter: _Letter) -> Iterator[Part]:
    if letter.is_quoted and not letter.body.parts:
        return
    (speaker, address), sent = _sender(letter), _sent(letter.header.sent)
    day, topic = sent.date() if sent else None, quotations.topic(letter.header.subject)
    to = " and ".join(name for name, _ in _people(letter.header.to)[:_NAMED_RECIPIENTS])
    envelope = f"From {speaker}{f' to {to}' * bool(to)}"[:170]
    envelope += f", {dates.spell(day)}" if day else ""
    headings = [
        # The subject of a reply is quoted too, so it states nothing.
        Part("heading", topic or "No subject", 1, leads=topic != letter.header.subject),
        Part("heading", envelope, 2, leads=True),
    ]
    for part in (*headings, *map(_beneath, letter.body.parts)):
        yield replace(part, speaker=speaker, address=address, said=day, lines=())
    for part in (part for one in letter.attached for part in one.parts):
        yield replace(_beneath(part), said=part.said or day, lines=())


def _beneath(part: Part) -> Part:
    return replace(part, level=part.level + 3) if part.kind == "heading" else part
