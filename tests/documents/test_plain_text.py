import textwrap
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hillock.documents.characters import MAX_BLOCK_CHARS, pieces

PARAGRAPH = (
    "The ferry to Ambersay is run by Torvald Quine and leaves from the north pier. In winter "
    "it is replaced by a launch that belongs to Dr. Hesper Lund. Tickets are sold by Marit Oduya "
    "Kestrel, whose kiosk stands beside the old customs house. A return costs £14."
)


@pytest.mark.parametrize("width", range(36, 121, 3))
def test_hard_wraps_are_mended_at_any_margin(texts, width):
    assert texts(textwrap.fill(PARAGRAPH, width)) == [PARAGRAPH]


@pytest.mark.parametrize("name", ["notes.txt", "notes.md"])
@pytest.mark.parametrize(
    "notes",
    [
        ["Ines lives in Porto", "Tomas works at Acme", "The alarm code is 4471"],
        ["wifi password is on the fridge door", "bins go out on tuesday", "dentist is dr amory"],
        ["Ines Varga lives in Porto with her sister Marta", "Tomas works at Acme."],
        ["Remember to turn the heating on", "Tomas has the spare key", "iPad belongs to Ines"],
        ["Ines lives in Porto.", "Tomas works at Acme", "boiler was serviced in May"],
        [
            "Ines Varga took over the allotment behind the railway station last spring",
            "Tomas Brandt keeps the spare keys to the boathouse in his kitchen drawer",
            "Marta Oduya teaches the cello on Thursday evenings at the old school hall",
        ],
    ],
)
def test_notes_typed_one_a_line_stay_apart(read, notes, name):
    document = read("\n".join(notes), name)
    assert (document.title, [block.text for block in document.blocks]) == ("", notes)


@pytest.mark.parametrize(
    "title", ["Ferry crew notes", "HARBOUR RULES", "List of piers in Ambersay"]
)
def test_a_first_line_is_the_title(read, title):
    document = read(f"{title}\n\n{PARAGRAPH}")
    assert (document.title, [block.text for block in document.blocks]) == (title, [PARAGRAPH])


@pytest.mark.parametrize(
    "sentence", ["Ines lives in Porto", "Dogs hate cats", "THE PIER IS SHUT", "Ines left."]
)
def test_a_sentence_is_never_lost_as_a_title(texts, sentence):
    assert texts(f"{sentence}\n\n{PARAGRAPH}") == [sentence, PARAGRAPH]


def test_headings_nest_by_their_numbers(read):
    document = read(
        "Guide\n=====\n\n1. BOATS\n\n1.1 Hire\n\nA skiff costs £8.\n\n"
        "2. Opening hours\n\nWe open at nine.\nSAFETY\nJackets are free."
    )
    assert document.title == "Guide"
    assert [block.headings for block in document.blocks] == [
        ("1. BOATS", "1.1 Hire"),
        ("2. Opening hours",),
        ("SAFETY",),
    ]


def test_numbered_items_are_not_headings(texts):
    assert texts("1. Buy rope\n2. Paint the hull\n\nThe boat is blue.") == [
        "1. Buy rope",
        "2. Paint the hull",
        "The boat is blue.",
    ]


def test_a_list_keeps_its_lead_in_and_mends_its_items(read):
    (block,) = read("The kit holds:\n\n* a compass that points\n  north\n* a whistle").blocks
    assert block.kind == "list"
    assert block.text == "The kit holds:\n- a compass that points north\n- a whistle"


def test_items_that_are_whole_statements_stand_alone_under_their_lead_in(read):
    blocks = read("Notes:\n- Ines lives in Porto\n- Plumber: Dave Orr").blocks
    assert [(block.text, block.kind, block.headings) for block in blocks[1:]] == [
        ("Ines lives in Porto", "item", ("Notes",)),
        ("Plumber: Dave Orr", "field", ("Notes",)),
    ]


def test_each_group_of_notes_has_its_own_name_for_a_heading(read):
    """Fails if the first name becomes the title, and so the context of everyone's notes."""
    document = read("Ines Varga\nTown: Porto\n\nTomas Brandt\nLives in Leeds\nAge: 40")
    assert document.title == ""
    assert [block.headings for block in document.blocks] == [
        ("Ines Varga",),
        *[("Tomas Brandt",)] * 2,
    ]
    assert len(read("Ines Varga\nTomas Brandt\nMarit Oduya").blocks) == 3


def test_a_long_list_repeats_its_lead_in(texts):
    blocks = texts("The store holds:\n" + "".join(f"- crate {n}\n" for n in range(2_000)))
    assert all(text.startswith("The store holds:\n- ") for text in blocks)
    assert max(map(len, blocks)) <= MAX_BLOCK_CHARS
    assert sum(text.count("\n- ") for text in blocks) == 2_000


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("Skipper: Torvald Quine", "field"),
        ("Crew: Ines Varga, Tomas Brandt and Marit Oduya.", "field"),
        ("Note: the launch does not run when the wind is from the east.", "prose"),
        ("She wrote two books: Fog and Rope.", "prose"),
        ("We sail at 10:30 from the pier", "prose"),
    ],
)
def test_fields_are_told_from_sentences_with_a_colon(read, line, kind):
    assert [block.kind for block in read(f"Boat: Petrel\n{line}").blocks] == ["field", kind]


def test_aligned_columns_are_a_table(read):
    rows = read("Boat     Skipper\n-----    -------\nPetrel   Ines Varga\nTern     Tomas").blocks
    assert [(row.text, row.columns) for row in rows] == [
        ("Petrel | Ines Varga", ("Boat", "Skipper")),
        ("Tern | Tomas", ("Boat", "Skipper")),
    ]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("---\ndate: 2024-02-01\n---\nWe met.", "a.md"),
        ("+++\ndate = 2024-02-01\n+++\nWe met.", "a.md"),
        ("Date: Thursday, 1st February 2024\n\nWe met.", "2020-01-01.txt"),
        ("# Minutes, Feb 1, 2024\n\nWe met.", "a.md"),
        ("# Minutes\n\n## 1 February 2024\n\nWe met.", "a.md"),
        ("1 Feb 2024\n\nWe met.", "a.txt"),
        ("We met.", "minutes_2024-02-01.txt"),
        ("Date: 01/02/2024\n\nWe met.", "20240201.txt"),
        ('<meta name="date" content="2024-02-01T09:00"><p>We met.', "a.html"),
    ],
)
def test_a_document_dates_itself(read, content, name):
    document = read(content, name)
    assert (document.dated, document.warnings) == (date(2024, 2, 1), ())


@pytest.mark.parametrize(
    "content",
    [
        "We met.",
        "Ines was born on 3 May 1988",
        "Birthday: 3 May 1988",
        "Date: 31 February 2024",
        "## 1 May 2024\n\nWe met.\n\n## 9 June 2024\n\nWe parted.",
    ],
)
def test_other_dates_and_file_times_do_not_date_it(read, content):
    assert read(content, "a.md").dated is None


def test_an_ambiguous_date_gives_a_warning_and_no_date(read):
    document = read("Date: 01/02/2024\n\nWe met.")
    assert document.dated is None
    assert "01/02/2024" in document.warnings[0]
    assert read("Date: 13/02/2024\n\nWe met.").dated == date(2024, 2, 13)


@pytest.mark.parametrize(
    "text",
    [
        "Le bac pour l'île part du quai nord tous les matins, sauf le dimanche.",
        "Die Fähre zur Insel fährt jeden Morgen am nördlichen Steg ab, außer am Sonntag.",
        "El barco sale del muelle norte todas las mañanas, menos los domingos.",
        "Паром на остров отходит от северного причала каждое утро.",
        "去岛上的渡轮每天早上从北码头出发，星期天除外。船票在码头旁边的小亭子里出售。",
    ],
)
def test_another_language_is_reported(read, text):
    assert "English" in read(text).warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "milk\neggs\nflour\ntomatoes\npasta\nolive oil\nbasil\nmozzarella",
        "Joaquín Echeverría lives in São João da Madeira. Zoë Müller works at Größe GmbH.",
        "buy rope\npaint hull\nfix bilge pump\ncall marina re berth",
    ],
)
def test_terse_english_and_foreign_names_are_not_reported(read, text):
    assert read(text).warnings == ()


def test_terminal_escapes_do_not_survive(texts):
    text = "The \x1b[31mpier\x1b[0m is\x1b]0;title\x07 [bold]shut[/bold]\x08\u202e\x9b2J.\x1b"
    assert texts(text) == ["The pier is [bold]shut[/bold]."]
    assert texts("<p>The pier&#27;[2J is shut.", "a.html") == ["The pier is shut."]


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_a_5_mb_line_with_no_full_stop_is_cut_into_bounded_blocks(texts, name):
    blocks = texts("rope and sail " * 360_000, name)
    assert max(map(len, blocks)) <= MAX_BLOCK_CHARS
    assert sum(text.count("sail") for text in blocks) == 360_000


@settings(derandomize=True)
@given(st.lists(st.sampled_from(["rope", "sail.", "x" * 50, "é"]), min_size=1).map(" ".join))
def test_cutting_loses_nothing_and_keeps_offsets(text):
    cut = list(pieces(text, 20))
    assert "".join(piece for _, piece in cut).replace(" ", "") == text.replace(" ", "")
    assert all(len(piece) <= 20 and text.startswith(piece, at) for at, piece in cut)
