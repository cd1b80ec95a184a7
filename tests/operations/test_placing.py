"""Where each stored sentence stands: its section, its line and its kind."""

import json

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
