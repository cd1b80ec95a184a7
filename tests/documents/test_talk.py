"""Chats and captions are turns, each with its speaker and its day."""

import io
from contextlib import suppress
from datetime import date
from pathlib import Path

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hillock.documents import org, plain
from hillock.documents.assembly import assemble
from hillock.documents.talk import captions, mail
from hillock.errors import InputError

TURNS = [("Milo", "I work at the mill."), ("Milo", "It is loud."), ("Ada", "Do you like it?")]
DAY = date(2025, 3, 14)


@pytest.mark.parametrize(
    ("name", "opening", "day"),
    [
        ("a.txt", "{}: ", None),
        ("a.txt", "[00:01:12] {}: ", None),
        ("a.txt", "{} (10:32): ", None),
        ("a.txt", "{}  0:12\n", None),
        ("a.txt", "10:32 <{}> ", None),
        ("a.txt", "14/03/2025, 10:32 - {}: ", DAY),
        ("a.txt", "\u200e[3/14/25, 10:32:07\u202fAM] {}: ", DAY),
        ("a.txt", "[2025-03-14 10:32] {}: ", DAY),
        ("a.md", "**{}:** ", None),
        ("a.md", "**{}** [00:01:12]: ", None),
        ("a.md", "- **{}**: ", None),
        ("a.html", "<p><b>{}:</b> ", None),
    ],
)
def test_a_turn_keeps_its_speaker_through_its_paragraphs(read, name, opening, day):
    milo, ada = opening.format("Milo"), opening.format("Ada")
    gap = "<p>" if name == "a.html" else "\n\n"
    blocks = read(f"{milo}{TURNS[0][1]}{gap}{TURNS[1][1]}\n{ada}{TURNS[2][1]}\n", name).blocks
    assert [(block.speaker, block.text, block.said) for block in blocks] == [
        (*t, day) for t in TURNS
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Name: Ines\nPhone: 555 0142\nNote: I met her in May.\n\nName: Bo\nPhone: 7\nNote: My vet.",
        "Q: How do I moor?\nA: You tie up.\nQ: Can I stay?\nA: You can.",
        "Monday: I rowed.\nTuesday: I slept.",
        "Linux:\nRun it.\nYou may stop it.\nWindows:\nOpen it.\nYou may shut it.\nLinux:\nGo.",
        "09:00 Welcome: Ines Varga\n10:30 Coffee: the foyer",
        "[2025-03-14 10:32:07] ERROR: disk full\n[2025-03-14 10:32:09] INFO: retrying",
    ],
)
def test_labels_that_are_no_speakers_are_left_alone(turns, text):
    assert not any(speaker for speaker, _ in turns(text))


def test_dates_that_could_be_either_way_round_are_not_guessed(read):
    chat = "01/02/25, 10:32 - Milo: I moved.\n{}/02/25, 10:33 - Ada: Did you?"
    assert [b.said for b in read(chat.format(13)).blocks] == [date(2025, 2, 1), date(2025, 2, 13)]
    unclear = read(chat.format("03"))
    assert not any(b.said for b in unclear.blocks) and "ambiguous" in unclear.warnings[0]


def test_only_the_named_speaker_is_the_user(read):
    chat = "[10:32] Milo: I moved.\n[10:33] Ada Quill: Did you?"
    assert [b.by_user for b in read(chat, "a.txt", "x, ada quill").blocks] == [False, True]
    assert "--me" in read(chat).warnings[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.vtt",
            "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Milo>I work at\n\n00:02.000 --> 00:03.000\n"
            "the <i>mill</i>.\nIt is loud.</v>\n\n"
            "00:03.000 --> 00:04.000\n<v Ada>Do you like it?\n",
        ),
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\nMilo: I work at\n\n"
            "2\n00:00:02,000 --> 00:00:03,000\n"
            "the mill.\nIt is loud.\n\n3\n00:00:03,000 --> 00:00:04,000\nAda: Do you like it?\n",
        ),
    ],
)
def test_captions_are_joined_into_their_speakers_sentences(turns, name, text):
    assert turns(text, name) == turns(text.replace("\n", " \r\n"), name) == TURNS


@pytest.mark.parametrize(
    "stamp",
    [
        "13.6.2018 klo 21.25 - ",
        "13. 6. 2018. 21:25 - ",
        "[21:25, 13/06/2018] ",
        "[9:25 PM, 6/13/2018] ",
        "13.06.18 um 21:25 - ",
        "13/06/2018 à 21:25 - ",
        "13/06/2018, 9:25 in the evening - ",
        "13/6/18, 9:25\u202fp.\xa0m. - ",
        "2018. 6. 13. 오후 9:25 - ",
        "[2018/6/13 下午9:25:07] ",
    ],
)
@pytest.mark.parametrize("name", ["Mum!", "+44 7700 900123", "bo (work?) 🚣", "Will Rose"])
def test_a_chat_is_read_in_any_locale_with_any_contact(read, stamp, name):
    document = read(f"{stamp}{name}: I moved.\n{stamp}Ada: Did you?\n", "a.txt", "Ada")
    day = date(2018, 6, 13)
    assert [(b.speaker, b.text, b.said) for b in document.blocks] == [
        (name, "I moved.", day),
        ("Ada", "Did you?", day),
    ]
    assert (document.warnings, document.left_out) == ((), ())


ANDROID = """13/06/2018, 21:20 - Messages and calls are end-to-end encrypted. No one outside of \
this chat, not even WhatsApp, can read or listen to them. Tap to learn more.
14/06/2018, 21:21 - Milo: <Media omitted>
The new gate
14/06/2018, 21:22 - Milo: This message was deleted
14/06/2018, 21:25 - Ada: It is 4471 <This message was edited>
15/06/2018, 08:00 - Ada: IMG-20180615-WA0001.jpg (file attached)
"""
GERMAN = (
    ANDROID.replace("Messages and calls are end-to-end encrypted", "Alles ist verschlüsselt")
).replace("Media omitted", "Medien ausgeschlossen")
IPHONE = """[13/06/2018, 21:20:00] Milo: \u200eMessages and calls are end-to-end encrypted. Only \
people in this chat can read, listen to, or share them.
\u200e[14/06/2018, 21:21:00] Milo: The new gate \u200eimage omitted
[14/06/2018, 21:22:00] Ada: \u200eYou deleted this message.
[14/06/2018, 21:25:00] Ada: It is 4471 \u200e<This message was edited>
\u200e[15/06/2018, 08:00:00] Ada: \u200e<attached: 00000012-PHOTO-2018-06-15.jpg>
"""


@pytest.mark.parametrize("chat", [ANDROID, GERMAN, IPHONE], ids=range(3))
def test_what_the_app_wrote_is_no_turn_and_is_counted(turns, left_out, chat):
    assert turns(chat) == [("Milo", "The new gate"), ("Ada", "It is 4471")]
    assert left_out(chat) == {"chat notice": 1, "chat attachment": 2, "deleted message": 1}


def zoom(*cues):
    return "WEBVTT\n\n" + "".join(
        f"{at}\n00:00:0{at}.000 --> 00:00:0{at}.900\n{cue}\n\n" for at, cue in enumerate(cues, 1)
    )


@pytest.mark.parametrize(
    ("name", "me"),
    [
        ("Hart, Milo", "Hart, Milo"),
        ("Hart, Milo", "x@example.org, Milo Hart"),
        ("ulf berg", "Ulf Berg"),
        ("Bo Marsh | Acme", "Bo Marsh | Acme"),
        ("Bo Marsh (she/her)", "Bo Marsh"),
    ],
)
def test_a_zoom_cue_is_its_own_speakers_who_can_be_the_user(read, name, me):
    text = zoom("Milo: I row", f"{name}: I keep bees.", "Milo: Do you?", "Milo: Good.", "I sail.")
    assert [(b.speaker, b.by_user, b.text) for b in read(text, "a.vtt", me).blocks] == [
        ("Milo", False, "I row"),
        (name, True, "I keep bees."),
        ("Milo", False, "Do you?"),
        ("Milo", False, "Good."),
        ("Someone", False, "I sail."),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.vtt", zoom("Ada: I row.", "It is fun.", "It is wet.", "ulf berg: I keep bees.")),
        ("a.txt", "Ada: I row.\nBo: Do you?\nAda: I do.\nulf berg: I keep bees.\n"),
    ],
)
def test_words_under_an_unclear_label_are_nobodys(read, name, text):
    first, *_, last = read(text, name, "Ada").blocks
    assert first.by_user and (last.speaker, last.by_user) == ("Someone", False)


@pytest.mark.parametrize("one_paragraph", [True, False])
@pytest.mark.parametrize("name", ["Milo Hart", "Hart, Milo (Ext.)"])
def test_a_teams_transcript_gives_each_turn_its_speaker(turns, left_out, one_paragraph, name):
    said = [(name, "I work at the mill."), ("Ada Quill", "Right.")]
    document = docx.Document()
    for at, turn in enumerate(said):
        lines = [f"0:0:{at}.0 --> 0:0:{at}.920", *turn]
        for paragraph in ["\n".join(lines)] if one_paragraph else lines:
            document.add_paragraph(paragraph)
    document.save(stream := io.BytesIO())
    assert turns(stream.getvalue(), "a.docx") == said
    assert not left_out(stream.getvalue(), "a.docx")


SCRAPS = [
    *("\n", "\n\n", " ", ": ", "Milo", "Ada", "I ", "?", "[10:32] ", "31/02/25, 10:32 - ", "> "),
    *("0:0:1.0 --> 0:0:2.0\n", "Dear Ada,\n", "Love,\n", "By ", "Q: ", "<Media omitted>", "# "),
    *("From: ", "Date: ", "Subject: Fwd", "Content-Type: multipart/mixed", "On 1 May 2025 wrote:"),
    *(
        "WEBVTT\n\n",
        "00:01.000 --> 00:02.000\n",
        "<v ",
        ">",
        "* ",
        "TODO ",
        ":PROPERTIES:",
        ":END:",
    ),
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(SCRAPS), max_size=30).map("".join))
def test_any_text_is_read_into_clean_blocks_or_refused(text):
    for reader in (plain, mail, captions, org):
        with suppress(InputError):
            for block in assemble(reader.draft(text.encode(), Path("a.vtt")), Path("a")).blocks:
                assert block.text.strip() and "".join(block.text.split()).isprintable()
