"""The "I" of a letter, an article or an interview is its writer, and not whoever keeps the file."""

import pytest

import hillock

CLAIM = "I am allergic to shellfish."


@pytest.fixture
def writer(read):
    """Whose the claim is. The user's has no name."""

    def writer(text, name="a.md", me=None):
        (block,) = (b for b in read(text.format(CLAIM), name, me).blocks if CLAIM in b.text)
        return "" if block.by_user else block.speaker or block.writer

    return writer


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize(
    ("text", "who"),
    [
        ("Dear Ada,\n\n{}\n\nYours sincerely,\nBo Marsh\nHarbour master\n", "Bo Marsh"),
        ("4 Mill Lane\n\nDear Ms Quill\n\n{}\n\nKind regards\n\nDr. B. Marsh\n", "Dr. B. Marsh"),
        ("Ada,\n\n{} See you at the lunch.\n\nLots of love, Bo xx\n", "Bo"),
        ("Hi Ada! {} Love from Aunt Dee.", "Aunt Dee"),
        ("Hello Ada,\n\nCome at six.\n\nCheers,\nBo\n\nP.S. {}", "Bo"),
        ("Dear Ada,\n\n{}\n\n— Bo", "Bo"),
        ("Dear Ada,\n\n{}\n\nBo\n", "Bo"),
        ("Dear Ada,\n\n{}\n\nUntil the spring thaw,\nBo\n", "Bo"),
        ("Dear neighbours,\n\n{}\n", "Someone"),
        ("To: Staff\nFrom: Bo Marsh\nSubject: Lunch\n\n{}", "Bo Marsh"),
        ("# A year at sea\n\nBy Bo Marsh\n\n## Food\n\n{}", "Bo Marsh"),
        (
            "# A year at sea\n\n## What it taught\n\nby Bo Marsh, 3 May 2025\n\n## Food\n\n{}",
            "Bo Marsh",
        ),
        ("A year at sea\n\nPosted on 3 May 2025 by Bo van Marsh\n\n{}", "Bo van Marsh"),
        ("A year at sea\nBy Bo Marsh | Food editor\n\n{}", "Bo Marsh"),
        ("---\nauthor: Bo Marsh\n---\n\n{}", "Someone"),
    ],
)
def test_a_signed_text_is_its_writers(writer, name, text, who):
    assert writer(text, name) == who


@pytest.mark.parametrize(
    "text",
    [
        "Dear diary,\n\n{}",
        "{}\n\nShe sent soup. Thanks, Mum.",
        "{}\n\nKnow thyself.\n\n— Thales",
        "{}\n\nShops to try:\n\nBest Buy",
        "# Hello World\n\n{}",
        "## Draft\n\nHi Bo, the boat is ready.\n\n## Health\n\n{}",
        "By Friday\n\n{}",
        "By Easter I was well again.\n\n{}",
        "Boiler serviced by Bo Marsh\n\n{}",
        "From: Hull\nTo: Leeds\n\n{}",
        "{}\n\nDear Ada,\n\nCome at six.\n\nLove,\nBo",
        "Dear Ada,\n\nCome at six.\n\nLove,\nBo\n\n{}",
        "# Books\n\n## Salt Roads\n\nby Nadia Ferro\n\nLong.\n\n## Health\n\n{}",
        "Name: Ines\nPhone: 555 0142\n\n{}\n\nName: Bo\nPhone: 555 0143",
    ],
)
def test_the_users_own_note_stays_the_users(writer, text):
    assert writer(text) == ""


@pytest.mark.parametrize(
    "text", ["Dear Ada,\n\n{}\n\nLove,\nBo Marsh", "---\nauthor: Bo Marsh\n---\n\n{}"]
)
def test_the_user_can_be_the_writer(read, writer, text):
    assert writer(text, me="Bo Marsh") == ""
    assert "--me" in read(text.format(CLAIM), "a.md").warnings[0]


@pytest.mark.parametrize(
    ("asker", "first", "guest", "who"),
    [
        ("Interviewer", "Tell the story.", "Bo", "Bo"),
        ("Ada Quill", "Welcome to the show.", "Bo Marsh", "Bo Marsh"),
        ("Ada", "How did you start?", "Bo", "Bo"),
        ("Q", "How did you start?", "Bo", "Bo"),
        ("Q", "How did you start?", "A", "Someone"),
    ],
)
def test_a_guests_second_paragraph_is_the_guests(writer, asker, first, guest, who):
    text = (
        f"# The farm\n\nA talk at the gate.\n\n**{asker}:** {first}\n\n"
        f"**{guest}:** It began in 2009.\n\n{{}}\n\n**{asker}:** Thanks.\n"
    )
    assert writer(text) == who


@pytest.mark.parametrize(
    "text",
    ["Dear Ada,\n\n{}\n\nYours,\nBo Marsh\n", "# A year at sea\n\nBy Bo Marsh\n\n{}\n"],
    ids=["letter", "article"],
)
def test_the_writers_allergy_is_the_users_only_if_the_user_wrote_it(tmp_path, text):
    (path := tmp_path / "a.md").write_text(text.format(CLAIM))
    with hillock.Memory(tmp_path / "memory.db") as memory:
        memory.ingest(path)
        assert memory.ask("What am I allergic to?", llm=False).refused
        assert memory.ask("What is Bo Marsh allergic to?", llm=False).answers == ("shellfish",)
    with hillock.Memory(tmp_path / "memory.db", settings=hillock.Settings(me="Bo Marsh")) as memory:
        memory.sync()
        assert memory.ask("What am I allergic to?", llm=False).answers == ("shellfish",)


def test_what_a_letters_writer_did_is_not_what_the_user_did(memory, tmp_path):
    (path := tmp_path / "a.txt").write_text(
        "3 March 2025\n\nDear Ada,\n\nI spent £40 at Tesco yesterday. We live in Whitby now.\n\n"
        "Love,\nBo\n"
    )
    memory.ingest(path)
    assert memory.ask("Where do I live?", llm=False).refused
    memory.tell("spent £12 at Tesco")
    memory.tell("spent £3 at Tesco")
    assert memory.ask("How much did I spend at Tesco in total?", llm=False).answers == ("£15",)
