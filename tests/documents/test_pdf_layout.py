"""Bills, statements and forms: each cell under its header, and each value with its label."""

import io
import random
import re
import zlib
from collections import Counter

import pytest
from pypdf import PdfWriter
from pypdf.annotations import FreeText
from pypdf.generic import NameObject, StreamObject
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Spacer, Table

from hillock.documents.pdf.layout import arrange
from hillock.documents.pdf.page import Page
from hillock.documents.pdf.paragraphs import parts
from hillock.documents.pdf.spans import Span
from hillock.errors import InputError

BOLD = ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold")
GRID = ("GRID", (0, 0), (-1, -1), 0.5, "grey")
STRIPES = ("ROWBACKGROUNDS", (0, 1), (-1, -1), ["white", "lightgrey"])
GAP = Spacer(1, 16)


def drawn(*pages):
    """A PDF of pages, each a list of (x, y, text) or (x, y, text, size)."""
    canvas = Canvas(stream := io.BytesIO())
    for page in pages:
        for x, y, text, *size in page:
            canvas.setFont("Helvetica", size[0] if size else 10)
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def down(x, y, *lines):
    return [(x, y - 14 * at, line) for at, line in enumerate(lines)]


def typeset(*story):
    SimpleDocTemplate(stream := io.BytesIO()).build(list(story))
    return stream.getvalue()


def table(rows, widths, *style, align="TOP"):
    return Table(rows, widths, style=[("VALIGN", (0, 0), (-1, -1), align), *style], hAlign="LEFT")


@pytest.fixture
def rows(read):
    def of(content):
        blocks = [block for block in read(content, "a.pdf").blocks if block.kind == "row"]
        return [dict(zip(b.columns, b.text.split(" | "), strict=True)) for b in blocks]

    return of


def test_a_table_drawn_column_by_column_is_read_by_row(rows):
    page = [
        *down(72, 700, "Plant", "Fern", "Holly", "Yew"),
        *down(200, 700, "Pot", "small", "", "large"),
        *down(300, 700, "Price", "£4.50", "£12.00", "£21.00"),
    ]
    assert rows(drawn(page)) == [
        {"Plant": "Fern", "Pot": "small", "Price": "£4.50"},
        {"Plant": "Holly", "Pot": "", "Price": "£12.00"},
        {"Plant": "Yew", "Pot": "large", "Price": "£21.00"},
    ]


@pytest.mark.parametrize("align", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("style", [(), (BOLD,), (BOLD, GRID), (BOLD, STRIPES)])
def test_wrapped_cells_stay_in_their_rows(rows, style, align):
    grid = [
        ["Cover", "Limit", "Excess"],
        ["Buildings", "£500,000", "£250"],
        ["Flood", "n/a", "n/a"],
        ["Personal possessions that are taken away from the home", "£2,000", "£100"],
        ["Legal costs", "£50,000", "£0"],
        ["Frozen food after a failure of the power", "£300", "£25"],
    ]
    cells = grid[:1] + [[Paragraph(row[0]), *row[1:]] for row in grid[1:]]
    content = typeset(table(cells, [120, 80, 80], *style, align=align))
    assert rows(content) == [dict(zip(grid[0], row, strict=True)) for row in grid[1:]]


@pytest.mark.parametrize("style", [(BOLD,), (BOLD, GRID)])
def test_a_statement_keeps_its_columns_and_days_over_the_page(rows, read, style):
    account = [["Sort code", "40-11-62"], ["Account type", "Everyday Saver"], ["Branch", "Tarn"]]
    head = ["Date", "Details", "Paid out", "Paid in", "Balance"]
    first = [["2 Mar", "Wages", "", "900.00", "900.00"], ["", "Corby Tiles", "40.00", "", "860.00"]]
    second = [["9 Mar", "Water", "25.00", "", "835.00"], ["11 Mar", "Rent", "500.00", "", "335.00"]]
    widths = [60, 140, 70, 70, 70]
    content = typeset(
        *(table(account, [200, 140]), GAP, table([head, *first], widths, *style)),
        *(PageBreak(), table(second, widths, *style[1:])),
    )
    first[1][0] = "2 Mar"
    assert rows(content) == [dict(zip(head, row, strict=True)) for row in first + second]
    blocks = read(content, "a.pdf").blocks
    assert [block.text for block in blocks[:3]] == [": ".join(pair) for pair in account]
    assert [block.page_at(0) for block in blocks[3:]] == [1, 1, 2, 2]


@pytest.mark.parametrize("lines", [(), (GRID,)])
def test_a_header_of_two_rows_is_joined(rows, lines):
    grid = [
        ["Farm", "2024", "", "2025", ""],
        ["", "Sheep", "Goats", "Sheep", "Goats"],
        ["Fell End", "120", "8", "135", "11"],
        ["Mill Bank", "60", "14", "52", "19"],
    ]
    merged = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0)), ("SPAN", (0, 0), (0, 1))]
    centred = ("ALIGN", (1, 0), (-1, -1), "CENTER")
    found = rows(typeset(table(grid, [90, *[50] * 4], *merged, centred, *lines)))
    assert [(row["Farm"], row["2024 Goats"], row["2025 Sheep"]) for row in found] == [
        ("Fell End", "8", "135"),
        ("Mill Bank", "14", "52"),
    ]


def test_totals_are_fields_and_a_note_does_not_end_the_table(rows, texts):
    grid = [
        ["Item", "Quantity", "Price", "Amount"],
        ["Oil", "2", "4.00", "£8.00"],
        ["The oil comes in a jar that can be refilled", "", "", ""],
        ["Truffles", "1", "15.00", "£15.00"],
        ["", "", "Subtotal", "£23.00"],
        ["", "", "Total", "£27.60"],
    ]
    content = typeset(table(grid, [140, 70, 70, 70], BOLD))
    assert [row["Amount"] for row in rows(content)] == ["£8.00", "£15.00"]
    assert texts(content, "a.pdf")[-2:] == ["Subtotal: £23.00", "Total: £27.60"]


def test_tables_side_by_side_stay_apart(rows):
    grid = [
        ["Payments", "Amount", "Deductions", "Amount"],
        ["Basic pay", "2,400.00", "Income tax", "306.40"],
        ["Overtime", "180.00", "Pension", "129.00"],
    ]
    assert rows(typeset(table(grid, [100] * 4, BOLD)))[1:3] == [
        {"Payments": "Overtime", "Amount": "180.00"},
        {"Deductions": "Income tax", "Amount": "306.40"},
    ]


def test_a_table_with_a_row_that_fits_no_columns_gives_no_cells(rows, texts):
    page = [
        *down(72, 700, "Item", "Oil", "Salt", "Rice"),
        *down(200, 700, "Net", "4.00", "", "2.00"),
        *down(240, 700, "Gross", "4.80", "", "2.40"),
        (212, 672, "1,000.00"),
        (330, 672, "in bulk"),
    ]
    assert rows(drawn(page)) == []
    assert "1,000.00" in " ".join(texts(drawn(page), "a.pdf"))


@pytest.mark.parametrize(
    ("page", "fields"),
    [
        (
            [(72, 700, "Customer number:", 8), (72, 682, "8841 2207", 16)],
            ["Customer number: 8841 2207"],
        ),
        (
            [
                (72, 700, "Ferro", 12),
                (220, 700, "02/05/1980", 12),
                (72, 690, "Surname", 7),
                (220, 690, "Date of birth", 7),
            ],
            ["Surname: Ferro", "Date of birth: 02/05/1980"],
        ),
        (
            down(72, 700, "Bill to:", "Ada Quill", "4 Tarn Road")
            + down(300, 700, "Ship to:", "Bo Lind", "9 Mill Lane"),
            ["Bill to: Ada Quill, 4 Tarn Road", "Ship to: Bo Lind, 9 Mill Lane"],
        ),
        (
            down(72, 700, "Name:", "Town:")
            + down(140, 700, "Pim Varga", "Dunmore")
            + down(300, 700, "Pay date:", "Tax code:")
            + down(380, 700, "28/02/2026", "1257L"),
            ["Name: Pim Varga", "Town: Dunmore", "Pay date: 28/02/2026", "Tax code: 1257L"],
        ),
    ],
)
def test_each_label_is_kept_with_its_value(read, page, fields):
    blocks = read(drawn(page), "a.pdf").blocks
    assert [(block.kind, block.text) for block in blocks] == [("field", text) for text in fields]


def test_a_bill_is_titled_by_its_largest_heading_and_keeps_its_foot_once(read):
    foot = (72, 30, "VAT number 204 1187 66", 7)
    first = down(72, 760, "Northgas Ltd", "2 Quay Street", "(415) 555-0199")
    first += [(72, 680, "Gas bill", 20), (72, 650, "We will collect it in June."), foot]
    document = read(drawn(first, [(72, 700, "Your prices have not changed."), foot]), "a.pdf")
    texts = [block.text for block in document.blocks]
    assert document.title == "Gas bill"
    assert (texts.count("(415) 555-0199"), texts.count(foot[2])) == (1, 1)


def test_what_is_entered_in_a_form_takes_its_printed_label(texts):
    canvas = Canvas(stream := io.BytesIO())
    for x, y, text in [(72, 700, "Surname"), (92, 660, "Send me news"), (92, 630, "Ring me")]:
        canvas.drawString(x, y, text)
    canvas.drawString(72, 560, "Home town")
    canvas.acroForm.textfield(name="f1", value="Ferro", x=140, y=695, height=16)
    canvas.acroForm.checkbox(name="f2", checked=True, x=72, y=657, size=14)
    canvas.acroForm.checkbox(name="f3", x=72, y=627, size=14)
    canvas.showPage()
    canvas.save()
    writer = PdfWriter(clone_from=stream)
    writer.pages[0].rotate(360)
    writer.add_annotation(0, FreeText(text="Dunmore", rect=(72, 570, 140, 584)))
    writer.write(filled := io.BytesIO())
    found = texts(filled.getvalue(), "a.pdf")
    assert found == ["Surname: Ferro", "Send me news: ticked", "Ring me", "Home town: Dunmore"]


def test_a_page_that_unpacks_to_a_vast_size_is_refused(read):
    writer, stream = PdfWriter(), StreamObject()
    stream._data = zlib.compress(b" " * 80_000_000, 1)
    stream[NameObject("/Filter")] = NameObject("/FlateDecode")
    writer.add_blank_page(200, 200)[NameObject("/Contents")] = writer._add_object(stream)
    writer.write(content := io.BytesIO())
    with pytest.raises(InputError, match="too large to unpack"):
        read(content.getvalue(), "a.pdf")


@pytest.mark.parametrize("seed", range(10))
def test_no_layout_loses_a_word(seed):
    chance = random.Random(seed)
    forms = ["W{}x", "Label w{}x:", "{}.50", "£{}.00", "and w{}x goes on to here", "Two W{}x"]
    for _ in range(30):
        count, pages = iter(range(1000, 9999)), []
        kinds = [chance.choice(forms) for _ in range(4)]
        for number in (1, 2):
            spans = []
            for row in range(chance.randint(1, 12)):
                size, bold = chance.choice([8, 10, 10, 10, 14]), chance.random() < 0.2
                for at in (at for at in range(4) if chance.random() < 0.7):
                    form = kinds[at] if row and chance.random() < 0.8 else chance.choice(forms)
                    text, left = form.format(order := next(count)), 50 + 130 * at
                    place = left, left + 5 * len(text), 150 + 18 * row
                    spans.append(Span(text, *place, size, bold, order=order))
            pages += [Page(number, 800, spans)] * bool(spans)
        found = parts([line for page in arrange(pages) for line in page]) if pages else []
        kept = " ".join(" ".join((part.text, *part.columns)) for part in found)
        wanted = Counter(re.findall(r"\d{4}", " ".join(s.text for p in pages for s in p.spans)))
        assert not wanted - Counter(re.findall(r"\d{4}", kept))
