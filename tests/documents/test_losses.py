"""Text that markup could drop or garble, and the count of what is left out."""

import base64
import io
import time

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from hillock import LeftOut, documents
from hillock.english.text import words
from hillock.errors import InputError

LAST = "The pier is shut."
TAGS = "title script style textarea nav s button select svg plaintext name /html".split()  # noqa: SIM905


@pytest.mark.parametrize("tag", TAGS)
@pytest.mark.parametrize("form", ["Set the page <{}> before publishing.", "<{}> is a tag."])
def test_a_tag_that_a_note_only_mentions_hides_nothing(texts, tag, form):
    found = " ".join(texts(f"{form.format(tag)}\n\n{LAST}", "a.md"))
    assert LAST in found and ("tag" in found or form.format(tag) in found)


@pytest.mark.parametrize("words", ["<lemur budget>", "<time off>", "<b plan 2>", "<Name>"])
@pytest.mark.parametrize("form", ["Ask about the {} in May.", "{}", "- see {}"])
def test_words_in_angle_brackets_are_kept(texts, words, form):
    assert texts(form.format(words), "a.md") == [form.format(words).removeprefix("- ")]


@pytest.mark.parametrize(
    "typed", ["Sun*fl0wer*22", "a**b**c", "x~~y~~z9", "k`ey`2", "p==q==r", "7%%a%%7", "Sun*fl0wer*"]
)
def test_markup_inside_a_word_stays_as_typed(texts, typed):
    found = texts(f"The *wifi* password is {typed} **now**.", "a.md")
    assert found == [f"The wifi password is {typed} now."]


def test_a_deep_list_is_read_and_one_too_deep_is_reported(read, texts):
    def nested(depth):
        return "".join(f"{'  ' * at}- berth number {at}\n" for at in range(depth)) + f"\n{LAST}"

    assert texts(nested(30), "a.md")[-2:] == ["berth number 29", LAST]
    assert read(nested(100), "a.md").left_out[0].count >= 80


@pytest.mark.parametrize(
    ("name", "form", "size"),
    [("a.html", '<p><img src="{}"></p>\n<p>{}', 8_000_000), ("a.md", "![]({})\n\n{}", 60_000)],
)
def test_an_inline_picture_is_skipped(read, name, form, size):
    picture = "data:image/png;base64," + base64.b64encode(bytes(size)).decode()
    document = read(form.format(picture, LAST), name)
    assert ([block.text for block in document.blocks], document.warnings) == ([LAST], ())


@pytest.mark.parametrize(
    ("declared", "used", "text"),
    [
        ("ISO-8859-2", "ISO-8859-2", "Łukasz lives in Łódź."),
        ("ISO-8859-2", "utf-8", "Łukasz lives in Łódź."),
        ("ISO-8859-1", "cp1252", "Zoë’s rent is €9."),
    ],
)
def test_a_page_is_read_in_the_encoding_that_it_declares(texts, declared, used, text):
    assert texts(f'<meta charset="{declared}"><p>{text}'.encode(used), "a.html") == [text]


def test_a_power_is_kept_and_a_footnotes_mark_is_not(texts):
    page = (
        "<p>It is £450<sup><a>2</a></sup> for 9 m<sup>2</sup> from the 1<sup>st</sup>.<sup>3</sup>"
    )
    assert texts(page, "a.html") == ["It is £450 for 9 m² from the 1st."]
    assert "106" not in words("10⁶")


@pytest.mark.parametrize(
    ("name", "text", "rows"),
    [
        ("a.html", "<table><tr><td>Ines<td>Porto<tr><td>Bo<td>Tarn", ["Ines | Porto", "Bo | Tarn"]),
        ("a.md", "| | |\n|-|-|\n|Ines|Porto|\n|Bo|Tarn|", ["Ines | Porto", "Bo | Tarn"]),
        ("a.csv", "Ines,Porto,41\nBo,Tarn,7\n", ["Ines | Porto | 41", "Bo | Tarn | 7"]),
        ("a.csv", "Ines,Porto,vet\nBo,Tarn,cook\n", ["Ines | Porto | vet", "Bo | Tarn | cook"]),
        ("a.csv", "Band,Hall,Genre\nTern,Roxy,folk\n", ["Tern | Roxy | folk"]),
        ("a.csv", "Boat,2023,2024\nTern,41,7\n", ["Tern | 41 | 7"]),
        (
            "a.html",
            "<table><tr><th>Pier<th>Boat<tr><td rowspan=0>North<td>Tern<tr><td>Skua</table>",
            ["North | Tern", "North | Skua"],
        ),
    ],
)
def test_each_row_is_whole_with_or_without_a_header(texts, name, text, rows):
    assert texts(text, name) == rows


def test_two_lines_of_a_pdf_with_wide_spaces_are_two_lines(texts):
    canvas = Canvas(stream := io.BytesIO())
    for y, line in ((700, "Ines Varga        lives in Porto."), (686, "Tomas Berg        is 41.")):
        canvas.drawString(72, y, line)
    canvas.save()
    assert (
        " ".join(texts(stream.getvalue(), "a.pdf"))
        == "Ines Varga lives in Porto. Tomas Berg is 41."
    )
    canvas = Canvas(stream := io.BytesIO())
    for y, *cells in ((700, "Skipper", "Ines Varga"), (686, "Home port", "Porto")):
        canvas.drawString(72, y, cells[0])
        canvas.drawString(250, y, cells[1])
    canvas.save()
    assert texts(stream.getvalue(), "a.pdf") == ["Skipper: Ines Varga", "Home port: Porto"]


def word(body, prepare=lambda document: None):
    document = docx.Document()
    prepare(document)
    for element in parse_xml(f"<w:body {nsdecls('w')}>{body}</w:body>"):
        document.element.body.sectPr.addprevious(element)
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_a_word_file_reads_as_word_shows_it(texts):
    def prepare(document):
        document.styles["Strong"].font.hidden = True
        document.styles["Quote"].font.strike = True

    def row(*cells):
        return f"<w:tr>{''.join(f'<w:tc><w:p>{run(cell)}</w:p></w:tc>' for cell in cells)}</w:tr>"

    kept = run("The tank holds 10", '<w:strike w:val="off"/>')
    raised = run("6", '<w:vertAlign w:val="superscript"/>')
    hidden = run("secret", '<w:rStyle w:val="Strong"/>')
    unfilled = f"<w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Type')}</w:sdtContent>"
    body = (
        f"<w:p>{kept}{raised}{hidden}{run(' litres.')}<w:sdt>{unfilled}</w:sdt></w:p>"
        f'<w:p><w:pPr><w:pStyle w:val="Quote"/></w:pPr>{run("Struck.")}</w:p>'
        f"<w:tbl>{row('Boat', 'Skipper')}"
        f"<w:sdt><w:sdtContent>{row('Tern', 'Ines')}</w:sdtContent></w:sdt></w:tbl>"
    )
    assert texts(word(body, prepare), "a.docx") == ["The tank holds 10⁶ litres.", "Tern | Ines"]


def test_words_automatic_numbers_are_counted(texts):
    def prepare(document):
        levels = "".join(
            f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
            f'<w:lvlText w:val="{text}"/></w:lvl>'
            for at, (style, text) in enumerate([("decimal", "%1."), ("lowerLetter", "%1(%2)")])
        )
        document.part.numbering_part.element.extend(
            parse_xml(
                f'<w:body {nsdecls("w")}><w:abstractNum w:abstractNumId="90">{levels}'
                '</w:abstractNum><w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num></w:body>'
            )
        )
        for text in ("No dogs.", "No fires."):
            document.add_paragraph(text, "List Number")

    body = "".join(
        f'<w:p><w:pPr><w:numPr><w:ilvl w:val="{at}"/><w:numId w:val="90"/></w:numPr></w:pPr>'
        f"{run('Moor.')}</w:p>"
        for at in (0, 1, 1, 0, 1)
    )
    labels = [text.split()[0] for text in texts(word(body, prepare), "a.docx")]
    assert labels == ["1.", "2.", "1.", "1(a)", "1(b)", "2.", "2(a)"]


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.rst", "a.docx"])
def test_what_is_left_out_is_counted_by_kind(read, name):
    unseen = "The spare key to the boathouse hangs behind the third oar on the left."
    files = {
        "a.html": f"<p>{LAST}<p hidden>{unseen}",
        "a.md": f"{LAST}\n\n<!-- {unseen} -->",
        "a.rst": f"{LAST}\n\n..\n   {unseen}",
        "a.docx": word(f"<w:p>{run(LAST + ' ')}{run(unseen, '<w:vanish/>')}</w:p>"),
    }
    kind = "comment" if name in ("a.md", "a.rst") else "hidden passage"
    assert read(files[name], name).left_out == (LeftOut(kind, 1, 14),)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from([*(f"<{t}>" for t in TAGS), "\n\n", "\n", "- ", "oar ", "<!--"])))
def test_no_unclosed_markup_drops_the_rest_of_a_note(tmp_path_factory, scraps):
    (path := tmp_path_factory.getbasetemp() / "a.md").write_text(f"{''.join(scraps)}\n\n{LAST}")
    assert LAST in " ".join(block.text for block in documents.read(path).blocks)


def test_a_long_word_after_an_open_bracket_is_read_in_linear_time(texts):
    start = time.process_time()
    assert LAST in texts(f"<div>\n<{'a' * 100_000}\n\n{LAST}", "a.md")[-1]
    assert time.process_time() - start < 3


def test_a_long_cell_merged_over_every_row_is_refused(read):
    rows = "<tr><td>x" * 2_500
    with pytest.raises(InputError, match="merged cells"):
        read(f'<table><tr><td rowspan="0">{"oar " * 25_000}<td>y{rows}</table>', "a.html")
