import os
import subprocess
import sys

import numpy as np
import pytest

from hillock.vsa.encoder import NOISE, bind, letters, simhash, similarity, symbol


def test_vectors_are_the_same_in_every_process():
    """Fails if Python's salted hash, or the order of a set, reaches a vector."""
    code = "from hillock.vsa.encoder import *; print((letters('Łódź 東京') ^ symbol('a')).tolist())"
    for seed in "12":
        env = os.environ | {"PYTHONHASHSEED": seed}
        printed = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
        assert printed.strip() == str(bind(letters("Łódź 東京"), symbol("a")).tolist())


def test_like_spellings_are_alike_and_folding_changes_nothing():
    assert similarity(letters("discover"), letters("discovered")) > 0.45
    assert similarity(letters("born"), letters("born_in")) > 0.2
    assert similarity(letters("Zoë  ADLER"), letters("zoe adler")) == 1


@pytest.mark.parametrize(
    "texts", [("Ines", "Tomas"), ("東京", "大阪"), ("Иван", "Пётр"), ("", "?")]
)
def test_unrelated_names_are_unrelated(texts):
    assert abs(similarity(*map(letters, texts))) < 4 * NOISE


def test_noise_is_the_spread_of_unrelated_pairs():
    scores = [similarity(symbol(f"a{n}"), letters(chr(0x4E00 + n) * 3)) for n in range(500)]
    assert abs(np.mean(scores)) < NOISE / 5
    assert np.std(scores) == pytest.approx(NOISE, rel=0.15)


def test_binding_hides_its_parts_keeps_similarity_and_undoes_itself():
    role, a, b = symbol("role"), letters("discover"), letters("discovered")
    assert abs(similarity(bind(role, a), a)) < 4 * NOISE
    assert similarity(bind(role, a), bind(role, b)) == similarity(a, b)
    assert similarity(bind(role, bind(role, a)), a) == 1


@pytest.mark.parametrize("angle", [0.3, 1.0, np.pi / 2, 2.5])
def test_simhash_follows_the_angle(angle):
    (a, b) = np.linalg.qr(np.random.default_rng(0).normal(size=(384, 2)))[0].T
    score = similarity(simhash(a), simhash(np.cos(angle) * a + np.sin(angle) * b))
    assert score == pytest.approx(1 - 2 * angle / np.pi, abs=4 * NOISE)
