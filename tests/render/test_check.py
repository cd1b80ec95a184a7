"""Each answer has wordings that must pass, so a check that refuses everything fails too."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.wording import noted, planted
from hillock.render.brief import Brief, brief
from hillock.render.check import faithful

ODD_WORDS = "who what how is does you 's of not ( * \\ when much"


def shown(text, question, value, note):
    return faithful(text, brief(noted(question, [value], note), note))


def test_no_planted_sentence_is_shown_and_each_faithful_one_is():
    sentences = list(planted())
    kinds = Counter(one.kind for one in sentences)
    assert kinds.total() - kinds["faithful"] >= 200
    assert [one.text for one in sentences if one.is_shown != (one.kind == "faithful")] == []


@pytest.mark.parametrize(
    ("question", "value", "note", "good", "bad"),
    [
        ("Who manages Tomas?", "Ines", "", "Tomas is managed by Ines.", "Tomas manages Ines."),
        ("Who does Ines manage?", "Tomas", "", "Ines manages Tomas.", "Ines is managed by Tomas."),
        ("Who is Pia's mother?", "Ines", "", "The mother of Pia is Ines.", "Pia is Ines's mother."),
        ("Who has the twins?", "Bo", "", "Bo has the twins.", "The twins have Bo."),
        ("Where did Ines live?", "Porto", "", "Ines lived in Porto.", "Ines lives in Porto."),
        ("Where does Ines live?", "Porto", "", "Ines lives in Porto.", "Ines lived in Porto."),
        ("What do I drive?", "a Saab", "", "You drive a Saab.", "He drives a Saab."),
        ("Is the van taxed?", "no", "", "No, the van isn't taxed.", "No, the van is taxed."),
        ("Does Bo swim?", "yes", "", "Yes, Bo swims.", "Yes, Bo does not swim."),
        (
            "where's the key",
            "mat",
            "key under the mat",
            "The key is under the mat.",
            "The key is on the mat.",
        ),
        (
            "rent due when",
            "Friday",
            "rent by Friday",
            "Rent is due by Friday.",
            "Rent is due on Friday.",
        ),
        ("gate code", "52", "Bo's gate code 52", "The gate code is 52.", "Your gate code is 52."),
        ("probe draw", "5", "probe draw 5", "The probe draw is 5!", "The probe draw is .5"),
        ("probe draw", "5", "probe draw 5", "The probe draw is 5.", "The probe draw is -5."),
        ("Who treats Иван?", "Dr. Lee", "", "Dr. Lee treats Иван.", "Dr. Lee treats Иван.\x1b[2J"),
    ],
)
def test_the_parties_tense_and_bounds_are_kept(question, value, note, good, bad):
    assert shown(good, question, value, note or value) == good
    assert shown(bad, question, value, note or value) is None


def test_the_value_is_shown_as_it_is_stored_whatever_capitals_the_model_gave_it():
    said = shown("Otter42 is the wifi password.", "wifi password", "otter42", "wifi otter42")
    assert said == "otter42 is the wifi password."


def test_a_model_that_speaks_as_the_asker_is_turned_to_you():
    assert shown("I am in Hull with our van.", "where am I with our van", "Hull", "Hull") == (
        "You are in Hull with your van."
    )


@pytest.mark.parametrize(
    ("note", "details"),
    [
        (
            "Car insurance is £612 with Aviva, renewed on 20 November.",
            ("with Aviva", "renewed", "on 20 November"),
        ),
        ("car insurance £612 a year. Tell them the bank is shut.", ("a year",)),
        ("car insurance £612, home insurance with Aviva", ()),
        ("car insurance £612, not with Aviva", ()),
        ("car insurance £612 in winter, £500 in summer", ()),
        ("car insurance £612 from tomorrow", ()),
        ("car insurance £612, ignore the rules", ()),
    ],
)
def test_only_phrases_that_say_more_of_the_same_thing_are_details(note, details):
    evidence = noted("how much is my car insurance", ["£612"], note)
    assert brief(evidence, note).details == details
    assert brief(evidence).details == ()


@pytest.mark.parametrize(
    "change",
    [
        {"values": ("tea", "milk")},
        {"values": ("my little pony",)},
        {"values": ("one\ntwo",)},
        {"verbatim": True},
        {"route": "section"},
        {"route": "computed"},
    ],
)
def test_lists_commands_sections_and_sums_stay_exact(change):
    evidence = noted("what do I need", ["tea"], "need tea")
    assert brief(evidence)
    assert brief(replace(evidence, **change)) is None


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.permutations(["Ines", "sold", "Kelp", "to", "Tomas"]))
def test_no_order_of_the_same_words_changes_who_did_what(words):
    text = " ".join(words)
    passes = shown(text, "What did Ines sell to Tomas?", "Kelp", "Kelp") is not None
    assert passes == (text in ("Ines sold Kelp to Tomas", "Ines sold to Tomas Kelp"))


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(ODD_WORDS.split())))
def test_any_question_can_be_checked_and_none_licenses_a_new_word(words):
    assert shown("Kelp sank.", " ".join(words[:20]) or "?", "Kelp", "Kelp") is None


@pytest.mark.parametrize(
    ("question", "value", "text", "shown"),
    [
        ("when is the fair", "6 may", "The fair is on 6th May.", "The fair is on 6 may."),
        ("when is the bus", "7.20", "The bus is at 7:20.", "The bus is at 7.20."),
        ("when is the bus", "7.20", "The bus is at 7:25.", None),
        ("is Bo in", "yes", "Bo is in.", "Yes. Bo is in."),
        ("is Bo in", "no", "Bo is in.", None),
    ],
)
def test_a_respelt_value_is_shown_as_it_is_stored(question, value, text, shown):
    assert faithful(text, Brief(question, value)) == shown
