"""The untrained models say nothing true, so these tests script the scores that they give."""

from datetime import date

import pytest

from hillock import Memory, Settings
from hillock.documents.document import Block
from hillock.extract import neural
from hillock.extract.claims import Mention
from hillock.extract.neural import mentions, router, scoring

TODAY = date(2025, 3, 14)


@pytest.fixture
def script(models, monkeypatch):
    """Make GLiREL give these (head, label, tail) in order, and fastcoref join these words."""

    def script(*triples, cluster=()):
        def score(examples):
            for example in examples:
                names = [" ".join(example.tokens[start:end]) for start, end in example.spans]
                yield [
                    scoring.Scored(0.9, names.index(head), label, names.index(tail))
                    for head, label, tail in triples
                    if head in names and tail in names and label in example.labels
                ]

        def clusters(units):
            texts = (" ".join(sentence.text for sentence in unit) for unit in units)
            return [[[(t.index(w), t.index(w) + len(w)) for w in cluster]] for t in texts]

        monkeypatch.setattr(scoring, "score", lambda examples: list(score(examples)))
        monkeypatch.setattr(mentions, "clusters", clusters)

    return script


def read(text):
    return neural.read_statement(text, TODAY, lambda kind: None, True)


def triples(text):
    claims = (claim for sentence in read(text) for claim in sentence.claims)
    return [(claim.subject.name, claim.predicate, claim.object.name) for claim in claims]


def test_the_real_libraries_give_claims_with_clean_spans(models, monkeypatch):
    monkeypatch.setattr(scoring, "THRESHOLD", 0.0)
    units = [
        (Block("Ines Varga was born in Porto in 1988. She works at Acme Ltd."),),
        (Block("Tern | Tomas", "row", columns=("Boat", "Skipper")),),
        (Block("Hello."),),
    ] * 12
    read = list(neural.read_units(units, "", None))
    assert [len(sentences) for sentences in read] == [2, 1, 1] * 12
    first = read[-3][0]
    spans = {first.text[m.start : m.end] for c in first.claims for m in (c.subject, c.object)}
    assert spans == {"Ines Varga", "Porto", "1988"}
    assert {claim.extractor for claim in first.claims} == {"glirel"}
    assert [claim.object.name for claim in read[-2][0].claims] == ["Tomas"]


@pytest.mark.parametrize(
    ("text", "kinds", "relation"),
    [
        ("Ada wed Ren last spring.", ("person", "person"), "spouse"),
        ("Ada has resided in Tarn for years.", ("person", "place"), "residence"),
        ("Ada is on the payroll of Acme as an employee.", ("person", "group"), "employer"),
        ("Ada composed and penned the novel Fog.", ("person", ""), "author"),
    ],
)
def test_the_router_offers_the_stated_relation_among_a_few(text, kinds, relation):
    routed = [found.name for found in router.route(text, [Mention("x", kind) for kind in kinds])]
    assert relation in routed
    assert len(routed) <= router.LABELS_PER_SENTENCE and "birth_date" not in routed


def test_every_relation_is_worded_so_that_the_learner_reads_it_back():
    registry = router.registry()
    for name, relation in registry.relations.items():
        wording = router.wordings(name)[0]
        measure = relation.kinds[1] if relation.kinds[1] in ("date", "amount") else ""
        assert registry.join(wording.lstrip("~"), measure) == (name, wording.startswith("~"))


def test_kinds_settle_the_direction(script):
    script(("London", "birthplace", "Mary Smith"), ("Mary Smith", "birthplace", "London"))
    assert triples("Mary Smith was born in London.") == [("Mary Smith", "was born in", "London")]


def test_a_relation_worded_backwards_swaps_its_sides(script):
    script(("Acme Ltd", "founder", "Mary Smith"))
    assert triples("Acme Ltd was founded by Mary Smith.") == [("Mary Smith", "founded", "Acme Ltd")]


def test_a_symmetric_relation_gives_one_claim(script):
    script(("John Reed", "spouse", "Mary Smith"), ("Mary Smith", "spouse", "John Reed"))
    assert [(s, o) for s, _, o in triples("Mary Smith married John Reed.")] == [
        ("Mary Smith", "John Reed")
    ]


@pytest.mark.parametrize(
    ("text", "current"),
    [
        ("Mary Smith lives in London.", True),
        ("Mary Smith moved to London.", True),
        ("Mary Smith does not live in London.", False),
        ("Mary Smith might live in London.", False),
        ("Mary Smith will live in London.", False),
        ("Mary Smith used to live in London.", False),
        ("Mary Smith no longer lives in London.", False),
        ("Mary Smith left London.", False),
        ("Does Mary Smith live in London?", False),
        ("It is rumoured that Mary Smith lives in London.", False),
    ],
)
def test_a_score_does_not_make_true_what_the_sentence_does_not(script, text, current):
    script(("Mary Smith", "residence", "London"))
    claims = [claim for sentence in read(text) for claim in sentence.claims]
    assert (
        any(c.stance == "affirmed" and c.cue not in ("former", "ends") for c in claims) == current
    )


def test_a_pronoun_takes_the_name_in_its_cluster(script):
    script(("She", "residence", "London"), cluster=("Anna Reed", "She"))
    text = "Mary Smith met Anna Reed. She lives in London."
    assert triples(text) == [("Anna Reed", "lives in", "London")]
    assert read(text)[1].glosses == ((0, 3, "Anna Reed"),)


def test_its_claims_are_stored_and_corrected_like_the_parsers(script, tmp_path):
    script(("Mary Smith", "residence", "London"), ("Mary Smith", "residence", "Paris"))
    with Memory(tmp_path / "memory.db", settings=Settings(extractor="glirel")) as memory:
        memory.tell("Mary Smith lives in London.")
        memory.tell("Mary Smith moved to Paris.")
        assert [fact.object for fact in memory.facts("Mary Smith")] == ["Paris"]
        assert {fact.object for fact in memory.history("Mary Smith")} == {"London", "Paris"}
