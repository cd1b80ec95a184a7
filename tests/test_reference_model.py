"""After any sequence of tell, correct, undo and forget, answers agree with a plain model."""

import random

import pytest

from hillock import InputError

PEOPLE = ("Orla", "Pim", "Sefa")
# For each relation: its statement, its correction, its question and its values.
RELATIONS = {
    "home": (
        "{} lives in {}.",
        "{} moved to {}.",
        "Where does {} live?",
        ("Tarn", "Vesk", "Porto"),
    ),
    "taste": (
        "{} likes {}.",
        "{} no longer likes {}.",
        "What does {} like?",
        ("figs", "plums", "pears"),
    ),
}


class Model:
    """The triples that hold, and what they were before each change that can be undone."""

    def __init__(self):
        self.true, self.earlier = set(), []

    def tell(self, person, relation, value, correcting):
        self.earlier.append(set(self.true))
        if relation == "home":
            self.true = {fact for fact in self.true if fact[:2] != (person, relation)}
        self.true.add((person, relation, value))
        if relation == "taste" and correcting:
            self.true.remove((person, relation, value))

    def undo(self):
        self.true = self.earlier.pop()

    def forget(self, *parts):
        self.true = {fact for fact in self.true if not set(parts) <= set(fact)}
        self.earlier = []

    def answers(self, person, relation):
        return {fact[2] for fact in self.true if fact[:2] == (person, relation)}


def step(chance, memory, model):
    """Make one random change to both, and say what it was."""
    action = chance.choices(["tell", "correct", "undo", "fact", "entity"], [5, 4, 3, 1, 1])[0]
    if action == "undo":
        if model.earlier:
            model.undo()
            return memory.undo()
        with pytest.raises(InputError):
            memory.undo()
        return "nothing to undo"
    if action in ("fact", "entity") and model.true:
        person, _, value = chance.choice(sorted(model.true))
        if action == "entity":
            name = chance.choice((person, value))
            memory.forget(entity=name)
            model.forget(name)
            return f"forget {name}"
        (fact,) = [f for f in memory.facts(person) if (f.object, f.stance) == (value, "affirmed")]
        memory.forget(fact=fact.id)
        model.forget(person, value)
        return f"forget {fact.text}"
    person, relation = chance.choice(PEOPLE), chance.choice(list(RELATIONS))
    value, correcting = chance.choice(RELATIONS[relation][3]), action == "correct"
    statement = RELATIONS[relation][correcting].format(person, value)
    memory.tell(statement)
    model.tell(person, relation, value, correcting)
    return statement


@pytest.mark.parametrize("seed", range(4))
def test_answers_agree_with_the_model_after_every_step(memory, clock, seed):
    chance, model, story = random.Random(seed), Model(), []
    for _ in range(30):
        clock.advance(days=chance.choice((0, 0, 1, 200)))
        story.append(step(chance, memory, model))
        for person in PEOPLE:
            for relation, (_, _, question, _) in RELATIONS.items():
                answer = memory.ask(question.format(person), llm=False)
                assert set(answer.answers) == model.answers(person, relation), story
    assert memory.check() == []
