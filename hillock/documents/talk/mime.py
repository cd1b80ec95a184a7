"""What a mail program shows of a message: its headers, its text and its attachments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from email.message import EmailMessage
from pathlib import Path
from typing import cast

from hillock.documents import web
from hillock.documents.characters import clean
from hillock.documents.files import decode
from hillock.documents.parts import Draft
from hillock.documents.talk.quotations import unflowed

# The header and the value by which Gmail, mutt and Dovecot, Thunderbird and Outlook mark a message.
_DISCARDED = (
    ("spam message", "x-gmail-labels", r"(?:^|, ?)Spam(?:,|$)"),
    ("deleted message", "x-gmail-labels", r"(?:^|, ?)(?:Trash|Bin)(?:,|$)"),
    ("deleted message", "x-status", r"^[A-Z]*D[A-Z]*$"),
    ("deleted message", "x-mozilla-status", r"^\w{3}[89a-fA-F]$"),
    ("deleted message", "x-mozilla-status2", r"^\w\w[2367abefABEF]\w{5}$"),
    ("draft", "x-gmail-labels", r"(?:^|, ?)Drafts?(?:,|$)"),
    ("draft", "x-status", r"^[A-Z]*T[A-Z]*$"),
    ("draft", "x-mozilla-draft-info", r"."),
    ("draft", "x-unsent", r"1"),
)
_SIGNATURES = re.compile(r"application/(?:x-)?(?:pgp|pkcs7)-signature|application/applefile")


def header(message: EmailMessage, name: str) -> str:
    try:
        return clean(str(message.get(name, "")))[:2_000]
    except Exception:  # the parser of headers raises nearly anything on a malformed one
        return ""


def discarded_as(message: EmailMessage) -> str:
    """The kind of a message that was never sent, or that its owner threw away."""
    found = (kind for kind, name, value in _DISCARDED if re.search(value, header(message, name)))
    return next(found, "")


def content(part: EmailMessage) -> bytes:
    raw = part.get_payload(decode=True)
    return raw if isinstance(raw, bytes) else b""


def bodies(part: EmailMessage, path: Path) -> list[str | Draft]:
    """Its plain texts and its pages. Of alternatives, that is the last that holds any words."""
    if part.get_content_subtype() == "alternative":
        choices = (bodies(one, path) for one in reversed(_inner(part)))
        return next(filter(None, choices), [])
    if not _is_body(part):
        return [body for one in _inner(part) for body in bodies(one, path)]
    text = decode(content(part), path, charset=part.get_content_charset(""))
    if part.get_content_subtype() == "html":
        page = web.of_page(text, path)
        return [page] if page.parts else []
    if str(part.get_param("format", "")).lower() == "flowed":
        text = unflowed(text, str(part.get_param("delsp", "")).lower() == "yes")
    return [text] if text.strip() else []


def attachments(part: EmailMessage) -> Iterator[EmailMessage]:
    if part.get_content_maintype() == "multipart":
        for one in _inner(part):
            yield from attachments(one)
    elif not (_is_body(part) or _SIGNATURES.fullmatch(part.get_content_type())):
        yield part


def _inner(part: EmailMessage) -> list[EmailMessage]:
    has_parts = part.get_content_maintype() == "multipart"
    return cast("list[EmailMessage]", list(part.iter_parts())) if has_parts else []


def _is_body(part: EmailMessage) -> bool:
    """A message whose boundary is missing has no parts, and is shown as the text that it is."""
    if part.get_content_maintype() == "multipart":
        return not part.is_multipart()
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and not (part.is_attachment() or part.get_filename())
