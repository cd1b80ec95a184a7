"""A forget erases what was meant, wherever it stands, and nothing else."""

import pytest

from hillock import InputError

pytestmark = pytest.mark.usefixtures("scripted")


def tell(memory, *texts):
    return [memory.tell(text) for text in texts]


def left(memory):
    return [note.text for note in memory.notes()]


@pytest.mark.parametrize("way", ["entity", "words"])
def test_the_person_may_goes_and_the_month_stays(memory, notes, way):
    dates = ["The lease ends on 3 May 2027.", "party May 14", "The fair is in May.", "May I come?"]
    tell(memory, "I met May at the club.", "May lives in Tarn.", *dates)
    memory.forget(**{way: "May"})
    assert left(memory) == dates
    assert "May" in [fact.object for fact in memory.facts()]
    text = "The show is in May. The rent is due on 9 May 2028. Pim met May."
    assert memory.ingest(notes.write("a.txt", text)).files[0].sentences == 2


@pytest.mark.parametrize("way", ["entity", "words"])
def test_a_name_is_found_with_no_fact_and_is_not_the_common_word(memory, in_bytes, way):
    wills = ["Mum's will is in the blue safe.", "The will names Pim."]
    tell(memory, "Will lives in Tarn.", "Orla has diabetes.", *wills)
    memory.forget(**{way: "Will"})
    memory.forget(**{way: "Orla"})
    assert (left(memory), in_bytes(memory, "orla", "diabet", "tarn")) == (wills, [])


@pytest.mark.parametrize(("words", "notes"), [("Orla moved", 0), ("orla vesk", 1)])
def test_words_reach_the_earlier_value_of_a_matter_but_not_of_a_value(memory, words, notes):
    tell(memory, "Orla lives in Tarn.", "Orla moved to Vesk.")
    memory.forget(words=words)
    assert len(left(memory)) == notes


def test_what_is_left_out_stays_whole_with_its_facts(memory, notes, answers):
    memory.ingest(notes.write("a.md", "# Tarn\n\nOrla lives in Tarn.\n\nTarn floods.\n"))
    tell(memory, "Pim works at Tarn Library.", "Orla lives in Tarn and likes figs.")
    shown = {one.text: one for one in memory.forget(words="Tarn", dry_run=True).excerpts}
    memory.forget(words="Tarn", keep=[shown["Tarn Library"], shown["Orla lives in Tarn."]])
    assert left(memory) == ["Pim works at Tarn Library.", "Orla █████ in ████ and likes figs."]
    (cited,) = next(memory.facts("Orla")).citations
    assert (cited.quote, cited.heading) == ("Orla lives in Tarn.", "████")
    assert "floods" not in "".join(memory.export()) and memory.check() == []


@pytest.mark.parametrize("target", [{"words": "zebra"}, {"words": " "}, {"note": 2**70}])
def test_what_is_not_there_is_an_error_and_ends_no_undo(memory, target):
    memory.tell("buy rope")
    with pytest.raises(InputError):
        memory.forget(**target)
    assert "rope" in memory.undo()


def test_telling_it_to_forget_stores_no_second_copy(memory):
    memory.tell("My wifi password is hunter22.")
    learned = memory.tell("forget the wifi password")
    assert "--words 'wifi password'" in learned.notes[-1]
    assert (learned.note, left(memory)) == (None, ["My wifi password is hunter22."])


def test_a_deleted_line_and_an_undone_note_leave_the_bytes_and_backups(
    memory, open_memory, notes, in_bytes
):
    memory.ingest(notes.write("a.txt", "Pim likes figs.\n\nThe safe word is zorbul.\n"))
    notes.write("a.txt", "Pim likes figs.\n")
    memory.sync()
    assert in_bytes(memory, "zorbul", "figs") == ["figs"]
    memory.tell("gate word quixmor")
    memory.undo()
    memory.backup(memory.path.with_name("memory.db.copy"))
    assert in_bytes(memory, "zorbul", "quixmor") == memory.check() == []


def test_any_forget_clears_the_history_of_the_repl(memory):
    note = memory.tell("bank pin 4821", agent="bot").note
    (history := memory.path.with_name("memory.db-history")).write_text('"is it 4821?"\n')
    memory.forget(note=note, dry_run=True)
    assert history.exists()
    memory.forget(note=note, agent="bot")
    assert not history.exists()


@pytest.mark.parametrize(("word", "form"), [("buy", "bought"), ("use", "using"), ("tried", "try")])
def test_words_find_an_inflection_that_begins_otherwise(memory, notes, word, form):
    memory.ingest(notes.write("a.txt", f"They {form} a zeppelin.\n\nPim likes figs.\n"))
    shown = memory.forget(words=word, dry_run=True).excerpts
    assert [one.text for one in shown if one.kind == "sentence"] == [f"They {form} a zeppelin."]


def test_an_alias_from_front_matter_goes_with_it_and_the_users_own_stays(memory, notes, in_bytes):
    def write(aliases, body):
        return notes.write("Marta Quill.md", f"---\naliases: [{aliases}]\n---\n{body}\n")

    memory.tell("Marta Quill lives in Tarn.")
    memory.alias("Marta Quill", "Quillo")
    memory.ingest(write("Zorbo, Yarrow", "Phone: 555 0142\n\nBoat: Tern"))
    memory.ingest(write("Zorbo, Yarrow", "Phone: 555 0142"))
    assert memory.name("Zorbo") == "Marta Quill"
    memory.ingest(path := write("Yarrow", "Phone: 555 0142"))
    assert (in_bytes(memory, "zorbo"), memory.name("Yarrow")) == ([], "Marta Quill")
    memory.forget(source=path)
    assert (in_bytes(memory, "yarrow"), memory.name("Quillo")) == ([], "Marta Quill")


@pytest.mark.parametrize("aim", ["entity", "words"])
@pytest.mark.parametrize("namesake", [False, True])
def test_a_full_name_reaches_the_turns_under_its_first_name(memory, tmp_path, aim, namesake):
    chat = "[10:32] Milo: I work at the mill.\n[10:33] Ada: Since when?\n[10:34] Milo: ages\n"
    (tmp_path / "chat.txt").write_text(chat)
    memory.ingest(tmp_path / "chat.txt")
    if namesake:
        memory.tell("Milo Berg lives in Derby.")
    memory.tell("Milo Hart lives in Hull.")
    shown = {one.text for one in memory.forget(**{aim: "Milo Hart"}, dry_run=True).excerpts}
    assert "Since when?" not in shown and "Milo Hart" in shown
    assert ({"I work at the mill.", "ages"} <= shown) == (not namesake)
