"""Chats, captions and mail are turns, each with its speaker and its day."""

from contextlib import suppress
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hillock.documents import org, plain
from hillock.documents.assembly import assemble
from hillock.documents.talk import captions, mail
from hillock.errors import InputError

TURNS = [("Milo", "I work at the mill."), ("Milo", "It is loud."), ("Ada", "Do you like it?")]
DAY = date(2025, 3, 14)


@pytest.fixture
def turns(read):
    return lambda *file: [(block.speaker, block.text) for block in read(*file).blocks]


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


def letter(body, sender="Milo Hart <milo@example.org>", day=14, subject="Re: Rent is due", more=""):
    return f"From: {sender}\nDate: {day} Mar 2025 10:00 +0000\nSubject: {subject}\n{more}\n{body}\n"


OLD = "The rent is £450 from the first of April."


@pytest.mark.parametrize(
    ("body", "more"),
    [
        (f"It is £500.\n\nOn 3 Mar 2025, Ada <ada@example.org>\nwrote:\n\n> {OLD}", ""),
        (f"Ada wrote:\n> {OLD}\n\nIt is £500.", ""),
        (f"It is £500.\n\nFrom: Ada\nSent: 3 March 2025\nTo: Milo\n\n{OLD}", ""),
        (f"It is £500.\n-----Original Message-----\n{OLD}", ""),
        (f"<p>It is £500.<blockquote>{OLD}</blockquote>", "Content-Type: text/html\n"),
    ],
    ids=range(5),
)
def test_what_a_reply_quotes_is_not_its_senders_and_is_reported(read, body, more):
    document = read(letter(body, more=more), "a.eml")
    assert [(b.speaker, b.text, b.said) for b in document.blocks] == [
        ("Milo Hart", "It is £500.", DAY)
    ]
    assert (document.title, document.dated) == ("Rent is due", DAY)
    assert "quotes earlier mail" in document.warnings[0]


def test_a_forwarded_mail_is_its_own_senders(turns):
    body = "See below.\n\n--- Forwarded message ---\n"
    body += f"From: Ada <a@example.org>\nDate: Mon, Mar 3, 2025\n\n{OLD}"
    assert turns(letter(body, subject="Fwd: Rent"), "a.eml") == [
        ("Ada", OLD),
        ("Milo Hart", "See below."),
    ]


def test_a_mailbox_is_read_oldest_first_in_each_mails_own_encoding(read):
    coded = "Content-Type: text/plain; charset=iso-8859-2\n"
    coded += "Content-Transfer-Encoding: quoted-printable\n"
    letters = [
        letter(f"> {OLD}\n\n>From =A3=F3d=BC.", more=coded).replace("£", "=A3"),
        letter(OLD, '"Quill, Ada" <a@example.org>', 3),
    ]
    document = read("".join(f"From x\n{one}\n" for one in letters), "a.mbox", "a@example.org")
    assert [(b.speaker, b.by_user, b.text) for b in document.blocks] == [
        ("Ada Quill", True, OLD),
        ("Milo Hart", False, "From Łódź."),
    ]
    assert document.warnings == ()


@pytest.mark.parametrize(
    "bad",
    [letter("\0\1" * 50), letter("x", more="Content-Type: text/plain; " + "(" * 2_000 + "\n")],
    ids=["binary", "malformed"],
)
def test_one_unreadable_message_does_not_cost_a_mailbox_the_others(read, bad):
    letters = [letter("It is loud."), bad, letter("It is late.")]
    document = read("".join(f"From x\n{one}\n" for one in letters), "a.mbox")
    assert [block.text for block in document.blocks] == ["It is loud.", "It is late."]
    (warning,) = document.warnings
    assert "Skipped 1 of its messages" in warning
    with pytest.raises(InputError, match="no readable mail"):
        read(f"From x\n{bad}", "a.mbox")


SCRAPS = [
    *("\n", "\n\n", " ", ": ", "Milo", "Ada", "I ", "?", "[10:32] ", "31/02/25, 10:32 - ", "> "),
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


@pytest.mark.parametrize(
    ("charset", "written", "name"),
    [
        ("iso-2022-jp", "iso-2022-jp", "田中"),
        ("iso-8859-1", "cp1252", "O’Hara"),
        ("us-ascii", "utf-8", "Łukasz"),
        ("no-such-charset", "utf-8", "Łukasz"),
    ],
)
def test_a_mail_is_read_in_its_charset(turns, charset, written, name):
    text = f"From: Milo <m@example.org>\nContent-Type: text/plain; charset={charset}\n\nAsk {name}."
    assert turns(text.encode(written), "a.eml") == [("Milo", f"Ask {name}.")]
