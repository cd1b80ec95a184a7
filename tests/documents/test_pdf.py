import io
import textwrap
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfWriter
from reportlab.pdfgen.canvas import Canvas

from hillock import documents
from hillock.errors import InputError

GUIDE = Path(__file__).parents[2] / "fixtures" / "observatory.pdf"
LEFT = (
    "The ferry to the island is run by a family who have kept the same boat for forty years, and "
    "it leaves from the north pier on every morning when the wind allows the crew to sail out."
)
RIGHT = (
    "The lighthouse on the far side was built by a firm from the mainland, and its lamp can be "
    "seen from the harbour on any clear night between the end of autumn and the start of spring."
)


def pdf(*pages):
    """A PDF of pages, each a list of (x, y, text) or (x, y, text, size)."""
    canvas = Canvas(stream := io.BytesIO())
    for page in pages:
        for x, y, text, *size in page:
            canvas.setFont("Helvetica", size[0] if size else 11)
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def column(lines, x=72, y=700):
    return [(x, y - 14 * row, line) for row, line in enumerate(lines)]


def locked(password):
    writer = PdfWriter(clone_from=GUIDE)
    writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(stream := io.BytesIO())
    return stream.getvalue()


@pytest.fixture(scope="module")
def guide():
    return documents.read(GUIDE)


def test_a_sentence_is_followed_over_the_page_past_the_running_head(guide):
    (block,) = (block for block in guide.blocks if "Pennard" in block.text)
    assert "the dome was rebuilt by Pennard Ironworks, a firm" in block.text
    assert [block.page_at(block.text.index(word)) for word in ("rebuilt", "Pennard")] == [1, 2]
    assert sum("visitor guide" in block.text for block in guide.blocks) == 1
    assert not any("Page " in block.text for block in guide.blocks)


def test_a_blank_page_does_not_shift_later_numbers(guide):
    assert guide.blocks[-1].page_at(0) == 4
    assert guide.warnings == ()


def test_headings_lists_and_tables_are_found(guide):
    assert guide.title == "Skerrow Fell Observatory"
    items, row = guide.blocks[3:5]
    assert items.text == "Every visitor receives:\n- a red torch\n- a star chart\n- a wool blanket"
    assert (row.text, row.headings) == ("Spectrograph | Idris Vantry | 1998", ("Instruments",))
    assert row.columns == ("Instrument", "Keeper", "Installed")


@pytest.mark.parametrize(
    ("head", "tail", "word"),
    [
        ("Halden-", "brook", "Haldenbrook"),
        ("Okoro-", "Lind", "Okoro-Lind"),
        ("well-", "kept", "well-kept"),
        ("sea-", "going", "sea-going"),
        ("1908-", "1994", "1908-1994"),
        ("short-", "and", "short- and"),
    ],
)
def test_a_hyphen_at_the_margin_goes_only_if_the_margin_put_it_there(texts, head, tail, word):
    lines = [f"The sea-going crew wrote the word {head}", f"{tail} in the log."]
    assert texts(pdf(column(lines)), "a.pdf") == [
        f"The sea-going crew wrote the word {word} in the log."
    ]


@pytest.mark.parametrize("across", [False, True])
def test_columns_are_read_down_however_they_were_drawn(texts, across):
    drawn = column(textwrap.wrap(LEFT, 42)) + column(textwrap.wrap(RIGHT, 42), x=330)
    if across:
        drawn.sort(key=lambda line: -line[1])
    assert texts(pdf(drawn), "a.pdf") == [LEFT, RIGHT]


def test_a_sentence_resumes_after_a_footnote(texts):
    *first, last = textwrap.wrap(LEFT, 70)
    pages = [*column(first), (72, 90, "Fares are paid on board.", 8)], column([last])
    assert texts(pdf(*pages), "a.pdf") == [LEFT, "Fares are paid on board."]


def test_a_footnote_mark_does_not_change_a_number(texts):
    page = [(72, 700, "The island has a population of 4,200"), (250.5, 704, "3", 7)]
    assert texts(pdf(page), "a.pdf") == ["The island has a population of 4,200"]


def test_like_sentences_at_the_top_of_each_page_are_not_a_running_head(texts):
    sentences = [f"Locker {n} belongs to the crew." for n in range(1, 5)]
    assert (
        texts(pdf(*([(72, 790, line), (72, 700, "")] for line in sentences)), "a.pdf") == sentences
    )


def test_a_table_keeps_its_header_over_the_page(read):
    def rows(*pairs):
        return column([a for a, _ in pairs]), column([b for _, b in pairs], x=250)

    pages = (
        rows(("Boat", "Skipper"), ("Tern", "Ines")),
        rows(("Petrel", "Tomas"), ("Skua", "Marit")),
    )
    drawn = ([cell for row in zip(*page, strict=True) for cell in row] for page in pages)
    blocks = read(pdf(*drawn), "a.pdf").blocks
    assert [block.text for block in blocks] == ["Tern | Ines", "Petrel | Tomas", "Skua | Marit"]
    assert {block.columns for block in blocks} == {("Boat", "Skipper")}


def test_a_printed_web_page_keeps_its_list_and_is_not_dated_by_the_print(read):
    stamps = [(30, 820, "3/14/25, 9:05 AM", 8), (30, 20, "https://example.org/kit 1/1", 8)]
    page = [(72, 700, "The kit holds:"), *column(["a compass", "a whistle"], 100, 675), *stamps]
    document = read(pdf(page), "a.pdf")
    assert [block.text for block in document.blocks] == ["The kit holds:\n- a compass\n- a whistle"]
    assert (document.dated, document.warnings) == (None, ())


def test_ligatures_are_spelt_out(texts):
    assert texts("The ﬁrst oﬃce.") == ["The first office."]


def test_an_empty_password_opens_and_another_is_reported(read, guide):
    assert read(locked(""), "a.pdf") == guide
    with pytest.raises(InputError, match="needs a password"):
        read(locked("secret"), "a.pdf")


def test_a_scan_is_reported_as_having_no_text(read, monkeypatch):
    monkeypatch.setattr("hillock.documents.scans.is_installed", lambda: False)
    Image.new("L", (40, 40)).save(scan := io.BytesIO(), "PDF")
    with pytest.raises(InputError, match="has no text"):
        read(scan.getvalue(), "a.pdf")

    writer = PdfWriter(clone_from=GUIDE)
    writer.append(scan)
    writer.write(mixed := io.BytesIO())
    assert "page 5" in read(mixed.getvalue(), "a.pdf").warnings[0]
