"""Where each stored sentence stands: its section, its line and its kind."""

import json

import pytest

from hillock import Settings
from hillock.operations.preview import extract

GUIDE = """# Zorp

## Upgrades

Orla maintains Zorp from the old boathouse beside the harbour wall in Tarn.
Upgrade Zorp by running:

```
zorp upgrade --all
  Pim owns Kelmill.
```

## Crew

1. Sefa leads Norvik. She lives in Vesk.
2. Skipper: Ivo Brandt

Norvik sells:

1. rope
2. tar
"""


def stored(memory, *columns):
    records = (json.loads(line) for line in memory.export())
    found = sorted((r for r in records if r["record"] == "passage"), key=lambda r: r["position"])
    return [tuple(record[column] for column in columns) for record in found]


def test_passages_have_their_section_line_and_kind_and_code_states_nothing(memory, notes):
    memory.ingest(notes.write("a.md", GUIDE))
    assert stored(memory, "section", "line", "kind", "text")[1:] == [
        (0, 6, "prose", "Upgrade Zorp by running:"),
        (0, 9, "code", "zorp upgrade --all\n  Pim owns Kelmill."),
        (1, 15, "item", "1. Sefa leads Norvik."),
        (1, 15, "item", "She lives in Vesk."),
        (1, 16, "field", "2. Skipper: Ivo Brandt"),
        (1, 18, "list", "Norvik sells:\n1. rope\n2. tar"),
    ]
    assert memory.entities("Kelmill") == []


def test_numbers_change_no_claim_and_leave_its_offsets_true(notes):
    def claims(text):
        return [
            (claim.words, sentence.text[claim.object.start : claim.object.end])
            for sentence in extract(notes.write("a.md", text), Settings())
            for claim in sentence.claims
            if claim.object
        ]

    numbered = claims(GUIDE)
    assert numbered == claims(GUIDE.replace("1. ", "- ").replace("2. ", "- "))
    assert {"Norvik", "Ivo Brandt", "tar"} <= {value for _, value in numbered}


def test_an_edit_that_only_shifts_lines_parses_nothing_and_keeps_undo(memory, notes, parsed):
    memory.ingest(notes.write("a.md", GUIDE))
    before, parsed[:] = stored(memory, "id", "line"), []
    notes.write("a.md", "\n\n" + GUIDE.replace("Tarn.\nUpgrade", "Tarn. Upgrade"))
    memory.sync()
    assert parsed == []
    assert stored(memory, "id", "line") == [(n, line + 1 + (line == 5)) for n, line in before]
    assert "ingest" in memory.undo()


def test_a_step_put_in_above_renumbers_the_rest_and_keeps_their_facts(memory, notes):
    memory.ingest(notes.write("a.md", "1. Sefa leads Norvik.\n2. A note of the hidden key."))
    kept = [fact.id for fact in memory.facts("Sefa")]
    notes.write("a.md", "1. Pim likes figs.\n2. Sefa leads Norvik.\n3. A note of the hidden key.")
    memory.sync()
    assert [fact.id for fact in memory.facts("Sefa")] == kept != []
    assert "2. Sefa leads Norvik." in memory.search("Norvik")[0].text


@pytest.mark.parametrize("what", ["fact", "entity"])
def test_forgetting_reaches_code_and_leaves_nothing_in_the_bytes(memory, notes, what):
    text = (
        "Orla zorbulates Quixmoor.\n\n```\nrun --orla zorbulates=quixmoor\n```\n\n"
        "```\nzorp upgrade\n```\n\n1. `orla zorbulates quixmoor`\n"
    )
    memory.ingest(notes.write("a.md", text))
    assert "--orla" in memory.search("quixmoor")[0].text
    memory.forget(**{what: "Quixmoor" if what == "entity" else next(memory.facts("Quixmoor")).id})
    notes.write("a.md", "# Notes\n\n" + text.replace("1. ", "7. "))
    for _ in range(2):
        files = memory.path.parent.glob(f"{memory.path.name}*")
        assert b"quixmoor" not in b"".join(file.read_bytes() for file in files).lower()
        assert memory.search("zorp upgrade")[0].text == "zorp upgrade"
        memory.sync()
