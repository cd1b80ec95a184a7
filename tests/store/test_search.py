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
