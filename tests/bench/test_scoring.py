import pytest

from bench import extraction
from bench.scoring import Case, figures


def case(*labels, is_list=False, stale=()):
    return Case("?", "plain", labels, is_list, stale)


@pytest.mark.parametrize(
    ("answers", "outcome"),
    [
        (["the Zoe Quill Trust"], "right"),
        (["Zoë Quill Trust of Tarn"], "right"),
        (["Quill Trust"], "right"),
        (["Trust"], "wrong"),
        (["Zoë Quill Trust and whoever else may have asked"], "wrong"),
        (["Zoë Quill Trust", "Brimco"], "wrong"),
        ([""], "wrong"),
        ([], "missed"),
    ],
)
def test_neither_padding_nor_a_scrap_nor_a_second_guess_is_right(answers, outcome):
    assert case("Zoë Quill Trust").outcome(answers) == outcome


def test_a_label_is_matched_by_whole_words_and_yes_or_no_exactly():
    assert case("Tarn").outcome(["Tarnby"]) == "wrong"
    assert case("no").outcome(["no doubt"]) == "wrong"
    assert case("no").outcome(["No."]) == "right"


def test_a_list_needs_every_member_and_no_other():
    listed = case("figs", "pears", is_list=True)
    assert listed.outcome(["pears", "figs"]) == listed.outcome(["figs and pears"]) == "right"
    assert listed.outcome(["figs"]) == listed.outcome(["figs", "pears", "plums"]) == "wrong"


def test_a_replaced_value_is_stale_even_beside_the_right_one():
    assert case("Vesk", stale=("Tarn",)).outcome(["Vesk", "Tarn"]) == "stale"


def test_refusing_everything_and_answering_everything_each_fail_one_figure():
    cases = [case("Vesk"), case()]
    silent = figures(one.outcome([]) for one in cases)
    eager = figures(one.outcome(["Vesk"]) for one in cases)
    assert silent == {"right": 0.0, "blocked": 1.0, "precision": None, "stale": 0}
    assert eager == {"right": 1.0, "blocked": 0.0, "precision": 0.5, "stale": 0}


def test_claims_overlap_slot_by_slot_and_only_where_predicates_meet():
    label = ("Orla", "is sailing", "a red boat")
    assert extraction.overlap(label, ("Orla", "was sailing", "the boat")) == (1.0, 0.8)
    assert extraction.overlap(label, ("red boat", "is sailing", "Orla")) == (0.4, 0.4)
    assert extraction.overlap(label, ("Orla", "owns", "a red boat")) == (0.0, 0.0)


def test_a_repeated_claim_and_one_with_no_label_cost_precision():
    claim = ("Orla", "owns", "a boat")
    scores = extraction.figures({"a": [claim], "b": []}, {"a": [claim] * 3, "b": [claim]})
    assert (scores["precision"], scores["recall"]) == (0.25, 1.0)


def test_one_claim_is_paired_with_only_one_label():
    labels = [("Orla", "owns", "boats"), ("Orla", "owns", "mills")]
    scores = extraction.figures({"a": labels}, {"a": [("Orla", "owns", "boats mills")]})
    assert (scores["recall"], scores["one_to_one_recall"]) == (1.0, 0.5)
