"""Which sentences give facts, with the real parser."""

from datetime import date

import pytest

from hillock.english.wholeness import is_value
from hillock.extract.parser import read_statement


def kept(text):
    (sentence,) = read_statement(text, date(2026, 6, 15), lambda _: None, True)
    return [(c.subject.name, c.predicate, c.object.name) for c in sentence.claims if c.is_whole]


@pytest.mark.parametrize(
    ("jotted", "tidy"),
    [
        ("trailer tyres 40 psi", "The trailer needs new tyres."),
        ("Ottilie moved, Penzance.", "Ottilie moved to Penzance."),
        ("ladder is with Mr Voss at no. 9", "ladder is with Mr Voss"),
        ("the toll was 5.80 not 8.50", "the toll was 5.80"),
        ("Dropped the pottery class, too few takers.", "Dropped the pottery class."),
        ("plumber is osric, ext 31", "plumber is osric"),
        ("Bo bought a kayak and hers is red.", "Bo bought a kayak."),
    ],
)
def test_a_jotting_gives_no_fact_where_a_plain_sentence_does(jotted, tidy):
    assert kept(jotted) == []
    assert len(kept(tidy)) == 1


def test_words_that_only_point_at_a_name_are_not_missed():
    assert kept("The firm that built Tarn Bridge is Brimco.") == [
        ("Brimco", "built", "Tarn Bridge")
    ]


@pytest.mark.parametrize(
    ("cell", "is_kept"),
    [("Ctrl-Home", True), ("£4.50", True), ("dog", True), ("Finds the next match.", False)],
)
def test_a_cell_that_is_a_remark_is_no_value(cell, is_kept):
    assert is_value(cell) is is_kept
