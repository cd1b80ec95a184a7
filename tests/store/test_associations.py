import random
from contextlib import closing
from itertools import combinations

import pytest

from hillock.store import associations
from hillock.store.database import Database


@pytest.fixture
def c(tmp_path):
    with closing(Database(tmp_path / "memory.db")) as db, db.write() as c:
        c.executemany("INSERT INTO entity (name) VALUES (?)", [(f"e{n}",) for n in range(200)])
        yield c


def test_lazy_decay_agrees_with_decaying_every_pair_every_turn(c):
    chance, eager = random.Random(7), {}
    for _ in range(600):
        active = sorted(chance.sample(range(1, 25), chance.randint(0, 3)))
        associations.reinforce(c, active)
        together = set(combinations(active, 2))
        eager = {pair: w if pair in together else w * 0.99 for pair, w in eager.items()}
        for pair in together:
            eager[pair] = eager.get(pair, 0) + 0.15 * (1 - eager.get(pair, 0))
        eager = {pair: w for pair, w in eager.items() if w >= associations.DEAD}

    for pair in combinations(range(1, 25), 2):
        assert associations.weight(c, *pair) == pytest.approx(eager.get(pair, 0))
    partners = {sum(pair) - 12: w for pair, w in eager.items() if 12 in pair}
    ranked = associations.strongest(c, [12], 4)
    assert [partners[other] for other in ranked] == pytest.approx(sorted(partners.values())[:-5:-1])


def test_dead_pairs_leave_the_table(c):
    associations.reinforce(c, [1, 2, 3])
    for _ in range(300):
        associations.reinforce(c, [4, 5])
    assert c.execute("SELECT a, b FROM association").fetchall() == [(4, 5)]


def test_a_turn_does_no_more_work_when_the_table_is_large(c):
    def steps():
        counted = []
        c.set_progress_handler(lambda: counted.append(1), 1)
        associations.reinforce(c, [1, 2, 3])
        associations.strongest(c, [1, 2, 3], 5)
        c.set_progress_handler(None, 1)
        return len(counted)

    def fill(entities):
        pairs = combinations(range(1, entities), 2)
        c.executemany("INSERT OR IGNORE INTO association VALUES (?, ?, 0.5, 0, 389)", pairs)

    fill(12)
    small = steps()
    fill(200)
    assert steps() < 1.5 * small
