"""The indexes follow writes and deletions made through any connection."""

from hillock.store import sections, vector_index, word_index
from hillock.store.database import Database
from hillock.vsa.meaning import close_vector


def test_loaded_vectors_notice_another_connection_adding_and_erasing(memory):
    other = Database(memory.path)

    def nearest():
        with other.read() as c:
            return vector_index.by_meaning(c, close_vector("honey from hives").tobytes(), 5, None)

    memory.tell("Ada owns a boat.")
    (boat,) = nearest()
    memory.tell("Bo sells honey.")
    honey, second = nearest()
    memory.forget(entity="Bo")

    assert second == boat != honey
    assert nearest() == [boat]
    other.close()


def test_words_too_common_to_score_singly_still_find_their_passage(memory, monkeypatch):
    for statement in ("Ada owns a boat.", "Ada owns a mill.", "Bo paints a boat."):
        memory.tell(statement)
    monkeypatch.setattr(word_index, "_MAX_SCORED", 1)
    db = Database(memory.path)

    with db.read() as c:
        assert [*word_index.best(c, word_index.frequencies(c, ["ada", "boat"]), 5)] == [
            sections.of_passage(c, 1)
        ]
        assert word_index.known_words(c, ["boats", "yacht"]) == {"boats"}
    db.close()


def test_a_section_is_found_by_its_meaning_and_its_vector_follows_the_file(memory, tmp_path):
    page = tmp_path / "staff.md"
    others = "".join(f"# Room {n}\n\nRoom {n} has {n} desks and a printer.\n\n" for n in range(30))

    def first_after(text):
        page.write_text(f"{others}# Terms\n\n{text}\n")
        memory.ingest(page)
        return [hit.text for hit in memory.search("vacation allowance")[:1]]

    leave = "Everyone gets 20 days of paid time off a year."
    assert first_after(leave) == [leave]
    assert first_after("Lock the gate at night.") == []


def test_only_the_rows_of_a_long_table_go_without_vectors(memory, tmp_path, monkeypatch):
    monkeypatch.setattr(vector_index, "_MANY_ROWS", 3)
    for name, count in (("long", 4), ("short", 3)):
        rows = "".join(f"P{n},{n}\n" for n in range(count))
        (tmp_path / f"{name}.csv").write_text(f"Part,Weight\n{rows}")
        memory.ingest(tmp_path / f"{name}.csv")

    with memory._db.read() as c:
        keys = vector_index.by_meaning(c, close_vector("parts").tobytes(), 5, None)
        assert [one.source for one in sections.load(c, keys)] == [str(tmp_path / "short.csv")]
        assert not vector_index.waiting(c)


def test_a_question_does_not_wait_to_index_while_another_writes(memory):
    memory.tell("Ada owns a boat.")
    other = Database(memory.path)
    with other.write() as c:
        c.execute("UPDATE section_vector SET vector = NULL")

    with other.write():
        assert memory.ask("What does Ada own?", llm=False).answers == ("a boat",)
        assert [hit.text for hit in memory.search("boat")] == ["Ada owns a boat."]
    other.close()
