"""Sections as answers, and search."""

import subprocess
import sys

import pytest

from hillock import Conversation, InputError, Memory

FILES = {
    "zorp.md": """\
# Zorp manual

## Upgrading

Upgrade Zorp by running:

```sh
zorp self-update --channel stable
```

## Configuration

Set `ZORP_CONFIG_FILE` to read another file. Pass `--no-spool-dir` to keep nothing on disk.
Plug-ins are written in C#.

## Why builds are sandboxed

Builds run in a sandbox because a recipe could otherwise read your private keys.
""",
    "acme.md": """\
# Acme handbook

Acme is a values-driven company.

## Acme values

- Tell the truth
- Finish what you start
- Leave things tidier

## Learning budget

Everyone may spend £900 a year on books and courses. Unspent money does not carry over.

## Shares

You can sell your shares once Brimco goes public.

## First aid

RICE stands for rest, ice, compress, elevate.

## Rota

The late rota runs from 4:15 to 9:30. The keyholder is Wilma Strand.
""",
    "goulash.md": "# Goulash\n\nServings: 4\n\nBrown the beef, add paprika and simmer.\n",
}


def filled(folder):
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    memory = Memory(folder / "memory.db")
    memory.ingest(*(folder / name for name in FILES))
    return memory


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with filled(tmp_path_factory.mktemp("library")) as memory:
        yield memory


def ask(memory, question, **options):
    return memory.ask(question, conversation=Conversation(), llm=False, **options)


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("How do I upgrade Zorp?", "by running:\nzorp self-update --channel stable"),
        ("Why are builds sandboxed?", "private keys"),
        ("learning budget", "£900"),
        ("What are Acme's values?", "- Finish what you start\n- Leave things tidier"),
    ],
)
def test_a_section_is_quoted_as_the_answer(library, question, wanted):
    answer = ask(library, question)

    assert answer.route == "section"
    assert wanted in answer.answers[0] == answer.evidence[0].quote
    assert answer.evidence[0].line and answer.evidence[0].heading


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("What does RICE stand for?", "rest, ice, compress, elevate"),
        ("When does the late rota run?", "4:15 to 9:30"),
    ],
)
def test_a_short_value_is_whole(library, question, wanted):
    answer = ask(library, question)

    assert answer.route != "section"
    assert wanted in ", ".join(answer.answers)


@pytest.mark.parametrize(
    "question",
    [
        "Did Brimco go public?",
        "How many calories are in a serving of goulash?",
        "How do I uninstall Zorp?",
    ],
)
def test_a_near_miss_is_refused_with_a_reason_and_the_closest_passage(library, question):
    answer = ask(library, question)

    assert answer.refused
    assert "names nothing" not in answer.notes[0]
    assert answer.near_misses[0].line


@pytest.mark.parametrize("query", ["ZORP_CONFIG_FILE", "--no-spool-dir", "C#"])
def test_search_finds_and_marks_an_identifier(library, query):
    hit = library.search(query)[0]

    assert (hit.heading, hit.line) == ("Zorp manual > Configuration", 13)
    assert query.lstrip("-") in [hit.text[start:end] for start, end in hit.matches]


def test_search_copes_with_typos(library):
    assert "paprika" in library.search("gulash papirka")[0].text
    assert library.search("xylophonist") == []


def test_a_source_narrows_a_search_and_a_question(library):
    assert {hit.source[-7:] for hit in library.search("Zorp rota", source="acme.md")} == {"acme.md"}
    assert ask(library, "Who is the keyholder?", source="acme.md").answers == ("Wilma Strand",)
    assert ask(library, "Who is the keyholder?", source="zorp.md").refused
    with pytest.raises(InputError, match="no source"):
        library.search("rota", source="nowhere.md")


def test_around_gives_the_neighbouring_sections(library):
    hit = library.search("learning budget")[0]

    headings = [near.heading.rpartition(" > ")[2] for near in library.around(hit.passage)]

    assert headings == ["Acme values", "Learning budget", "Shares"]


def test_a_section_never_quotes_what_was_replaced_or_forgotten(tmp_path):
    with filled(tmp_path) as memory:
        memory.tell("The keyholder is Piet Oakes.")
        (hit,) = memory.search("keyholder", source="acme.md", limit=1)

        assert [hit.text[start:end] for start, end in hit.replaced] == ["Wilma Strand"]
        assert "Wilma" not in repr(ask(memory, "late rota", gate="eager").evidence)

        memory.forget(entity="Wilma Strand")

        assert "Wilma" not in repr(memory.search("Wilma Strand keyholder rota"))


def test_search_imports_neither_torch_nor_spacy(library):
    code = (
        "import sys, hillock; assert hillock.Memory(sys.argv[1]).search('rota');"
        "assert not {'torch', 'spacy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, library.path], check=True)


def test_names_listed_in_one_line_are_all_given(memory, tmp_path):
    page = tmp_path / "minutes.txt"
    page.write_text("Garden club\n\nAttending: Oona Pell (chair), Ivo Marsh, Sade Okoro\n")
    memory.ingest(page)

    given = ", ".join(ask(memory, "Who attended the garden club?").answers)

    assert all(name in given for name in ("Oona Pell", "Ivo Marsh", "Sade Okoro"))
