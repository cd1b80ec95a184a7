from datetime import UTC, date, datetime, timedelta
from types import SimpleNamespace

import numpy as np
import pytest

from hillock.errors import InputError, StoreError
from hillock.results import Fact
from hillock.vsa.holographic import HolographicMemory
from hillock.vsa.trace import Trace, bind, phasor, values


class Clock:
    now = datetime(2026, 3, 1, tzinfo=UTC)

    def __call__(self):
        return self.now

    def wait(self, days):
        self.now += timedelta(days)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def holo(clock):
    return HolographicMemory(clock=clock)


def test_binding_multiplies():
    a, b = phasor("a", 512), phasor("b", 512)
    assert np.allclose(values(bind(a, b)), values(a) * values(b), atol=1e-6)


def test_the_quantised_trace_reads_like_the_exact_sum_and_knows_its_noise():
    trace, key = Trace(2048), phasor("key", 2048)
    terms = [phasor(str(n), 2048) for n in range(700)]
    for term in terms[:200]:
        trace.add(bind(key, term), 1.0)
    exact = values(np.stack(terms))
    expected = (exact.conj() @ exact[:200].sum(axis=0)).real / 2048
    read = np.array(trace.weights(key, terms))
    assert np.std(read - expected) < trace.noise() / 3
    assert np.std(read[200:]) == pytest.approx(trace.noise(), rel=0.1)


def test_a_fact_is_recalled_both_ways_but_not_reversed(holo):
    holo.learn("Ines", "manages", "Tomas")
    holo.learn("Pia", "manages", "Ruben")
    found = holo.query("INES", "manages")
    assert (found.subject, found.object) == ("Ines", "Tomas")
    assert (found.score, found.margin) == pytest.approx((1, 1), abs=0.05)
    assert holo.query_inverse("manages", "Tomas").subject == "Ines"
    assert holo.query("Tomas", "manages") is None
    assert holo.query("Ines", "owns") is None
    assert [guess.subject for guess in holo.about("Ruben")] == ["Pia"]


def test_names_in_other_scripts_stay_distinct(holo):
    homes = {"Иван": "Москва", "Пётр": "Тверь", "花子": "東京", "太郎": "大阪", "🙂": "🌍"}
    for name, home in homes.items():
        holo.learn(name, "lives in", home)
    assert {name: holo.query(name, "lives in").object for name in homes} == homes


def test_500_facts_fit_and_the_saved_trace_is_the_one_queried(holo, clock, tmp_path):
    for n in range(500):
        holo.learn(f"s{n}", "has", f"o{n}")
    guesses = {n: holo.query(f"s{n}", "has") for n in range(0, 500, 10)}
    assert sum(bool(found and found.object == f"o{n}") for n, found in guesses.items()) >= 42
    assert all(found.z >= 4 for found in guesses.values() if found)

    holo.save(tmp_path / "trace")
    with np.load(tmp_path / "trace", allow_pickle=False) as archive:
        parts = dict(archive)
    assert parts["trace"].nbytes == 16 * 1024
    assert HolographicMemory.load(tmp_path / "trace", clock=clock).query("s0", "has") == guesses[0]

    # With the trace wiped and the ledger whole, nothing is recalled.
    np.savez(tmp_path / "wiped.npz", **parts | {"trace": 0 * parts["trace"]})
    assert guesses[0]
    assert HolographicMemory.load(tmp_path / "wiped.npz", clock=clock).query("s0", "has") is None


def test_a_contradicted_value_never_beats_its_replacement(holo, clock):
    for _ in range(50):
        holo.learn("Orla", "lives in", "Tarn")
    assert holo.strength("Orla", "lives in", "Tarn") == 1.5
    holo.contradict("Orla", "lives in", "Tarn", "Vesk")
    assert holo.strength("Orla", "lives in", "Tarn") == pytest.approx(1.5 * 0.35)
    for _ in range(50):
        holo.learn("Orla", "lives in", "Tarn")
    assert holo.query("Orla", "lives in").object == "Vesk"
    assert holo.query("Orla", "lives in", clock.now).object == "Vesk"
    assert holo.query_inverse("lives in", "Tarn") is None

    holo.contradict("Orla", "lives in", "Vesk", "Tarn")
    assert holo.query("Orla", "lives in").object == "Tarn"


def test_a_dated_query_finds_what_held_in_that_month(holo, clock):
    holo.learn("Orla", "lives in", "Tarn")
    clock.wait(400)
    holo.contradict("Orla", "lives in", "Tarn", "Vesk")
    assert holo.query("Orla", "lives in", date(2026, 3, 20)).object == "Tarn"
    assert holo.query_inverse("lives in", "Vesk", clock.now).subject == "Orla"
    assert holo.query("Orla", "lives in", date(2025, 1, 1)) is None


def test_strength_halves_in_45_days_and_faded_facts_go_only_on_request(holo, clock, tmp_path):
    holo.learn("Ivo", "owns", "Kelmill")
    clock.wait(45)
    assert holo.query("Ivo", "owns").score == pytest.approx(0.5, abs=0.02)
    clock.wait(90)
    holo.learn("Pia", "owns", "a kayak")
    assert holo.query("Ivo", "owns").object == "Kelmill"
    assert (holo.forget_faded(), len(holo)) == (1, 1)
    assert holo.query("Ivo", "owns") is None
    assert holo.query("Pia", "owns").object == "a kayak"
    holo.save(tmp_path / "trace")
    assert b"Kelmill" not in (tmp_path / "trace").read_bytes()


def test_only_what_a_memory_holds_true_enters_its_trace():
    def fact(value, stance="affirmed", retired=None):
        day = "2026-03-01"
        return Fact(1, "Pim", "likes", value, (), stance, "", None, None, day, retired, day, 1, ())

    facts = [fact("figs"), fact("eels", "denied"), fact("tea", "hedged"), fact("jam", retired="x")]
    holo = HolographicMemory.from_memory(SimpleNamespace(facts=lambda: iter(facts)))
    assert [guess.object for guess in holo.about("Pim")] == ["figs"]


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 cut short", b"\x80\x04K\x01.", None])
def test_a_file_that_is_no_trace_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "odd").write_bytes(content)
    with pytest.raises(StoreError, match="odd"):
        HolographicMemory.load(tmp_path / "odd")


def test_bad_facts_change_nothing(holo):
    holo.learn("Ivo", "owns", "Kelmill")
    with pytest.raises(InputError, match="needs a subject"):
        holo.contradict("Ivo", "owns", "Kelmill", " ")
    with pytest.raises(InputError, match="no fact"):
        holo.contradict("Ivo", "owns", "a boat")
    assert holo.query("Ivo", "owns").object == "Kelmill"
