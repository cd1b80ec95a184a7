"""EML and MBOX: each message as a turn of its sender, oldest first, without what it quotes."""

from __future__ import annotations

import mailbox
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import getaddresses, parsedate_to_datetime
from pathlib import Path

from hillock.documents import plain, web
from hillock.documents.characters import clean
from hillock.documents.document import UNKNOWN_SPEAKER
from hillock.documents.files import decode
from hillock.documents.parts import Draft, Part
from hillock.documents.talk import quotations
from hillock.english import dates
from hillock.english.dates import days_in
from hillock.errors import InputError

_PREFIX = re.compile(r"(?:(?:re|fwd?) ?: *)*", re.IGNORECASE)
_NAMED_RECIPIENTS = 3
_DEEPEST = 5  # messages that are forwarded inside one another


@dataclass(frozen=True, slots=True)
class _Letter:
    sender: str  # these are as in its header
    to: str
    subject: str
    sent: datetime | None
    body: Draft
    quoted: str = ""
    attachments: int = 0


def draft(data: bytes, path: Path) -> Draft:
    letters, skipped = _mailbox(path) if path.suffix.lower() == ".mbox" else (_mail(data, path), 0)
    if not any(letter.sender for letter in letters):
        raise InputError(f"{path} holds no readable mail with a sender. Export it again.")
    # A message with no date stays after the one before it.
    times = [0.0]
    for letter in letters:
        times.append(letter.sent.timestamp() if letter.sent else times[-1])
    letters = [letters[at] for at in sorted(range(len(letters)), key=lambda at: times[at + 1])]
    attached = sum(letter.attachments for letter in letters)
    notices = {
        f"Skipped {skipped:,} of its messages as binary or damaged.": skipped,
        f"Its attachments ({attached:,}) were not read. Save them as files to read them.": attached,
        "It quotes earlier mail that it does not hold, and that was not read.": _quotes_more(
            letters
        ),
    }
    return Draft(
        [part for letter in letters for part in _parts(letter)],
        dated=sent.date().isoformat() if len(letters) == 1 and (sent := letters[0].sent) else "",
        warnings=tuple(notice for notice, applies in notices.items() if applies),
        source="\n".join(letter.body.source for letter in letters),
    )


def _mailbox(path: Path) -> tuple[list[_Letter], int]:
    """The letters of the messages that can be read, and how many cannot."""
    letters: list[_Letter] = []
    skipped = 0
    with closing(mailbox.mbox(path, create=False)) as box:
        for key in box.iterkeys():
            raw = re.sub(rb"(?m)^>(?=>*From )", b"", box.get_bytes(key))
            try:
                letters += _mail(raw, path)
            except Exception:  # a malformed message raises nearly anything from inside the parser
                skipped += 1
    return letters, skipped


def _mail(data: bytes, path: Path) -> list[_Letter]:
    message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
    return list(_letters(message, path, 0))


def _letters(message: EmailMessage, path: Path, depth: int) -> Iterator[_Letter]:
    """A message, and those that it forwards, which are their own senders' words."""
    sender, to, subject, day = (
        _header(message, name) for name in ("from", "to", "subject", "date")
    )
    attached = list(message.iter_attachments())
    inner = [one for one in attached if one.get_content_type() == "message/rfc822"]
    inner = inner if depth < _DEEPEST else []
    text, page, forwards = "", None, "fw" in _prefix(subject).lower()
    if body := message.get_body(("plain", "html")):
        raw, charset = body.get_payload(decode=True), body.get_content_charset("")
        text = decode(raw if isinstance(raw, bytes) else b"", path, charset=charset)
        if body.get_content_subtype() == "html":
            page = web.of_page(text, path)
            text = quotations.as_text(text, path)
        elif str(body.get_param("format", "")).lower() == "flowed":
            text = quotations.unflowed(text, str(body.get_param("delsp", "")).lower() == "yes")
    own, quoted = quotations.split(text)
    forwarded = quotations.forwarded(quoted) if forwards else None
    found = page if page and not quoted else plain.of_text(own)
    left_out = "" if forwarded else quoted
    yield _Letter(sender, to, subject, _sent(day), found, left_out, len(attached) - len(inner))
    if forwarded:
        header, rest = forwarded
        own, quoted = quotations.split(rest)
        sent = _sent(header.get("date") or header.get("sent", ""))
        yield _Letter(
            header["from"], header.get("to", ""), subject, sent, plain.of_text(own), quoted
        )
    for one in inner:
        yield from _letters(one.get_content(), path, depth + 1)


def _header(message: EmailMessage, name: str) -> str:
    try:
        return clean(str(message.get(name, "")))[:2_000]
    except Exception:  # the parser of headers raises nearly anything on a malformed one
        return ""


def _prefix(subject: str) -> str:
    found = _PREFIX.match(subject)
    return found[0] if found else ""


def _sent(written: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        if "," not in written[4:]:  # as a header has it, and not as a program quotes it
            sent = parsedate_to_datetime(written)
            return sent if sent.tzinfo else sent.replace(tzinfo=UTC)
    days = [min(one) for one in days_in(written).values() if len(one) == 1]
    return datetime(days[0].year, days[0].month, days[0].day, tzinfo=UTC) if days else None


def _people(header: str) -> list[tuple[str, str]]:
    """Names with their addresses. "Hart, Milo" is Milo Hart."""
    found = [pair for pair in getaddresses([header]) if any(pair)]
    if not any("@" in address for _, address in found):
        found = [(header, "")] * bool(header)
    return [
        (clean(" ".join(reversed(name.split(", ", 1))) or address)[:60], address)
        for name, address in found
    ]


def _parts(letter: _Letter) -> Iterator[Part]:
    speaker, address = next(iter(_people(letter.sender)), (UNKNOWN_SPEAKER, ""))
    day, prefix = letter.sent.date() if letter.sent else None, _prefix(letter.subject)
    to = " and ".join(name for name, _ in _people(letter.to)[:_NAMED_RECIPIENTS])
    envelope = f"From {speaker}{f' to {to}' * bool(to)}"[:170] + (
        f", {dates.spell(day)}" if day else ""
    )
    found = [
        # The subject of a reply is quoted too, so it states nothing.
        Part("heading", letter.subject[len(prefix) :] or "No subject", 1, leads=bool(prefix)),
        Part("heading", envelope, 2, leads=True),
        *(replace(p, level=p.level + 3) if p.kind == "heading" else p for p in letter.body.parts),
    ]
    for part in found:
        yield replace(part, speaker=speaker, address=address, said=day, lines=())


def _quotes_more(letters: list[_Letter]) -> bool:
    """Whether most of what some letter quotes is in none of the letters."""
    held = {pair for letter in letters for pair in quotations.word_pairs(letter.body.source)}
    quotes = (
        quotations.word_pairs(quotations.without_headers(letter.quoted)) for letter in letters
    )
    return any(2 * len(quoted - held) > len(quoted) for quoted in quotes)
