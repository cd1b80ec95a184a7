"""Open a PDF, and name the cause when it cannot be read."""

from __future__ import annotations

import io
import logging
from dataclasses import replace
from pathlib import Path

import pdfplumber
from pypdf import PdfReader
from pypdf.errors import FileNotDecryptedError, LimitReachedError
from pypdf.generic import IndirectObject, StreamObject

from hillock.documents.files import check_size
from hillock.documents.parts import Draft, Omitted
from hillock.documents.pdf import forms, page
from hillock.documents.pdf.furniture import without_furniture
from hillock.documents.pdf.layout import arrange
from hillock.documents.pdf.paragraphs import parts
from hillock.errors import InputError

_QUIET = logging.NullHandler()  # with no handler, logging prints each flaw that is worked round


def draft(data: bytes, path: Path) -> Draft:
    for library in ("pypdf", "pdfminer", "pdfplumber"):
        logging.getLogger(library).addHandler(_QUIET)
    try:
        reader = PdfReader(io.BytesIO(data))  # tries the empty password by itself
        sources = list(reader.pages)
        _check_unpacked(reader, path)
        drawn = pdfplumber.open(io.BytesIO(data)).pages
    except FileNotDecryptedError as error:
        raise InputError(f"{path} needs a password. Save a copy without one.") from error
    except InputError:
        raise
    except Exception as error:  # a damaged file raises nearly anything from inside a library
        raise _damaged(path) from error
    read: list[page.Page] = []
    broken, pictures = [], []
    for number, source in enumerate(sources, 1):
        try:
            if (one := forms.filled(page.read(drawn[number - 1]), source)).spans:
                read.append(one)
            elif source.images:
                pictures.append(number)
        except Exception:  # likewise, and one bad page should not cost the others
            broken.append(number)
    from hillock.documents import scans  # it lays its lines out with this package

    scanned: set[int] = set()
    # Too many pictures to recognise are no reason to refuse the pages that have text.
    too_many = bool(read) and len(pictures) > scans.MAX_PAGES
    if pictures and scans.is_installed() and not too_many:
        read += [one for one in scans.pdf_pages(data, pictures, path) if one.spans]
        read.sort(key=lambda one: one.number)
        scanned = {one.number for one in read}.intersection(pictures)
        pictures = [number for number in pictures if number not in scanned]
    hint = "" if scans.is_installed() else f" To read a scan with OCR, {scans.HOW_TO_ADD}"
    if too_many:
        hint += f" OCR reads at most {scans.MAX_PAGES} pages of a file. Split it to read them."
    if not read:
        looked = " OCR found none in its pictures." * bool(pictures)
        raise _damaged(path) if broken else InputError(f"{path} has no text.{hint or looked}")
    troubles = {"Damaged, and not read": broken, "Only pictures, with no text to read": pictures}
    warnings = tuple(f"{cause}: {_listed(found)}." for cause, found in troubles.items() if found)
    warnings += (hint.strip(),) * bool(hint and pictures)
    laid = list(arrange(read))
    kept = without_furniture(laid)
    furniture = {line.text for lines in laid for line in lines} - {line.text for line in kept}
    omitted = tuple(Omitted("", text) for text in sorted(furniture))
    found = [
        replace(part, scanned=any(number in scanned for _, number in part.pages))
        for part in parts(kept)
    ]
    # A running head counts once, however many pages it is on.
    words = "\n".join(dict.fromkeys(span.text for one in read for span in one.spans))
    awaits_ocr = bool(pictures) and not scans.is_installed()
    return Draft(found, warnings=warnings, source=words, awaits_ocr=awaits_ocr, omitted=omitted)


def _check_unpacked(reader: PdfReader, path: Path) -> None:
    """pdfplumber would unpack a stream of any size, where pypdf stops at its limit."""
    size = 0
    for generation, numbers in reader.xref.items():
        for number in list(numbers):
            try:
                stream = reader.get_object(IndirectObject(number, generation, reader))
                if isinstance(stream, StreamObject) and stream.get("/Subtype") != "/Image":
                    size += len(stream.get_data())
            except LimitReachedError as error:
                raise InputError(
                    f"{path} has a part that is too large to unpack. Export it again."
                ) from error
            except Exception:  # damage shows when the page that needs this object is read
                continue
            check_size(path, size, "unpacks to")


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged or is not a PDF. Download or export it again.")


def _listed(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 10} more" if len(numbers) > 10 else ""
    return f"page{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:10]))}{more}"
