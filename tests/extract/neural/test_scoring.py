import pytest

from hillock.extract.neural import loading, scoring
from hillock.extract.neural.scoring import Example

EXAMPLES = [
    Example(("Ines", "Varga", "lives", "in", "Porto"), ((0, 2), (4, 5)), ("residence", "employer")),
    Example(("Nothing", "here"), ((0, 1),), ("residence",)),
    Example(
        ("In", "1990", "Tomas", "married", "Marit", "van", "Oduya", "."),
        ((1, 2), (2, 3), (4, 7)),
        ("spouse", "birth date", "sibling"),
    ),
    Example(("Acme", "owns", "Tern"), ((0, 1), (2, 3)), ("owner",)),
]


@pytest.fixture(autouse=True)
def keep_every_score(models, monkeypatch):
    monkeypatch.setattr(scoring, "THRESHOLD", 0.0)


def table(scored):
    return {(found.head, found.label, found.tail): found.score for found in scored}


def test_spans_and_scores_equal_those_of_glirels_own_call():
    """Fails if a span's end is off by one, going in or coming out."""
    example = EXAMPLES[2]
    ner = [[start, end - 1, "", ""] for start, end in example.spans]
    theirs = loading.relation_model().predict_relations(
        list(example.tokens), list(example.labels), threshold=0.0, ner=ner
    )
    at = example.spans.index
    expected = {
        (at(tuple(r["head_pos"])), r["label"], at(tuple(r["tail_pos"]))): r["score"] for r in theirs
    }
    assert len(expected) == 6 * 3
    assert table(scoring.score([example])[0]) == pytest.approx(expected, abs=1e-5)


def test_a_batch_gives_each_sentence_what_it_gets_alone():
    together = scoring.score(EXAMPLES, batch_size=2)
    assert [len(scored) for scored in together] == [4, 0, 18, 2]
    for example, scored in zip(EXAMPLES, together, strict=True):
        assert table(scored) == pytest.approx(table(scoring.score([example])[0]), abs=1e-5)


@pytest.mark.parametrize("tokens", [("a",) * 81, ("abcdefghij",) * 60], ids=["words", "pieces"])
def test_a_sentence_too_long_for_the_model_does_not_spoil_its_batch(tokens):
    long = Example(tokens, ((0, 1), (len(tokens) - 1, len(tokens))), ("owner",))
    assert [len(scored) for scored in scoring.score([long, EXAMPLES[3]])] == [0, 2]
