"""Read a mail's attachments, each as its own format is."""

from __future__ import annotations

import io
import mimetypes
import zipfile
from dataclasses import replace
from email.message import EmailMessage
from pathlib import Path

from hillock.documents import formats
from hillock.documents.characters import clean
from hillock.documents.document import UNKNOWN_SPEAKER
from hillock.documents.files import PICTURES, check_size
from hillock.documents.parts import Draft, Omitted, Part
from hillock.documents.talk import attribution, mime
from hillock.errors import ModelError
from hillock.settings import MAX_FILE_BYTES

_MOST_PICTURES = 200  # as for the pages of one scan


class Enclosures:
    """All the attachments of one file. Together they may hold no more than one file may."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._bytes = self._pictures = 0

    def read(self, part: EmailMessage) -> Draft:
        name, data = file_name(part), mime.content(part)
        path = self._path / name  # it is never opened, and only names the file in messages
        is_picture = path.suffix.lower() in PICTURES
        is_set_in = "content-id" in part and not part.is_attachment()
        if is_set_in and part.get_content_maintype() == "image":  # as in a page; mostly a logo
            return _unread("inline picture")
        if formats.unsupported(path) or path.suffix.lower() in (".eml", ".mbox", ".ics"):
            kind = "picture" if is_picture else "unsupported attachment"
            return replace(_unread(kind), awaits_ocr=is_picture)
        try:
            check_size(path, len(data))
            size = _unpacked(data)
            if self._bytes + size > MAX_FILE_BYTES or self._pictures + is_picture > _MOST_PICTURES:
                return _unread("over-limit attachment")
            self._bytes, self._pictures = self._bytes + size, self._pictures + is_picture
            found = attribution.attributed(formats.draft(data, path))
        except ModelError:
            raise
        except Exception:  # whatever one attachment provokes must not cost the mail
            return _unread("unreadable attachment")
        parts = [Part("heading", f"Attachment {name}", 0, leads=True)] * bool(found.parts)
        parts += [Part("heading", found.title, 1)] * bool(found.parts and found.title)
        for one in found.parts:
            level = one.level + 2 * (one.kind == "heading")
            # Whoever sends a file may not have written it.
            writer = "" if one.speaker else one.writer or UNKNOWN_SPEAKER
            parts.append(replace(one, level=level, writer=writer))
        return replace(found, parts=parts)


def file_name(part: EmailMessage) -> str:
    """Its own name without any folders, and with its type's suffix if it has none."""
    name = clean(part.get_filename("").replace("\\", "/").rpartition("/")[2])[-120:].strip(". ")
    suffix = "" if Path(name).suffix else mimetypes.guess_extension(part.get_content_type()) or ""
    return (name or "unnamed") + suffix


def _unpacked(data: bytes) -> int:
    if not zipfile.is_zipfile(stream := io.BytesIO(data)):
        return len(data)
    with zipfile.ZipFile(stream) as archive:
        return sum(member.file_size for member in archive.infolist())


def _unread(kind: str) -> Draft:
    return Draft([], omitted=(Omitted(kind),))
