"""Footnotes and comments are read, and what is hidden or unticked is no evidence."""

from datetime import date

import docx
import pptx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image, ImageDraw, ImageFont

from hillock import documents
from hillock.documents import scans
from tests.documents.packing import SPACES, saved, zipped


def odf(kind, body, styles=""):
    content = (
        f"<office:document-content {SPACES}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )
    mimetype = f"application/vnd.oasis.opendocument.{kind}"
    blank = f"<office:document-styles {SPACES}/>"
    return zipped({"mimetype": mimetype, "content.xml": content, "styles.xml": blank})


def annotated_docx():
    document = docx.Document()
    notes = (
        f'<w:footnotes {nsdecls("w")}><w:footnote w:type="separator" w:id="-1"><w:p><w:r>'
        '<w:separator/></w:r></w:p></w:footnote><w:footnote w:id="1"><w:p><w:r><w:footnoteRef/>'
        '</w:r><w:r><w:t xml:space="preserve"> The fee is now £80.</w:t></w:r></w:p></w:footnote>'
        "</w:footnotes>"
    )
    name, kind = PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES
    part = Part(name, kind, notes.encode(), document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    first = document.add_paragraph("The fee is £60")
    first._p.append(parse_xml(f'<w:r {nsdecls("w")}><w:footnoteReference w:id="1"/></w:r>'))
    first.add_run(" a month.")
    runs = list(map(document.add_paragraph().add_run, ("The ", "gate", " shuts at dusk.")))
    document.add_comment(runs[1], "I have the key.", "Bo Marsh")
    return saved(document)


ANNOTATED_ODT = odf(
    "text",
    '<text:p>The fee is £60<text:note text:id="ftn1" text:note-class="footnote">'
    "<text:note-citation>1</text:note-citation><text:note-body><text:p>The fee is now £80."
    "</text:p></text:note-body></text:note> a month.</text:p>"
    '<text:p>The <office:annotation office:name="c1"><dc:creator>Bo Marsh</dc:creator>'
    "<dc:date>2025-03-01T10:00:00</dc:date><text:p>I have the key.</text:p></office:annotation>"
    'gate<office:annotation-end office:name="c1"/> shuts at dusk.</text:p>',
)


@pytest.mark.parametrize("name", ["a.docx", "a.odt"])
def test_footnotes_and_comments_are_read_with_what_they_are_attached_to(read, name):
    document = read(annotated_docx() if name == "a.docx" else ANNOTATED_ODT, name)
    assert [(block.text, block.writer) for block in document.blocks] == [
        ("The fee is £60 a month.", ""),
        ("Footnote on “The fee is £60”: The fee is now £80.", ""),
        ("The gate shuts at dusk.", ""),
        ("Comment by Bo Marsh on “gate”: I have the key.", "Bo Marsh"),
    ]
    assert (document.warnings, document.left_out) == ((), ())


BOXES = {
    "control": '<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="{}"/></w14:checkbox></w:sdtPr>'
    '<w:sdtContent><w:r><w:sym w:font="Symbol" w:char="F0A0"/></w:r></w:sdtContent></w:sdt>',
    "form field": '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:sizeAuto/>'
    '<w:default w:val="{}"/></w:checkBox></w:ffData></w:fldChar></w:r>'
    "<w:r><w:instrText> FORMCHECKBOX </w:instrText></w:r>"
    '<w:r><w:fldChar w:fldCharType="end"/></w:r>',
}


@pytest.mark.parametrize("box", BOXES)
def test_only_a_ticked_word_box_is_true(read, box):
    document = docx.Document()
    for ticked in (0, 1):
        text = '<w:r><w:t xml:space="preserve"> The deposit was paid.</w:t></w:r>'
        paragraph = f"<w:p {nsdecls('w', 'w14')}>{BOXES[box].format(ticked)}{text}</w:p>"
        document.element.body.sectPr.addprevious(parse_xml(paragraph))
    assert [(b.text, bool(b.open_tasks)) for b in read(saved(document), "a.docx").blocks] == [
        ("☐ The deposit was paid.", True),
        ("☒ The deposit was paid.", False),
    ]


@pytest.mark.parametrize("mark", " >!?/-<*bxX")
def test_only_a_ticked_task_is_true(read, mark):
    (block,) = read(f"- [{mark}] Ines signed the lease.", "a.md").blocks
    assert bool(block.open_tasks) == (mark not in "xX")


ORG = """#+BEGIN_COMMENT
The rent is £1.
#+END_COMMENT
* COMMENT Old plans
The rent is £2.
** TODO Paint the shed
* CANCELLED Sell the boat
* DONE Pay the fee
* TODO Sign the lease
"""


def test_org_comments_are_left_out_and_a_cancelled_task_is_not_done(read, left_out):
    assert [(b.text, bool(b.open_tasks)) for b in read(ORG, "a.org").blocks] == [
        ("[-] CANCELLED Sell the boat", True),
        ("[x] Pay the fee", False),
        ("[ ] Sign the lease", True),
    ]
    assert left_out(ORG, "a.org") == {"comment": 2}


def test_the_open_tasks_of_files_are_to_do(memory, tmp_path):
    (tmp_path / "a.org").write_text(ORG)
    (tmp_path / "b.md").write_text("- [ ] Ring Bo\n- [x] Ring Dee\n- [>] Mend the gate\n")
    memory.ingest(tmp_path / "a.org", tmp_path / "b.md")
    assert [task.text for task in memory.todo()] == ["Sign the lease", "Ring Bo", "Mend the gate"]


def slides():
    deck = pptx.Presentation()
    for text in ("The fee is £15.", "The fee is £60."):
        slide = deck.slides.add_slide(deck.slide_layouts[6])
        slide.shapes.add_textbox(0, 0, 9, 9).text = text
    deck.slides[0].element.set("show", "0")
    deck.slides[0].notes_slide.notes_text_frame.text = "It was £10."
    return saved(deck)


@pytest.mark.parametrize(
    ("name", "kind"), [("a.pptx", "hidden slide"), ("a.odt", "hidden section")]
)
def test_what_is_hidden_is_left_out_and_counted(texts, left_out, name, kind):
    sections = (
        '<text:section text:name="A" text:display="none"><text:p>The fee is £15.</text:p>'
        '</text:section><text:section text:name="B"><text:p>The fee is £60.</text:p></text:section>'
    )
    file = slides() if name == "a.pptx" else odf("text", sections)
    assert (texts(file, name), left_out(file, name)) == (["The fee is £60."], {kind: 1})


def test_hidden_sheets_rows_and_columns_of_an_ods_are_left_out_and_counted(texts, left_out):
    def row(*cells, marked=""):
        held = "".join(f"<table:table-cell><text:p>{c}</text:p></table:table-cell>" for c in cells)
        return f"<table:table-row {marked}>{held}</table:table-row>"

    hidden = 'table:visibility="collapse"'
    file = odf(
        "spreadsheet",
        f'<table:table table:name="Prices"><table:table-column/><table:table-column {hidden}/>'
        '<table:table-column table:number-columns-repeated="16382"/>'
        f"{row('Plant', 'Cost', 'Price')}{row('Fern', 1, 4)}{row('Fern', 1, 3, marked=hidden)}"
        f"{row('Ivy', 2, 7)}</table:table>"
        f'<table:table table:name="Old" table:style-name="ta2">{row("Ivy", 5)}</table:table>',
        '<style:style style:name="ta2" style:family="table">'
        '<style:table-properties table:display="false"/></style:style>',
    )
    assert texts(file, "a.ods") == ["Fern | 4", "Ivy | 7"]
    assert left_out(file, "a.ods") == {"hidden row": 1, "hidden column": 1, "hidden sheet": 1}


@pytest.mark.parametrize(
    "marker",
    [
        '<span epub:type="pagebreak" id="p13">13</span>',
        '<span role="doc-pagebreak" aria-label="13">13</span>',
        '<span epub:type="pagebreak" title="13"/>',
        '<span class="pagenum"><a id="Page_13"/>[Pg 13]</span>',
        '<a epub:type="noteref" href="#n13">13</a>',
    ],
)
def test_a_books_page_and_note_markers_join_no_figure(texts, left_out, marker):
    book = zipped(
        {
            "META-INF/container.xml": '<c><rootfile full-path="p.opf"/></c>',
            "p.opf": '<p><item id="1" href="a.xhtml" media-type="html"/><itemref idref="1"/></p>',
            "a.xhtml": f"<html><body><p>It cost {marker}400 pounds.</p></body></html>",
        }
    )
    assert (texts(book, "a.epub"), left_out(book, "a.epub")) == (["It cost 400 pounds."], {})


@pytest.mark.skipif(not scans.is_installed(), reason="needs the ocr extra")
def test_a_sixteen_bit_grey_scan_is_read(texts):
    page = Image.new("L", (1000, 750), 235)
    ImageDraw.Draw(page).text((20, 30), "The pier is shut today.", 30, ImageFont.load_default(32))
    deep = page.convert("I").point(lambda grey: grey * 257).convert("I;16")
    assert texts(saved(deep, "TIFF"), "a.tif") == ["The pier is shut today."]


@pytest.mark.parametrize(
    ("name", "is_dated"),
    [
        ("2026/03/14.md", True),
        ("diary/2026/03-March/14 Saturday.md", True),
        ("2026/March/14.txt", True),
        ("2026/2026-03/14.md", True),
        ("2026/03-14.md", True),
        ("2026/03/14/index.md", True),
        ("2025/01/02/2026-03-14.md", True),
        ("2026/03/14 boats.md", False),
        ("2026/drafts/14.md", False),
        ("2026/02/31.md", False),
    ],
)
def test_a_diarys_folders_give_a_file_its_day(tmp_path, name, is_dated):
    (path := tmp_path / name).parent.mkdir(parents=True)
    path.write_text("Bram sold the trailer yesterday.")
    assert documents.read(path).dated == (date(2026, 3, 14) if is_dated else None)


def test_a_file_moved_to_another_months_folder_gets_that_day(memory, tmp_path):
    (path := tmp_path / "2026/02/14.md").parent.mkdir(parents=True)
    path.write_text("Bram sold the trailer yesterday.")
    memory.ingest(tmp_path)
    path.parent.rename(tmp_path / "2026/03")
    memory.sync()
    assert [source.dated for source in memory.sources()] == ["2026-03-14"]
    assert memory.ask("When did Bram sell the trailer?", llm=False).answers == ("13 March 2026",)
