"""Code, and the markup that documentation tools add to Markdown and reStructuredText."""

import pytest
from docutils.parsers.rst import directives, roles

from hillock.errors import InputError

CODE = "[[tool.moor]]\nif a==b:  # [[x|y]] <b>&amp;\n\n    go()"


@pytest.fixture
def blocks(read):
    return lambda *file: [(block.kind, block.text) for block in read(*file).blocks]


def indented(text):
    return "    " + text.replace("\n", "\n    ")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"```toml\n{CODE}\n```"),
        ("a.md", indented(CODE)),
        ("a.md", f"```{{code-block}} toml\n:linenos:\n\n{CODE}\n```"),
        ("a.txt", f"```\n{CODE}\n```"),
        ("a.rst", f".. code-block:: toml\n    :emphasize-lines: 2\n\n{indented(CODE)}"),
        ("a.html", f"<pre>\n<i>{CODE.replace('&', '&amp;').replace('<', '&lt;')}</i>\n</pre>"),
    ],
    ids=range(6),
)
def test_code_is_kept_as_written_less_its_control_characters(blocks, name, text):
    assert blocks(text.replace("go()", "\x1b[31mgo\x07()"), name) == [("code", CODE)]


def test_inline_code_keeps_what_would_be_a_note_apps_marks(texts):
    text = "Set `a==b`, `[[x|y]]`, `std:: x` and `%%z%%` in ==the== [[boats|log]]."
    assert texts(text, "a.md") == ["Set a==b, [[x|y]], std:: x and %%z%% in the log."]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Run this:\n  $ moor up\n  done\nThen wait.", ["$ moor up\ndone"]),
        ("Set it up.\n\n    depth = 4\n      moor --now", ["depth = 4\n  moor --now"]),
        ("The crew:\n\n    Ines Varga\n    Tomas Brandt", []),
        ("We paid:\n$ 40 for rope", []),
        ("She wrote:\n\n    Use the --force option.", []),
        ("```\nThe pier is shut.", []),
    ],
)
def test_plain_text_is_code_only_where_that_is_evident(blocks, text, code):
    assert [text for kind, text in blocks(text) if kind == "code"] == code


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "(shut)=\n```{note}\nThe {ref}`pier <north>` is shut.\n```"),
        ("a.md", "```{warning} The pier\nis shut.\n```"),
        ("a.md", ":::{tip}\n:class: wide\nThe {term}`pier` is shut.\n:::"),
        ("a.md", "!!! note\n\n    The pier is shut."),
        ("a.md", "> [!warning]-\n> The pier is shut."),
        ("a.md", "```{toctree}\nboats\n```\n\nThe pier is shut."),
        ("a.rst", ":orphan:\n\n.. _shut:\n\n.. note:: The :py:obj:`~harbour.pier`\n   is shut."),
        ("a.rst", ".. never-heard-of::\n   :wide:\n\n   The :odd:`pier` is shut."),
    ],
    ids=range(8),
)
def test_a_box_is_read_as_its_content(blocks, name, text):
    assert blocks(text, name) == [("prose", "The pier is shut.")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "````{tab} Linux\n```{shell-demo}\n$ moor\n```\n````"),
        ("a.md", '=== "Linux"\n    ```\n    $ moor\n    ```'),
        ("a.md", "> [!tip] Linux:\n> ```\n> $ moor\n> ```"),
        ("a.rst", ".. tab:: Linux\n\n   .. shell-demo::\n\n      $ moor"),
    ],
    ids=range(4),
)
def test_a_tab_keeps_its_label_and_its_code(blocks, name, text):
    assert blocks(text, name) == [("prose", "Linux:"), ("code", "$ moor")]


def test_a_directives_argument_is_not_lost(texts):
    text = ".. versionadded:: 2.1\n\n.. option:: --tide\n\n   Waits for :pep:`8`."
    assert texts(text, "a.rst") == ["Added in version 2.1", "--tide:", "Waits for PEP 8."]


def test_rst_reads_no_other_file_prints_nothing_and_leaves_docutils_as_it_was(
    texts, tmp_path, capfd
):
    (other := tmp_path / "other.txt").write_text("zebra,zebra")
    before = directives.directive, roles.role
    found = texts(
        f".. include:: {other}\n\n.. raw:: html\n   :file: {other}\n\n"
        f".. csv-table::\n   :file: {other}\n\nPier\n==\n\nAn *open mark.\n\n"
        "== ==\na broken table\n== ==\n",
        "a.rst",
    )
    assert "zebra" not in "".join(found)
    assert "An *open mark." in found and "a broken table" in found[-1]
    assert capfd.readouterr() == ("", "") and (directives.directive, roles.role) == before


def test_boxes_that_are_never_closed_lose_no_text(blocks):
    found = blocks("".join(f"::: part{n}\n\nPier {n} is shut.\n\n" for n in range(30)), "a.md")
    assert {("prose", f"Pier {n} is shut.") for n in range(30)} <= set(found)


def test_rst_too_deep_to_parse_is_refused(read):
    with pytest.raises(InputError, match="deeply nested"):
        read("- " * 500 + "The pier is shut.", "a.rst")
