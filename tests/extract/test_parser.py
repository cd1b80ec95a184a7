"""The constructions of English that the parser turns into claims."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hillock.documents.document import Block
from hillock.extract.parser import read_statement, read_units


def sentences(text):
    return read_statement(text, date(2026, 6, 15), lambda _: None, True)


def claims(text):
    return [
        "|".join(
            [claim.subject.name, claim.predicate, claim.object.name if claim.object else ""]
            + [f"{marker} {value.name}".strip() for marker, value in claim.qualifiers]
        )
        for sentence in sentences(text)
        for claim in sentence.claims
        if claim.confidence
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Zoë mentors Idris.", "Zoë|mentors|Idris"),
        ("Kelmill was built by Ivo Kell in 1902.", "Kelmill|was built by|Ivo Kell|in 1902"),
        ("Ivo is a miller.", "Ivo|is|a miller"),
        ("Ivo, a miller, lives in Tarn.", "Ivo|is|a miller"),
        ("Ivo, who owns Kelmill, lives in Tarn.", "Ivo|owns|Kelmill"),
        ("Kelmill, founded in 1902, is in Tarn.", "Kelmill|was founded in|1902"),
        ("Ivo and Pia grow figs and plums.", "Pia|grows|plums"),
        ("Ivo lives in Tarn and works at Brimco.", "Ivo|works at|Brimco"),
        ("Ivo's sister is Pia.", "Ivo|'s sister|Pia"),
        ("Vesk is the capital of Norland.", "Norland|'s capital|Vesk"),
        ("The mayor of Vesk is Pia Roe.", "Vesk|'s mayor|Pia Roe"),
        ("The firm that built Kelmill is Brimco.", "Brimco|built|Kelmill"),
        ("I sold the van to Pia for £900 on 3 May.", "I|sold|the van|to Pia|for £900|on 3 May"),
        ("Bought a kayak yesterday", "I|bought|a kayak|14 June 2026"),
        ("Pia bought a boat. It weighs 90 kg.", "a boat|weighs|90 kg"),
        ("Pia met her father, Ivo. He lives in Tarn.", "Ivo|lives in|Tarn"),
        ("Landlord: Brimco", "landlord|is|Brimco"),
    ],
)
def test_a_construction_gives_its_claim(text, expected):
    assert expected in claims(text)


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("Ivo owns Kelmill.", "affirmed"),
        ("Ivo not only owns Kelmill but runs it.", "affirmed"),
        ("Ivo never owned Kelmill.", "denied"),
        ("Neither Ivo nor Pia owns Kelmill.", "denied"),
        ("Ivo failed to buy Kelmill.", "denied"),
        ("Ivo hopes to buy Kelmill.", "hedged"),
        ("Pia claims that Ivo owns Kelmill.", "hedged"),
        ("Ivo owns Kelmill, according to Pia.", "hedged"),
        ("Ivo owns Kelmill if the sale went through.", "hedged"),
    ],
)
def test_stance(text, stance):
    about = [
        c for s in sentences(text) for c in s.claims if c.object and c.object.name == "Kelmill"
    ]
    assert {claim.stance for claim in about} == {stance}


def test_a_pronoun_with_nothing_before_it_is_not_learned():
    assert claims("She owns Kelmill.") == []


def test_resolving_a_pronoun_leaves_the_sentence_as_written():
    second = sentences("Pia Roe lives in Tarn. She owns Kelmill.")[1]
    assert (second.text, second.glosses) == ("She owns Kelmill.", ((0, 3, "Pia Roe"),))


def test_titles_and_initials_do_not_end_a_sentence():
    found = sentences("Dr. Roe met J. K. Vale at Brimco Ltd. The talk was short.")
    assert [s.text for s in found] == [
        "Dr. Roe met J. K. Vale at Brimco Ltd.",
        "The talk was short.",
    ]


PIECES = (
    "Ivo Pia Roe who whose her it the a of in by and , . ( ) \" 's : is was not owns built 1902 £9"
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=14).map(" ".join))
def test_any_text_is_kept_whole_with_spans_inside_its_sentences(text):
    for found in (sentences(text), next(read_units([(Block(text),)], "", None))):
        assert "".join(s.text for s in found).replace(" ", "") == text.replace(" ", "")
        assert all(text[s.offset :].startswith(s.text) for s in found)
        assert all(0 <= c.start <= c.end <= len(s.text) for s in found for c in s.claims)


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("Pia gets a bonus once Ivo buys Kelmill.", "hedged"),
        ("We wait until Ivo has sold Kelmill.", "hedged"),
        ("As soon as Ivo buys Kelmill, Pia moves in.", "hedged"),
        ("Pia will stay until Bo retires and Ivo sells Kelmill.", "hedged"),
        ("Pia would leave when Ivo sold Kelmill.", "hedged"),
        ("Pia left after Ivo bought Kelmill.", "affirmed"),
        ("Pia is glad because Ivo owns Kelmill.", "affirmed"),
        ("The flour is provided by Kelmill.", "affirmed"),
    ],
)
def test_a_time_that_has_not_come_is_not_affirmed(text, stance):
    test_stance(text, stance)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("PASS stands for pull, aim, squeeze, sweep.", ["pull, aim, squeeze, sweep"]),
        ("Ivo speaks Czech, Polish, Welsh.", ["Czech, Polish, Welsh"]),
        ("Ivo sells figs, plums and pears.", ["figs", "plums", "pears"]),
        ("Ivo grows figs, sells plums, keeps bees.", ["figs", "plums", "bees"]),
        ("The fair runs from 3 May until 9 May.", ["3 May until 9 May"]),
        ("The clinic opens between 9am and 5pm.", ["9am and 5pm"]),
        ("The safe code is 44-amber-Owl.", ["44-amber-Owl"]),
        ("The wifi key is walk-Jump-7", ["walk-Jump-7"]),
        ("The login is elm-Heron.", ["elm-Heron"]),
    ],
)
def test_a_value_is_not_cut_out_of_a_list_a_range_or_a_code(text, values):
    assert [claim.split("|", 2)[2] for claim in claims(text)] == values
