import pytest

from hillock import InputError, StoreError
from hillock.store import database


def on_disk(memory):
    files = memory.path.parent.glob(f"{memory.path.name}*")
    return b"".join(file.read_bytes() for file in files).lower()


def fact_about(memory, value):
    (found,) = [fact for fact in memory.facts() if fact.object == value]
    return found.id


def test_a_dry_run_shows_what_will_go_and_changes_nothing(memory):
    memory.tell("Orla lives in Tarn. Orla works at Brimco. Pim likes figs.")
    before = list(memory.export())
    shown = memory.forget(entity="Orla", dry_run=True)
    assert ({fact.object for fact in shown.facts}, shown.sentences) == ({"Tarn", "Brimco"}, 2)
    assert list(memory.export()) == before
    assert memory.forget(entity="Orla") == shown


@pytest.mark.parametrize("what", ["fact", "entity", "source"])
def test_forgotten_text_is_gone_from_the_bytes_while_the_file_is_open(
    memory, open_memory, notes, answers, what
):
    filler = " ".join(f"Locker {number} holds skis." for number in range(150))
    notes.write("filler.txt", filler)
    secret = notes.write("secret.txt", "Orla zorbulates Quixmoor.")
    memory.ingest(notes)
    memory.tell("Pim works at Brimco.")
    memory.alias("Quixmoor", "Vroxley")
    other = open_memory()
    assert other.stats().facts and b"quixmoor" in on_disk(memory)

    targets = {"fact": next(memory.facts("Quixmoor")).id, "entity": "Quixmoor", "source": secret}
    memory.forget(**{what: targets[what]})

    assert [w for w in (b"quixmoor", b"zorbul", b"vroxley", b"orla") if w in on_disk(memory)] == []
    assert answers("Where does Pim work?") == ["Brimco"]
    assert memory.check() == []


def test_a_sentence_that_supports_other_facts_is_redacted_in_place(memory, answers):
    memory.tell("Orla lives in Quixmoor and works at Brimco.")
    memory.forget(fact=fact_about(memory, "Quixmoor"))
    (cited,) = memory.ask("Where does Orla work?", llm=False).evidence
    assert cited.quote == "Orla █████ in ████████ and works at Brimco."
    assert answers("Where does Orla live?") == []
    assert b"quixmoor" not in on_disk(memory)


def test_an_entity_goes_from_pronouns_headings_and_sentences_with_no_fact(memory, notes, answers):
    notes.write(
        "a.md",
        "# Zelvira Quill\n\nZelvira Quill lives in Tarn. She snores.\n\nPim works at Brimco.\n\n"
        "## More\n\nThanks again, Zelvira!\n\nZelvira Quill's car is red.\n",
    )
    memory.ingest(notes)
    memory.forget(entity="Zelvira Quill")
    assert [w for w in (b"zelvira", b"quill", b"snores") if w in on_disk(memory)] == []
    assert answers("Where does Pim work?") == ["Brimco"]

    notes.write("copy.md", "# Zelvira Quill\n\nHello, Zelvira Quill!\n\nIvo owns Kelmill.\n")
    memory.sync()
    assert b"zelvira" not in on_disk(memory)
    assert answers("Who owns Kelmill?") == ["Ivo"]


def test_forgetting_a_name_spares_longer_names_and_common_words(memory, answers):
    memory.tell("Rose lives in Tarn. Prices rose. Pim works at Tarn Library.")
    assert memory.forget(entity="Rose", dry_run=True).sentences == 1
    assert memory.forget(entity="Tarn").sentences == 1
    assert answers("Where does Pim work?") == ["Tarn Library"]


def test_forgetting_one_namesake_spares_the_other(memory):
    memory.tell("The vet Ren Oda owns a boat. The judge Ren Oda owns a mill.")
    memory.forget(entity="the vet Ren Oda")
    assert "boat" not in "".join(memory.export())
    assert "The judge Ren Oda owns a mill." in "".join(memory.export())


def test_forgetting_a_newer_value_never_revives_the_older(memory, notes, answers):
    notes.write("a.txt", "Orla lives in Tarn.")
    memory.ingest(notes)
    memory.tell("Orla moved to Vesk.")
    memory.forget(fact=fact_about(memory, "Vesk"))
    notes.write("a.txt", "Orla lives in Tarn. Pim likes figs.")
    memory.sync()
    assert answers("Where does Orla live?") == []
    assert [(fact.object, bool(fact.retired)) for fact in memory.history("Orla")] == [
        ("Tarn", True)
    ]


def test_two_files_forgotten_in_turn_cite_the_survivor_then_refuse(memory, notes, answers):
    first, second = (notes.write(name, "Sefa leads Norvik.") for name in ("a.txt", "b.txt"))
    memory.ingest(notes)
    assert memory.forget(source=first).facts == ()
    notes.write("b.txt", "Pim likes figs. Sefa leads Norvik.")
    memory.sync()
    cited = memory.ask("Who leads Norvik?", llm=False).evidence
    assert [citation.source for citation in cited] == [str(second)]
    memory.forget(source="b.txt")
    assert answers("Who leads Norvik?") == []


@pytest.mark.parametrize(
    "again",
    [
        "Sefa manages Tomas.",
        "SEFA manages Tomas",
        "Tomas is managed by Sefa.",
        "Sefa, who likes figs, manages Tomas.",
    ],
)
def test_no_later_file_brings_a_fact_back_but_telling_it_does(memory, notes, answers, again):
    memory.tell("Sefa manages Tomas.")
    memory.forget(fact=fact_about(memory, "Tomas"))
    notes.write("a.txt", f"Sefa works at Brimco.\n\n{again}\n")
    (report,) = memory.ingest(notes).files
    assert "Held back" in report.detail
    assert "Tomas" not in "".join(memory.export())
    assert answers("Where does Sefa work?") == ["Brimco"]

    memory.tell("Sefa manages Tomas.")
    assert answers("Who manages Tomas?") == ["Sefa"]
    assert memory.ingest(notes.write("b.txt", "Sefa manages Tomas.")).files[0].detail == ""


@pytest.mark.parametrize("whose", ["Ada's", "My"])
@pytest.mark.parametrize(("told", "filed"), [("is on", "is"), ("is", "is on")])
def test_a_preposition_does_not_bring_a_fact_back(memory, notes, whose, told, filed):
    memory.tell(f"{whose} birthday {told} 3 May.")
    memory.forget(fact=fact_about(memory, "3 May"))
    memory.ingest(notes.write("a.txt", f"{whose} birthday {filed} 3 May. Bo's exam is on 3 May."))
    assert [fact.text for fact in memory.facts()] == ["Bo's exam is on 3 May."]


def test_a_marker_holds_back_no_other_fact(memory, notes):
    memory.tell("Sefa manages Tomas.")
    memory.forget(fact=fact_about(memory, "Tomas"))
    notes.write("a.txt", "Tomas manages Sefa. Sefa manages Ivo. Sefa likes Tomas.")
    (report,) = memory.ingest(notes).files
    assert (report.detail, report.facts) == ("", 3)


def test_an_import_cannot_bring_a_fact_back(memory, notes):
    memory.tell("Orla lives in Tarn.")
    memory.forget(fact=fact_about(memory, "Tarn"))
    table = notes.write("t.csv", "subject,predicate,object\nOrla,lives_in,Tarn\nPim,likes,figs\n")
    assert "Held back" in memory.import_file(table).detail
    assert [fact.subject for fact in memory.facts()] == ["Pim"]


def test_a_forgotten_file_stays_out_until_it_is_restored(memory, notes, answers):
    path = notes.write("diary.txt", "Orla lives in Tarn.")
    memory.ingest(notes)
    memory.forget(source=path)
    (report,) = memory.ingest(path).files
    assert report.status == "skipped" and "--restore" in report.detail

    notes.write("diary.txt", "Orla lives in Tarn. Pim likes figs.")
    assert [file.status for file in memory.sync().files] == ["skipped"]
    assert "Held back" in memory.ingest(path).files[0].detail
    assert [fact.subject for fact in memory.facts()] == ["Pim"]

    memory.ingest(path, restore=True)
    assert answers("Where does Orla live?") == ["Tarn"]
    assert memory.stats().sentences == 2


def test_forgetting_a_folder_stops_following_it(memory, notes):
    notes.write("inner/a.txt", "Orla lives in Tarn.")
    memory.ingest(notes)
    assert len(memory.forget(source=notes).facts) == 1
    assert memory.sync().files == ()


def test_a_forget_held_up_by_a_reader_says_so_and_is_finished_later(memory, monkeypatch):
    monkeypatch.setattr(database, "SCRUB_PATIENCE", 0.1)
    memory.tell("Orla lives in Quixmoor.")
    reader = memory.export()
    next(reader)
    with pytest.raises(StoreError, match="may linger"):
        memory.forget(entity="Quixmoor")
    assert "cut short" in memory.check()[0]
    reader.close()
    memory.sync()
    assert memory.check() == []
    assert b"quixmoor" not in on_disk(memory)


def test_a_pronoun_does_not_pass_from_a_forgotten_entity_to_a_new_one(memory, open_memory, answers):
    memory.tell("Orla lives in Tarn.")
    memory.forget(entity="Orla")
    open_memory().tell("Pim lives in Vesk.")
    assert answers("Where does she live?") == []


def test_reset_erases_the_text_and_the_markers(memory, notes, answers):
    memory.tell("Orla lives in Tarn. Pim lives in Quixmoor.")
    memory.forget(entity="Orla")
    memory.reset()
    assert b"quixmoor" not in on_disk(memory)
    memory.ingest(notes.write("a.txt", "Orla lives in Tarn."))
    assert answers("Where does Orla live?") == ["Tarn"]


@pytest.mark.parametrize(
    "target",
    [{}, {"fact": 1, "entity": "Orla"}, {"fact": 2**70}, {"entity": "Nobody"}, {"source": ""}],
)
def test_a_wrong_target_erases_nothing(memory, target):
    memory.tell("Orla lives in Tarn.")
    with pytest.raises(InputError):
        memory.forget(**target)
    assert memory.stats().facts == 1


def test_an_agent_forgets_only_its_own_word_and_blocks_nothing(memory, notes):
    (users,) = memory.tell("Pim likes figs.").added
    memory.tell("Pim likes figs.", agent="helper")
    (own,) = memory.tell("Orla lives in Tarn.", agent="helper").added
    for fact, agent in ((users, "helper"), (own, "another")):
        with pytest.raises(InputError, match="only the user"):
            memory.forget(fact=fact.id, agent=agent)
    assert memory.forget(fact=own.id, agent="helper").facts == (own,)
    assert memory.ingest(notes.write("a.txt", "Orla lives in Tarn.")).files[0].facts == 1


def test_a_pronoun_does_not_keep_the_name_that_a_forgotten_fact_gave_it(memory):
    memory.tell("Zelvira lives in Tarn. Call her tomorrow.")
    assert any("Zelvira" in line and "Call her" in line for line in memory.export())
    memory.forget(fact=fact_about(memory, "Tarn"))
    assert b"call her" in on_disk(memory) and b"zelvira" not in on_disk(memory)


def test_a_sentence_whose_every_word_is_still_needed_leaves_the_search_index(memory, answers):
    memory.tell("Ines and Tomas work at Brimco and Norvik.")
    (fact,) = [fact for fact in memory.facts("Ines") if fact.object == "Brimco"]
    memory.forget(fact=fact.id)
    assert answers("Where does Ines work?") == ["Norvik"]
    assert answers("Does Ines work at Brimco?") == []
    assert '"searchable": 0' in "".join(memory.export())
