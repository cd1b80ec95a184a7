"""Workbooks, slides, OpenDocument, books, Org files and scans."""

import io
import os
import time
import zipfile
from datetime import date

import openpyxl
import pptx
import pytest
from PIL import Image, ImageDraw, ImageFont
from pypdf import PdfWriter
from reportlab.pdfgen.canvas import Canvas

from hillock import documents
from hillock.documents import scans
from hillock.documents.office import grids
from hillock.errors import InputError
from tests.documents.packing import SPACES, saved, zipped


def odf(kind, body, styles=""):
    content = (
        f"<office:document-content {SPACES}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": content,
            "styles.xml": f"<office:document-styles {SPACES}/>",
        }
    )


def ods(*rows):
    def cell(text, attributes=""):
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    table = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">'
        f"{''.join(cell(*one.split('@')) for one in cells)}</table:table-row>"
        for times, *cells in rows
    )
    return odf("spreadsheet", f'<table:table table:name="Crew">{table}</table:table>')


def xlsx(*rows, merged=()):
    book = openpyxl.Workbook()
    book.active.title = "Crew"
    for row in rows:
        book.active.append(row)
    for area in merged:
        book.active.merge_cells(area)
    return saved(book)


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_a_workbook_gives_rows_with_their_numbers_subjects_and_plain_dates(read, name):
    files = {
        "a.xlsx": xlsx(
            ["town", "name", "born"],
            ["Porto", "Ines", date(1984, 3, 4)],
            [None, "Bo"],
            merged=["A2:A3"],
        ),
        "a.ods": ods(
            (1, "town", "name", "born"),
            (
                1,
                'Porto@table:number-rows-spanned="2"',
                "Ines",
                '4/3/84@office:date-value="1984-03-04"',
            ),
            (1, "", "Bo", '@table:number-columns-repeated="16000"'),
            (1_000_000, ""),
        ),
    }
    document = read(files[name], name)
    assert [(b.text, b.subject, b.line_at(0)) for b in document.blocks] == [
        ("Porto | Ines | 1984-03-04", "Ines", 2),
        ("Porto | Bo | ", "Bo", 3),
    ]
    assert (document.blocks[0].headings, document.warnings) == (("Crew",), ())


def test_a_formula_that_was_never_worked_out_is_reported(read):
    assert "1 of its formulas" in read(xlsx(["a", "b"], [1, "=A2*2"]), "a.xlsx").warnings[0]


def test_slides_give_titles_items_tables_and_notes_by_their_number(read):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[6])
    for title in ("Boats", "Crew"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
    deck.slides[1].placeholders[1].text = "The Tern is blue."
    table = slide.shapes.add_table(2, 2, 0, 0, 9, 9).table
    for at, text in enumerate(["Boat", "Skipper", "Tern", "Ines"]):
        table.cell(*divmod(at, 2)).text = text
    slide.notes_slide.notes_text_frame.text = "Ines is away in May."
    assert [(b.text, b.headings, b.page_at(0)) for b in read(saved(deck), "a.pptx").blocks] == [
        ("The Tern is blue.", ("Boats",), 2),
        ("Tern | Ines", ("Crew",), 3),
        ("Ines is away in May.", ("Crew",), 3),
    ]


def book(**more):
    chapter = "<html><head><title/></head><body><h1>{}</h1><p>{}</p></body></html>"
    return zipped(
        {
            "META-INF/container.xml": '<c><rootfile full-path="b/p.opf"/></c>',
            "b/p.opf": "<p><title>Harbour</title>"
            '<item id="1" href="z%20z.xhtml" media-type="html"/>'
            '<item id="2" href="a.xhtml" media-type="html"/>'
            '<itemref idref="1"/><itemref idref="2"/><itemref idref="1"/></p>',
            "b/a.xhtml": chapter.format("Rules", "<ol><li>No dogs.</li><li>No fires.</li></ol>"),
            "b/z z.xhtml": chapter.format("Boats", "The Tern is blue."),
            **{f"META-INF/{name}.xml": content for name, content in more.items()},
        }
    )


ODT = odf(
    "text",
    '<text:p text:style-name="Title">Harbour</text:p><text:h text:outline-level="1">Boats</text:h>'
    '<text:p>The Tern<text:s/>is <text:span text:style-name="T">red </text:span>blue.'
    "</text:p>"
    '<text:h text:outline-level="1">Rules</text:h><text:list text:style-name="L">'
    "<text:list-item><text:p>No dogs.</text:p></text:list-item></text:list>"
    '<text:list text:style-name="L" text:continue-numbering="true">'
    "<text:list-item><text:p>No fires.</text:p></text:list-item></text:list>",
    '<style:style style:name="T" style:family="text">'
    '<style:text-properties style:text-line-through-style="solid"/></style:style>'
    '<text:list-style style:name="L">'
    '<text:list-level-style-number text:level="1" style:num-format="1"/></text:list-style>',
)
ORG = """#+TITLE: Harbour
* Boats :sea:
  The [[file:tern.org][Tern]] is +red+ /blue/.
# a comment
* Rules
      1. No dogs.
      2. No fires.
"""


@pytest.mark.parametrize("name", ["a.odt", "a.epub", "a.org"])
def test_each_format_gives_the_same_blocks(read, name):
    document = read({"a.odt": ODT, "a.epub": book(), "a.org": ORG}[name], name)
    assert (document.title, document.warnings) == ("Harbour", ())
    assert [(block.text, *block.headings) for block in document.blocks] == [
        ("The Tern is blue.", "Boats"),
        ("1. No dogs.", "Rules"),
        ("2. No fires.", "Rules"),
    ]


def test_org_keeps_its_tasks_properties_and_code_on_their_lines(read):
    text = (
        "* TODO Sign the lease\nDEADLINE: <2025-02-30 Sun>\n* Salt Roads\n:PROPERTIES:\n"
        ":AUTHOR: Nadia Ferro\n:END:\n#+begin_src sh\nmoor /a/ b\n#+end_src\n"
    )
    blocks = read(text, "a.org").blocks
    assert [(b.stored_kind, b.text, b.subject, b.line_at(0)) for b in blocks] == [
        ("task", "[ ] Sign the lease", "", 1),
        ("field", "DEADLINE: 2025-02-30", "", 2),
        ("field", "AUTHOR: Nadia Ferro", "Salt Roads", 5),
        ("code", "moor /a/ b", "", 8),
    ]


@pytest.fixture(scope="module")
def bomb():
    return zipped({"content.xml": bytes(200_000_001)})


@pytest.mark.parametrize("suffix", [".xlsx", ".ods", ".odt", ".pptx", ".epub"])
def test_an_archive_is_refused_when_it_is_damaged_or_unpacks_too_far(read, bomb, suffix):
    for content, cause in ((bomb, "unpacks to 201 MB"), (zipped({"a": "b"}), "damaged")):
        with pytest.raises(InputError, match=cause):
            read(content, f"a{suffix}")


@pytest.mark.parametrize(
    ("suffix", "limit"), [(".xlsx", 50), (".eml", 50), (".png", 50), (".srt", 20), (".mbox", 200)]
)
def test_a_file_over_its_formats_limit_is_refused_unread(tmp_path, suffix, limit):
    with (path := tmp_path / f"a{suffix}").open("wb") as file:
        file.write(b"\x89PNG")
        file.truncate(limit * 1_000_000 + 1)
    with pytest.raises(InputError, match=f"limit of {limit} MB"):
        documents.read(path)


def test_a_repeated_cell_a_vast_picture_and_a_locked_book_are_refused(read):
    files = {
        "2,000,000 cells": (ods((10**9, 'x@table:number-columns-repeated="9"')), "a.ods"),
        "64 megapixels": (saved(Image.new("1", (8_001, 8_000)), "PNG"), "a.png"),
        "DRM": (book(encryption='<e><CipherReference URI="b/a.xhtml"/></e>'), "a.epub"),
    }
    for cause, file in files.items():
        with pytest.raises(InputError, match=cause):
            read(*file)


def scan(kind):
    picture = Image.new("RGB", (520, 400), "white")
    ImageDraw.Draw(picture).text(
        (20, 20), "The rent is 450 a month.", "black", ImageFont.load_default(30)
    )
    return saved(picture, kind)


def test_a_scan_is_read_with_no_connection_and_marked(read, monkeypatch):
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("It went online."))
    monkeypatch.setattr(scans, "_LONGEST_SIDE", 520)
    for kind in ("PNG", "PDF"):
        (block,) = read(scan(kind), f"a.{kind}").blocks
        assert (block.text, block.scanned, block.page_at(0)) == (
            "The rent is 450 a month.",
            True,
            1,
        )


@pytest.mark.parametrize("kind", ["PNG", "PDF"])
def test_without_the_extra_the_refusal_names_the_command(read, monkeypatch, kind):
    monkeypatch.setattr(scans, "is_installed", lambda: False)
    with pytest.raises(InputError, match=r'pip install "\.\[ocr\]"'):
        read(scan(kind), f"a.{kind}")


def test_a_pdf_with_too_many_pictures_still_gives_its_text(read, monkeypatch):
    monkeypatch.setattr(scans, "MAX_PAGES", 1)
    canvas, writer = Canvas(typed := io.BytesIO()), PdfWriter()
    canvas.drawString(72, 700, "Ines lives in Porto.")
    canvas.save()
    for pages in (typed.getvalue(), scan("PDF"), scan("PDF")):
        writer.append(io.BytesIO(pages))
    writer.write(whole := io.BytesIO())
    document = read(whole.getvalue(), "a.pdf")
    assert [block.text for block in document.blocks] == ["Ines lives in Porto."]
    assert "OCR reads at most" in document.warnings[-1]


def test_a_pipe_with_a_pictures_name_is_refused_unopened(tmp_path):
    os.mkfifo(path := tmp_path / "a.png")
    with pytest.raises(InputError, match="not a regular file"):
        documents.read(path)


@pytest.mark.parametrize(("kind", "warnings"), [("", 1), (' t="str"', 0)])
def test_a_formula_that_gave_an_empty_text_has_been_worked_out(read, kind, warnings):
    with zipfile.ZipFile(io.BytesIO(xlsx(["Ines", '=""']))) as book:
        members = {name: book.read(name) for name in book.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet] = members[sheet].replace(b'r="B1"', f'r="B1"{kind}'.encode())
    assert len(read(zipped(members), "a.xlsx").warnings) == warnings


def test_empty_rows_under_a_wide_merged_cell_cost_nothing(read):
    wide = 'x@table:number-columns-spanned="30000" table:number-rows-spanned="9999"'
    content, start = ods((1, wide), *[(1,)] * 3_000), time.process_time()
    assert [block.text for block in read(content, "a.ods").blocks] == ["x"]
    assert time.process_time() - start < 3


def with_bold(cells, *rows):
    book = openpyxl.load_workbook(io.BytesIO(xlsx(*rows)))
    for row, column in cells:
        book.active.cell(row, column).font = openpyxl.styles.Font(bold=True)
    return saved(book)


def test_formatted_empty_cells_do_not_count_as_cells(read, monkeypatch):
    monkeypatch.setattr(grids, "MAX_CELLS", 4)
    rows = [["name", "town"], ["Ines", "Porto"]]
    columns = [(row, column) for row in range(1, 50) for column in (1, 2, 3, 26)]
    assert read(with_bold(columns, *rows), "a.xlsx") == read(xlsx(*rows), "a.xlsx")
    with pytest.raises(InputError, match="limit of 4 cells"):
        read(with_bold(columns, *rows, ["Bo"]), "a.xlsx")


def test_the_gap_before_a_merged_cell_counts_as_cells(read, monkeypatch):
    monkeypatch.setattr(grids, "MAX_CELLS", 50)
    with pytest.raises(InputError, match="limit of 50 cells"):
        read(xlsx({"Z": "x"}, ["Ines"], ["Bo"], merged=["Z1:Z3"]), "a.xlsx")
