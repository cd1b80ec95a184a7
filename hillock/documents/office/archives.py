"""Open a format that is a ZIP archive, within the limit on what it unpacks to."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from lxml import etree

from hillock.documents.files import check_size
from hillock.documents.parts import Omitted
from hillock.errors import HillockError, InputError

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # how both encrypted and old binary Office files begin
_BETWEEN_WORDS = ("p", "si", "comment", "br", "tab")


@contextmanager
def opened(data: bytes, path: Path, kind: str) -> Iterator[zipfile.ZipFile]:
    """The archive. Whatever fails while it is open is put down to damage."""
    if data.startswith(_COMPOUND_FILE):
        raise InputError(
            f"{path} needs a password or is in an old format. "
            f"Save an open copy as {path.suffix.lower()}."
        )
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile never unpacks a member beyond the size that is stated for it.
            check_size(path, sum(member.file_size for member in archive.infolist()), "unpacks to")
            yield archive
    except HillockError:
        raise
    except Exception as error:  # a damaged file raises nearly anything from inside a library
        raise InputError(
            f"{path} is damaged, needs a password or is not {kind}. Open it and save it again."
        ) from error


def xml(archive: zipfile.ZipFile, name: str) -> etree._Element:
    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))


def text(archive: zipfile.ZipFile, members: re.Pattern[str], tag: str) -> str:
    """The text of all elements of a name in some members."""
    names = filter(members.fullmatch, archive.namelist())
    return "".join(text_in(xml(archive, name), tag) for name in names)


def text_in(root: etree._Element, tag: str = "t") -> str:
    """A paragraph or a string ends a word."""
    return "".join(
        element.text or "" if etree.QName(element).localname == tag else " "
        for element in root.iter(*(f"{{*}}{name}" for name in (tag, *_BETWEEN_WORDS)))
        if next(element.iterancestors("{*}Fallback"), None) is None  # a copy for older readers
    )


def omitted(archive: zipfile.ZipFile, kinds: Mapping[str, str]) -> Iterator[Omitted]:
    """The members that hold words and are not read. Each kind has a pattern for their names."""
    for kind, members in kinds.items():
        for name in filter(re.compile(members).fullmatch, archive.namelist()):
            root = xml(archive, name)
            held = " ".join(text_in(root, tag) for tag in ("t", "text", "v"))
            yield from [Omitted(kind, held)] * any(map(str.isalpha, held))
