"""No typed line is lost, and notes can be listed, mended and forgotten from the terminal."""

import pytest

pytestmark = pytest.mark.usefixtures("scripted")

SCRAPS = ["wifi pw hunter22", "bank pin 4821", "remind me to call the bank on Monday"]


@pytest.fixture
def kept(hillock):
    return lambda *args: [note["text"] for note in hillock("notes", "--json", *args).rows]


def test_scraps_are_stored_and_a_line_that_could_be_either_is_offered(repl, kept):
    run = repl(*SCRAPS, "bank pin", "cello teacher", "do the taxes", "y", "gym locker", "n")
    assert kept() == [*SCRAPS, "do the taxes"]
    assert '"bank pin 4821" (told on' in run.out
    assert run.err.count("Keep the line") == 3 and "/tell cello teacher" in run.err


def test_notes_are_listed_by_day_and_mended(repl, hillock, kept):
    hillock("tell", "--date", "2021-03-10", "bank pin 4821")
    run = repl(
        "bank pin 9911", "/edit 2 bank pin 9912", "/notes pin --until last year", "/edit 9 x"
    )
    assert run.out.endswith("1  2021-03-10  user  bank pin [replaced: 4821]\n")
    assert "no note 9" in run.err
    assert kept("--since", "yesterday") == ["bank pin 9912"]
    assert "is not a date" in hillock("notes", "--since", "whenever").err


def test_the_preview_numbers_each_place_and_some_can_be_kept(repl, hillock, kept):
    run = repl("van is blue.", "sold the van", "van tyres 205", "/forget van", "keep 2", "y")
    assert '2. "sold the van" (note 2, told on' in run.out
    assert kept() == ["sold the van"]
    assert hillock("forget", "--words", "van", "--keep", "7", "--yes").status == 1
    assert hillock("forget", "--note", "2", "--yes").status == 0 and kept() == []


def test_a_line_that_says_forget_opens_the_preview(repl, hillock, kept):
    run = repl("My wifi password is hunter22.", "forget the wifi password", "n")
    assert '1. "My wifi password is hunter22."' in run.out and len(kept()) == 1
    assert "--words 'wifi password'" in hillock("tell", "forget the wifi password").out
    assert len(kept()) == 1
    repl("forget the wifi password", "y", "forget the wifi password is hunter22")
    hillock("tell", "forget bank pin 48213")
    assert kept() == []


def test_small_talk_gets_a_pointer_and_is_never_kept(repl, kept):
    run = repl("hi", "Thanks!", "ok, thank you very much.", "what can you do?", "Good pin 4821.")

    assert (run.out.count("/help"), run.err) == (4, "")
    assert kept() == ["Good pin 4821."]


def test_a_line_that_ends_in_a_day_or_opens_with_never_is_kept_unasked(repl, kept):
    lines = ["piano tuner next friday", "never feed Bex nuts"]

    assert (repl(*lines).err, kept()) == ("", lines)


def test_sync_asks_before_a_mass_removal(repl, hillock, tmp_path):
    (folder := tmp_path / "docs").mkdir()
    for number in range(4):
        (folder / f"{number}.txt").write_text(f"Locker {number} holds skis.")
    hillock("ingest", folder)
    for number in range(3):
        (folder / f"{number}.txt").unlink()
    assert "3 missing" in hillock("sync").out and "removed" not in repl("/sync", "n").out
    assert "3 removed" in repl("/sync", "y").out


def test_a_note_that_ends_like_an_option_is_kept_whole(repl, kept):
    repl("/tell use git log --date short", "/tell --date 2021-03-10 van tyres 205")
    assert kept() == ["van tyres 205", "use git log --date short"]
    assert kept("--until", "2021") == ["van tyres 205"]


def test_a_declined_forget_says_that_the_line_was_not_kept(hillock, kept):
    hillock("tell", "van tyres 205")
    assert "was not kept" in hillock("tell", "forget the van", stdin="n\n", terminal=True).err
    assert kept() == ["van tyres 205"]


def test_an_answer_that_holds_the_word_none_still_shows_its_source(hillock, tmp_path):
    (tmp_path / "t.csv").write_text("subject,predicate,object\nInes,lives in,None: at sea\n")
    hillock("import", "t.csv")
    assert "t.csv" in hillock("--no-llm", "ask", "Where does Ines live?").out
