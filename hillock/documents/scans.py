"""Photos and scanned pages, read offline by the `ocr` extra."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Any

from hillock.documents.characters import clean
from hillock.documents.parts import Draft
from hillock.documents.pdf.layout import arrange
from hillock.documents.pdf.page import Page
from hillock.documents.pdf.paragraphs import parts
from hillock.documents.pdf.spans import Span
from hillock.errors import InputError, ModelError
from hillock.models import runtime

MAX_PAGES = 200  # each takes seconds
MAX_PIXELS = 64_000_000
# By path, since the name "hillock" on PyPI belongs to another project.
HOW_TO_ADD = 'in Hillock\'s source folder, run: pip install ".[ocr]"'

_LONGEST_SIDE = 2_000  # pixels; the models look no closer
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP")
_SIGNATURES = (b"\x89PNG", b"\xff\xd8", b"II", b"MM", b"RIFF")
_TYPE_SIZE = 10.0
_FEWEST_CHARS = 4


def is_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime", "pypdfium2")))


def hindrance(path: Path) -> str | None:
    """Why a file with a picture's name cannot be read, as far as its first bytes tell."""
    if not is_installed():
        return f"pictures need the ocr extra; {HOW_TO_ADD}"
    if not os.path.isfile(path):  # noqa: PTH113 - opening a pipe would wait for ever
        return None
    with suppress(OSError), path.open("rb") as file:  # a file that will not open is reported later
        if not file.read(4).startswith(_SIGNATURES):
            return f"{path.suffix.lower()} files are not supported unless they hold a picture"
    return None


def draft(data: bytes, path: Path) -> Draft:
    pages = [_recognised(*page) for page in _pictures(data, path)]
    lines = [line for page in arrange(pages) for line in page]
    found = [replace(part, scanned=True) for part in parts(lines)] if lines else []
    return Draft(found, source=" ".join(span.text for page in pages for span in page.spans))


def pdf_pages(data: bytes, numbers: Sequence[int], path: Path) -> Iterator[Page]:
    import pypdfium2

    _check_pages(path, len(numbers))
    with pypdfium2.PdfDocument(data) as document:
        for number in numbers:
            page = document[number - 1]
            picture = page.render(scale=_LONGEST_SIDE / max(page.get_size())).to_pil()
            yield _recognised(picture, number)


def _check_pages(path: Path, count: int) -> None:
    if count > MAX_PAGES:
        raise InputError(
            f"{path} has {count:,} scanned pages, over the limit of {MAX_PAGES}. "
            "Split it into smaller files."
        )


def _pictures(data: bytes, path: Path) -> Iterator[tuple[Any, int]]:
    from PIL import Image, ImageOps

    too_large = InputError(
        f"{path} is over the limit of {MAX_PIXELS // 1_000_000} megapixels. Save a smaller copy."
    )
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            _check_pages(path, count := image.n_frames if image.format == "TIFF" else 1)  # type: ignore[attr-defined]
            for at in range(count):
                image.seek(at)
                if image.width * image.height > MAX_PIXELS:
                    raise too_large
                upright = _in_eight_bits(ImageOps.exif_transpose(image)).convert("RGBA")
                upright.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
                paper = Image.new("RGBA", upright.size, "white")
                yield Image.alpha_composite(paper, upright), at + 1
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"{path} is damaged or is not a picture. Save it again.") from error


def _in_eight_bits(picture: Any) -> Any:
    """Pillow would clip deeper greys at 255, which is nearly black on their own scale."""
    if not picture.mode.startswith(("I", "F")):
        return picture
    picture = picture.convert("F")
    darkest, lightest = picture.getextrema()
    scale = 255 / ((lightest - darkest) or 1)
    return picture.point(lambda grey: (grey - darkest) * scale).convert("L")


def _recognised(picture: Any, page: int) -> Page:
    """A picture's text, on a scale where its usual type has the size of a PDF's."""
    darkest, lightest = picture.convert("L").getextrema()
    if darkest == lightest:
        return Page(page, 0, [])
    found = _engine()(picture.convert("RGB"))
    # Any picture has a stroke or two that look like a character.
    if len("".join(getattr(found, "txts", None) or ())) < _FEWEST_CHARS:
        return Page(page, 0, [])
    height = median(float(box[3][1] - box[0][1]) for box in found.boxes) or 1.0
    scale = _TYPE_SIZE / height
    spans = [
        Span(words, box[0][0], box[1][0], (box[0][1] + box[2][1]) / 2, _TYPE_SIZE, order=order)
        for order, (box, text) in enumerate(
            zip((found.boxes * scale).tolist(), found.txts, strict=True)
        )
        if (words := clean(text))
    ]
    return Page(page, picture.height * scale, spans)


@cache
def _engine() -> Any:
    runtime.library()  # before RapidOCR loads it with its telemetry on
    from rapidocr import RapidOCR

    # Given the path of each model, which its package holds, RapidOCR downloads nothing.
    folder = Path(str(files("rapidocr") / "models"))
    params = {"Global.log_level": "critical"}
    for stage in ("Det", "Cls", "Rec"):
        if not (found := sorted(folder.glob(f"*_{stage.lower()}_*.onnx"))):
            raise ModelError(f"The OCR models are missing from {folder}; {HOW_TO_ADD}")
        params[f"{stage}.model_path"] = str(found[0])
    return RapidOCR(params=params)
