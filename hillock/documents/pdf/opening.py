"""Open a PDF, and name the cause when it cannot be read."""

from __future__ import annotations

import io
import logging
from dataclasses import replace
from pathlib import Path

from pypdf import PdfReader
from pypdf.errors import FileNotDecryptedError

from hillock.documents.characters import clean
from hillock.documents.parts import Draft, Part
from hillock.documents.pdf.furniture import without_furniture
from hillock.documents.pdf.lines import Line, page_lines
from hillock.documents.pdf.paragraphs import parts
from hillock.errors import InputError

_QUIET = logging.NullHandler()  # with no handler, logging prints each flaw that pypdf works round


def draft(data: bytes, path: Path) -> Draft:
    logging.getLogger("pypdf").addHandler(_QUIET)
    try:
        reader = PdfReader(io.BytesIO(data))  # tries the empty password by itself
        pages = list(reader.pages)
        entries = reader.get_form_text_fields()
    except FileNotDecryptedError as error:
        raise InputError(f"{path} needs a password. Save a copy without one.") from error
    except Exception as error:  # a damaged file raises nearly anything from inside pypdf
        raise _damaged(path) from error
    read: list[list[Line]] = []
    broken, pictures = [], []
    for number, page in enumerate(pages, 1):
        try:
            if lines := page_lines(page, number):
                read.append(lines)
            elif page.images:
                pictures.append(number)
        except Exception:  # likewise, and one bad page should not cost the others
            broken.append(number)
    from hillock.documents import scans  # it lays its lines out with this package

    scanned: set[int] = set()
    # Too many pictures to recognise are no reason to refuse the pages that have text.
    too_many = bool(read) and len(pictures) > scans.MAX_PAGES
    if pictures and scans.is_installed() and not too_many:
        read += filter(None, scans.pdf_pages(data, pictures, path))
        read.sort(key=lambda lines: lines[0].page)
        scanned = {lines[0].page for lines in read}.intersection(pictures)
        pictures = [number for number in pictures if number not in scanned]
    hint = "" if scans.is_installed() else f" To read a scan with OCR, {scans.HOW_TO_ADD}"
    if too_many:
        hint += f" OCR reads at most {scans.MAX_PAGES} pages of a file. Split it to read them."
    if not read:
        looked = " OCR found none in its pictures." * bool(pictures)
        raise _damaged(path) if broken else InputError(f"{path} has no text.{hint or looked}")
    filled = [
        Part("field", clean(f"{label}: {value}"))
        for label, value in entries.items()
        if isinstance(value, str) and value.strip()
    ]
    troubles = {"Damaged, and not read": broken, "Only pictures, with no text to read": pictures}
    warnings = tuple(f"{cause}: {_listed(found)}." for cause, found in troubles.items() if found)
    warnings += (hint.strip(),) * bool(hint and pictures)
    found = [
        replace(part, scanned=any(page in scanned for _, page in part.pages))
        for part in parts(without_furniture(read))
    ]
    # A running head counts once, however many pages it is on.
    source = "\n".join(dict.fromkeys(line.text for lines in read for line in lines))
    awaits_ocr = bool(pictures) and not scans.is_installed()
    return Draft(found + filled, warnings=warnings, source=source, awaits_ocr=awaits_ocr)


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged or is not a PDF. Download or export it again.")


def _listed(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 10} more" if len(numbers) > 10 else ""
    return f"page{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:10]))}{more}"
