"""Notes that a triple would get wrong, and notes that only look like a change."""

import pytest

from hillock.operations import replacing

LEASE = "# Lease\n\nThe deposit is £1,400.\n\nThe hotel limit is £140 a night.\n"


def ask(memory, question):
    return memory.ask(question, llm=False)


def told(memory, notes):
    return [memory.tell(note) for note in notes.split("|")][-1]


@pytest.mark.parametrize(
    ("notes", "question", "wanted"),
    [
        ("My blood type is O negative, not A.", "Is my blood type O negative?", "yes"),
        ("The rent is £950.|The rent did not go up to £1,020.", "What is the rent?", "£950"),
        ("The rent is £950.|The rent might go up to £1,020.", "What is the rent?", "£950"),
        ("The rent is £950.|If we renew, the rent goes up to £1,020.", "What is the rent?", "£950"),
        ("The rent is £950.|Bo says the rent went up to £1,020.", "What is the rent?", "£950"),
        (
            "My cousin Robin lives in Hull.|My plumber Robin lives in Derby.",
            "Where does my cousin Robin live?",
            "Hull",
        ),
        (
            "Pilates is at the Guildhall.|Pilates has moved to Weir Studio.",
            "Where is Pilates?",
            "Weir Studio",
        ),
        ("Finch and Sons service the boiler.", "Who services the boiler?", "Finch and Sons"),
        (
            "book club meets at the library|book club met at the cafe this once",
            "where does book club meet",
            "library",
        ),
        ("rent is £950|paid £300 of the rent", "how much is the rent", "£950"),
        (
            "Hannah lives in Leeds.|Hannah has moved to York.",
            "Where did Hannah live before?",
            "Leeds",
        ),
    ],
)
def test_the_answer_is_what_the_notes_say(memory, notes, question, wanted):
    told(memory, notes)

    (answer,) = ask(memory, question).answers

    assert answer.removeprefix("the ") == wanted


@pytest.mark.parametrize(("name", "near"), [("Marta", "Martin"), ("Alexandra", "Alexander")])
def test_one_name_never_answers_for_another(memory, name, near):
    memory.tell(f"{name} is allergic to penicillin.")

    refusal = ask(memory, f"Is {near} allergic to penicillin?")

    assert refusal.refused and f"Did you mean {name}?" in refusal.notes[0]
    assert ask(memory, f"Is {name} allergic to penicillin?").answers == ("yes",)


def test_a_sibling_noun_does_not_answer(memory):
    memory.tell("the inhaler is in the blue bag")

    assert ask(memory, "where is the epipen").refused
    assert "blue bag" in ask(memory, "where is the inhaler").answers[0]


@pytest.mark.parametrize(
    ("note", "question", "wanted"),
    [
        ("paid £200 towards the deposit", "How much is the deposit?", "£1,400"),
        ("hotel in Leeds was £95 a night", "What is the hotel limit?", "£140"),
    ],
)
def test_what_happened_leaves_a_documents_rule_standing(memory, tmp_path, note, question, wanted):
    (tmp_path / "lease.md").write_text(LEASE, encoding="utf-8")
    memory.ingest(tmp_path / "lease.md")

    assert not any(one.sure for one in memory.tell(note).replacements)
    assert wanted in ask(memory, question).answers[0]


def test_a_correction_is_followed_far_into_a_note(memory):
    chatter = "We walked along the river for hours and talked about nothing much at all. " * 6
    memory.tell("The shed code is 4821.")

    learned = memory.tell(f"{chatter}Oh and they changed the shed code, it's 7730 now.")

    assert [one.value for one in learned.replacements] == ["4821"]
    assert ask(memory, "What is the shed code?").answers == ("7730",)


def test_a_sign_below_its_label_is_kept(memory, tmp_path):
    (tmp_path / "account.txt").write_text("Account summary\n\nClosing balance\n-240.75\n")
    memory.ingest(tmp_path / "account.txt")

    assert ask(memory, "What is the closing balance?").answers == ("-240.75",)


def test_a_note_is_kept_whatever_happens_while_it_is_read(memory, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(replacing, "suspects", lambda *_: 1 / 0)
        learned = memory.tell("The spare key is with Dee.")

    assert "was kept" in learned.notes[0]
    assert ask(memory, "Who has the spare key?").answers == ("Dee",)


def test_a_note_corrects_a_chat(memory, tmp_path):
    (tmp_path / "chat.txt").write_text(
        "Ann: who has it?\nBo: I have the spare key\nAnn: thanks\nBo: no problem\n"
    )
    memory.ingest(tmp_path / "chat.txt")

    assert not memory.tell("the spare key is with Dee now").notes
    assert ask(memory, "who has the spare key").answers == ("Dee",)


def test_settling_no_gives_a_fact_its_end_back(memory):
    memory.tell("Orla works at Brimco until March 2028.")
    (replacement,) = memory.tell("Orla works at Norvik.").replacements

    memory.settle(replacement.id, False)

    assert {fact.object: fact.held_until for fact in memory.facts()}["Brimco"] == "2028-03-31"


def test_an_edit_of_letter_case_revives_nothing(memory):
    old = memory.tell("my dentist is abel voss").note
    memory.tell("My dentist is now Dorte Lind.")

    memory.edit(old, "My dentist is Abel Voss")

    assert ask(memory, "Who is my dentist?").answers == ("Dorte Lind",)


@pytest.mark.parametrize(
    "note",
    [
        "renewed car insurance with Aviva, £612",
        "lent my drill Tom",
        "My blood type is O negative, not A.",
        "The rent did not go up to £1,020.",
    ],
)
def test_no_fact_is_kept_that_says_less_or_more_than_its_note(memory, note):
    said = set(note.lower().replace(",", "").rstrip(".").split()) - {"my"}

    for fact in memory.tell(note).added:
        assert said <= set(fact.text.lower().replace(",", "").rstrip(".").split())
    assert [fact.text for fact in memory.tell("Orla lives in Tarn.").added] == [
        "Orla lives in Tarn."
    ]
