import io
import zipfile
from contextlib import suppress
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from hillock.documents import markdown, plain, restructured, sheets, web
from hillock.documents.assembly import assemble
from hillock.documents.document import Block
from hillock.errors import InputError

MARKDOWN = """# Harbour

## Boats

The [[boats/Petrel|Petrel]] is **owned** by [Ines](ines.md) ~~Tomas~~ and moored at [[North Pier]].

```
moor:
  --at north
```

The kit holds:

- a compass
- a whistle

| Boat | Note | Skipper |
|---|---|---|
| Tern | | Tomas |
"""
HTML = """<title>Harbour | Site</title><nav><a href="/">Home</a></nav><h1>Harbour</h1><h2>Boats</h2>
<p>The Petrel is <b>owned</b> by <a href="ines">Ines</a> <del>Tomas</del> and
moored at North&nbsp;Pier.<sup>[1]</sup><script>alert(1)</script><pre>moor:
  --at north</pre>
<p hidden>Unseen.<p>The kit holds:<ul><li>a compass<li><p>a whistle</ul>
<table><tr><th>Boat<th>Note<th>Skipper<tr><td>Tern<td><td>Tomas</table>"""
RST = """Harbour
=======

Boats
-----

The :ref:`Petrel <petrel>` is **owned** by `Ines <ines.html>`_ and
moored at |pier|. ::

  moor:
    --at north

.. |pier| replace:: North Pier
.. A comment is not read.

The kit holds:

- a compass
- a whistle

==== ==== =======
Boat Note Skipper
==== ==== =======
Tern      Tomas
==== ==== =======
"""


def saved(document):
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def word_file():
    document = docx.Document()
    document.add_heading("Harbour", 0)
    document.add_heading("Boats", 1)
    paragraph = document.add_paragraph("The Petrel is owned by ")
    for change in (
        "<w:del {}><w:r><w:delText>Tomas</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>Ines</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    paragraph.add_run(" and moored at North Pier.")
    document.styles.add_style("Code", docx.enum.style.WD_STYLE_TYPE.PARAGRAPH)
    for line in ("moor:", "  --at north"):
        document.add_paragraph(line, "Code")
    document.add_paragraph("The kit holds:")
    for item in ("a compass", "a whistle"):
        document.add_paragraph(item, "List Bullet")
    table = document.add_table(2, 3)
    for at, text in enumerate(["Boat", "Note", "Skipper", "Tern", "", "Tomas"]):
        table.cell(*divmod(at, 3)).text = text
    return saved(document)


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.rst", "a.DOCX"])
def test_every_format_gives_the_same_blocks(read, name):
    files = {"a.md": MARKDOWN, "a.html": HTML, "a.rst": RST, "a.DOCX": word_file()}
    document = read(files[name], name)
    assert document.title == "Harbour"
    assert document.blocks == (
        Block("The Petrel is owned by Ines and moored at North Pier.", "prose", ("Boats",)),
        Block("moor:\n  --at north", "code", ("Boats",)),
        Block("The kit holds:\n- a compass\n- a whistle", "list", ("Boats",)),
        Block("Tern |  | Tomas", "row", ("Boats",), columns=("Boat", "Note", "Skipper")),
    )


def test_front_matter_gives_a_title_and_fields_as_written(read):
    document = read("---\ntitle: Tern\nberth: 007\ncrew: [Ines, Tomas]\ntags: [x]\n---\n", "a.md")
    assert document.title == "Tern"
    assert [block.text for block in document.blocks] == ["berth: 007", "crew: Ines, Tomas"]


def test_bad_front_matter_is_read_as_text_with_a_warning(read):
    document = read("---\nboat: Tern: the old one\n---\nShe leaks.", "a.md")
    assert [block.text for block in document.blocks] == ["boat: Tern: the old one", "She leaks."]
    assert "front matter" in document.warnings[0]


def test_a_nested_list_belongs_to_its_own_lead_in(texts):
    assert texts("- The kit holds:\n  - a compass\n- The boat is blue.", "a.md") == [
        "The kit holds:\n- a compass",
        "The boat is blue.",
    ]


def test_merged_cells_are_repeated(texts):
    table = "<table><tr><th>Pier<th>Boat<tr><td rowspan=2>North<td>Tern<tr><td>Petrel</table>"
    assert texts(table, "a.html") == ["North | Tern", "North | Petrel"]


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><th>Skipper<td>Ines<tr><th>Berth<td>12</table>",
        "<table><tr><td>Skipper:<td>Ines<tr><td>Berth:<td>12</table>",
        "<dl><dt>Skipper<dd>Ines<dt>Berth<dd>12</dl>",
        "<p><b>Skipper:</b> Ines<br>Berth: 12",
    ],
)
def test_labels_and_values_are_fields(read, markup):
    fields = (Block("Skipper: Ines", "field"), Block("Berth: 12", "field"))
    assert read(markup, "a.html").blocks == fields


def test_a_page_too_deep_to_parse_is_refused_and_not_cut_short(read):
    with pytest.raises(InputError, match="deeply nested"):
        read("<div>" * 5_000 + "The pier is shut.", "a.html")


def test_the_limit_on_a_word_file_is_its_unpacked_size(read):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as box:
        box.writestr("word/document.xml", bytes(200_000_001))
    with pytest.raises(InputError, match="unpacks to 201 MB"):
        read(stream.getvalue(), "a.docx")


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"not a zip", "a.docx", "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "a.docx", "password"),
        (b"%PDF-1.4 cut short", "a.pdf", "damaged"),
        (bytes(range(256)) * 20, "a.txt", "binary"),
        (b"", "a.doc", "save it as .docx"),
    ],
    ids=range(5),
)
def test_an_unreadable_file_is_refused_by_its_cause(read, content, name, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


SCRAPS = [
    *(
        "\n",
        "\n\n",
        " ",
        "\t",
        "- ",
        "1. ",
        "•",
        "# ",
        "---",
        "|",
        ",",
        '"',
        ":",
        ".",
        "\x1b",
        "[[",
    ),
    *(
        "The",
        "pier",
        "SHUT",
        "Date: ",
        "1/2/2024",
        "<table>",
        "<tr>",
        "<td>",
        "<li>",
        "<h1>",
        "<br>",
    ),
    *("```", "{note}", ":::", "!!! tip", "    ", ".. tab:: ", "::", "`", "$ ls", "<pre>", "<dt>"),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(SCRAPS), max_size=30).map("".join))
def test_any_text_is_read_into_clean_blocks_or_refused(text):
    for reader in (plain, markdown, restructured, web, sheets):
        with suppress(InputError):
            for block in assemble(reader.draft(text.encode(), Path("a")), Path("a")).blocks:
                assert block.text.strip() and "".join(block.text.split()).isprintable()
                assert 1 <= block.line_at(0) <= text.count("\n") + 1
                assert block.kind != "row" or len(block.text.split(" | ")) == len(block.columns)
