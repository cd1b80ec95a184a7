"""A new value replaces only an old one of its own sort."""

import pytest


@pytest.mark.parametrize(
    ("where", "stays"),
    [
        ("the sales division", True),
        ("the night shift", True),
        ("a new team", True),
        ("a cottage", False),
        ("the coast", False),
        ("Vesk", False),
    ],
)
def test_only_a_move_to_a_place_is_a_change_of_home(memory, where, stays):
    memory.tell("Ivo lives in Tarn.")
    memory.tell(f"Ivo moved to {where}.")
    current = [fact.text for fact in memory.facts("Ivo")]
    assert current == ["Ivo lives in Tarn."] * stays + [f"Ivo moved to {where}."]


def test_a_range_of_hours_replaces_the_hours_and_not_the_days(memory):
    memory.tell("The shop is open from Monday to Friday.")
    memory.tell("The shop is open from 9am to 5pm.")
    memory.tell("The shop is now open from 8am to 4pm.")
    assert [fact.object for fact in memory.facts()] == ["Monday to Friday", "8am to 4pm"]
