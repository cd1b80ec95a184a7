import random

import numpy as np

from hillock.conversation import Conversation
from hillock.vsa.reservoir import Reservoir

INES, TOMAS, BOAT, PORTO, YEAR = range(5)


def said(*utterances):
    conversation = Conversation()
    for mentions in utterances:
        for entity, kind in mentions:
            conversation.note(entity, kind)
        conversation.turn()
    return conversation


def test_each_pronoun_finds_its_own_kind():
    talk = said([(PORTO, "place"), (BOAT, "thing"), (INES, "person"), (YEAR, "date")])
    assert [talk.recent(kind) for kind in ("person", "thing", "place")] == [INES, BOAT, PORTO]


def test_nothing_stands_out_in_an_empty_or_unfitting_context():
    assert said().recent("person") is None
    assert said([(BOAT, "thing")]).recent("person") is None
    assert said([(INES, "person")]).recent("thing") is None


def test_the_last_subject_beats_its_object_however_often_that_was_mentioned():
    talk = said(*[[(TOMAS, "person")]] * 200, [(TOMAS, "person"), (INES, "person")])
    assert talk.recent("person") == INES


def test_equals_are_ambiguous_until_one_is_mentioned_alone():
    talk = Conversation()
    talk.note_together([(INES, "person"), (TOMAS, "person"), (BOAT, "thing")])
    assert (talk.recent("person"), talk.recent("thing")) == (None, BOAT)
    talk.note(TOMAS, "person")
    assert talk.recent("person") == TOMAS


def test_an_unknown_kind_may_be_person_or_thing_until_it_is_known():
    talk = said([(INES, "")])
    assert (talk.recent("person"), talk.recent("thing")) == (INES, INES)
    talk.note(INES, "person")
    assert (talk.recent("person"), talk.recent("thing")) == (INES, None)


def test_a_person_outlasts_a_short_digression_but_not_a_long_one():
    digression = [[(100 + n, "thing"), (200 + n, "thing")] for n in range(20)]
    assert said([(INES, "person")], *digression[:6]).recent("person") == INES
    assert said([(INES, "person")], *digression).recent("person") is None


def test_the_latest_mention_wins_throughout_a_long_conversation():
    rng, talk = random.Random(0), Conversation()
    for _ in range(3000):
        entity = rng.randrange(60)
        kind = ("person", "thing", "place")[entity % 3]
        talk.note(entity, kind)
        assert talk.recent(kind) == entity


def test_the_reservoir_is_bounded_and_right_after_100_000_tokens():
    """Fails for a state that multiplies by its input, which overflows, or that counts repeats."""
    rng, reservoir = random.Random(0), Reservoir()
    for token in [*(str(rng.randrange(100)) for _ in range(100_000)), "last"]:
        reservoir.fade()
        reservoir.write(token)
    for n in range(10):
        reservoir.fade()
        reservoir.write(f"filler {n}")
    assert np.abs(reservoir.state).max() < 20
    assert abs(reservoir.read("last") - 0.95**10) < 0.1
    assert abs(reservoir.read("never seen")) < 0.1
