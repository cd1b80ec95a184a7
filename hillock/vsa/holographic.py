"""An associative memory that sums facts into a trace of fixed size, and guesses from it.

The trace alone says which names go together. Beside it lies a ledger that grows with the facts: the
names to choose between, and each fact's strength and whether it was contradicted. A guess is never
an answer; only the store can verify it.
"""

from __future__ import annotations

import json
import os
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from datetime import UTC, date, datetime
from functools import reduce
from pathlib import Path
from typing import Protocol, Self

import numpy as np

from hillock.english.text import name_key
from hillock.errors import InputError, StoreError
from hillock.results import Fact
from hillock.settings import (
    CONFIRMATION_GAIN,
    CONTRADICTION_FACTOR,
    FADED,
    HALF_LIFE_DAYS,
    MAX_STRENGTH,
)
from hillock.vsa.trace import Phasor, Trace, bind, phasor

DIMENSIONS = 8192  # two bytes each: 16 KB a trace
SILENT_BELOW_Z = 4.0


_FORMAT = 1
_ROLES = ("subject", "predicate", "object")
_SUBJECT, _OBJECT = 0, 2

Clock = Callable[[], datetime]
_Key = tuple[str, ...]  # a fact's folded subject, predicate and object


class HoldsFacts(Protocol):
    def facts(self) -> Iterable[Fact]: ...


@dataclass(frozen=True, slots=True)
class Recollection:
    """A fact as the trace recalls it."""

    subject: str
    predicate: str
    object: str
    score: float  # its strength, as read from the trace
    margin: float  # its lead over the next candidate
    z: float  # the score in units of the trace's noise


@dataclass(slots=True)
class _Entry:
    strength: float  # as of `day`
    day: float
    months: list[str] = field(default_factory=list)
    contradicted: str | None = None  # the month in which it was
    replaced: bool = False


class HolographicMemory:
    """Facts as bound phasors, summed by strength. A second trace binds each to its month.

    One instance serves one thread at a time.
    """

    def __init__(self, dimensions: int = DIMENSIONS, *, clock: Clock | None = None) -> None:
        if dimensions < 1:
            raise InputError(f"A trace cannot have {dimensions} dimensions. Try {DIMENSIONS}.")
        self.dimensions = dimensions
        self._clock = clock or (lambda: datetime.now(UTC))
        self._day = self._clock().timestamp() / 86_400
        self._trace, self._dated = Trace(dimensions), Trace(dimensions)
        self._ledger: dict[_Key, _Entry] = {}
        self._spellings: dict[str, str] = {}

    @classmethod
    def from_memory(cls, memory: HoldsFacts, *, clock: Clock | None = None) -> Self:
        """The trace of a `Memory`'s current facts. It does not follow later changes."""
        return cls.from_facts(memory.facts(), clock=clock)

    @classmethod
    def from_facts(cls, facts: Iterable[Fact], *, clock: Clock | None = None) -> Self:
        """The trace of those facts that are affirmed, current and have an object."""
        built = cls(clock=clock)
        for fact in facts:
            if fact.stance == "affirmed" and fact.object and not fact.retired:
                key = built._register(fact.subject, fact.predicate, fact.object)
                built._set_strength(key, max(fact.strength, built._strength(key)))
                built._date(key, (fact.held_from or fact.recorded)[:7])
        return built

    def __len__(self) -> int:
        return len(self._ledger)

    def learn(self, subject: str, predicate: str, object: str, when: date | None = None) -> None:
        """Add or confirm a fact that holds in the month of `when`, by default this one.

        Repeating a replaced value does nothing. Only `contradict` can make it current again.
        """
        self._age()
        key = self._register(subject, predicate, object)
        known = self._ledger.get(key)
        if known and known.replaced:
            return
        confirmed = min(self._strength(key) + CONFIRMATION_GAIN, MAX_STRENGTH)
        self._set_strength(key, confirmed if known else 1.0)
        self._ledger[key].contradicted = None
        self._date(key, _month(when or self._clock()))

    def contradict(self, subject: str, predicate: str, old: str, new: str | None = None) -> None:
        """Weaken a fact, and learn the value that replaces it, if any.

        Noise could lift a weakened value over its replacement, so it is also no longer guessed,
        except for the months before this one.
        """
        self._age()
        key, month = _key(subject, predicate, old), _month(self._clock())
        if key not in self._ledger:
            raise InputError(f"The trace has no fact {subject!r} {predicate!r} {old!r}.")
        successor = None if new is None else self._register(subject, predicate, new)
        self._set_strength(key, self._strength(key) * CONTRADICTION_FACTOR)
        entry = self._ledger[key]
        entry.contradicted, entry.replaced = entry.contradicted or month, new is not None
        if successor:
            self._set_strength(successor, max(self._strength(successor), 1.0))
            self._ledger[successor].contradicted, self._ledger[successor].replaced = None, False
            self._date(successor, month)

    def forget_faded(self) -> int:
        """Drop the facts that have faded, and say how many. Both traces are summed afresh."""
        self._age()
        before = len(self._ledger)
        self._ledger = {k: entry for k, entry in self._ledger.items() if self._strength(k) >= FADED}
        self._spellings = {name: self._spellings[name] for key in self._ledger for name in key}
        self._trace, self._dated = Trace(self.dimensions), Trace(self.dimensions)
        for key, entry in self._ledger.items():
            self._trace.add(self._term(key), self._strength(key))
            for month in entry.months:
                self._dated.add(self._term(key, month), 1.0)
        return before - len(self._ledger)

    def strength(self, subject: str, predicate: str, object: str) -> float:
        """A fact's strength today by the ledger, or 0 if it is not there."""
        self._age()
        return self._strength(_key(subject, predicate, object))

    def query(self, subject: str, predicate: str, month: date | None = None) -> Recollection | None:
        """The best guess at the object, or None if none stands clear of the noise."""
        return next(iter(self._guesses(_key(subject, predicate, ""), _OBJECT, month)), None)

    def query_inverse(
        self, predicate: str, object: str, month: date | None = None
    ) -> Recollection | None:
        """The best guess at the subject, or None if none stands clear of the noise."""
        return next(iter(self._guesses(_key("", predicate, object), _SUBJECT, month)), None)

    def about(self, entity: str) -> list[Recollection]:
        """Every guess that has the entity as its subject or object, the surest first."""
        found = []
        for predicate in sorted({key[1] for key in self._ledger}):
            key = (name_key(entity), predicate, name_key(entity))
            found += self._guesses(key, _OBJECT, None) + self._guesses(key, _SUBJECT, None)
        return sorted(found, key=lambda guess: -guess.z)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the traces and the ledger to one NumPy archive that only its owner can read."""
        ledger = {
            "format": _FORMAT,
            "day": self._day,
            "steps": [self._trace.step, self._dated.step],
            "spellings": self._spellings,
            "facts": [[key, asdict(entry)] for key, entry in self._ledger.items()],
        }
        text = np.frombuffer(json.dumps(ledger).encode(), dtype=np.uint8)
        try:
            with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
                draft = Path(folder, "trace.npz")
                np.savez(draft, trace=self._trace.cells, dated=self._dated.cells, ledger=text)
                draft.chmod(0o600)
                draft.replace(path)
        except OSError as error:
            raise StoreError(f"Cannot write {path}: {error.strerror}.") from error

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, clock: Clock | None = None) -> Self:
        """Read what `save` wrote."""
        try:
            with Path(path).open("rb") as file, np.load(file, allow_pickle=False) as archive:
                ledger = json.loads(archive["ledger"].tobytes())
                cells = np.stack([archive["trace"], archive["dated"]]).astype(np.int8)
            if ledger["format"] != _FORMAT:
                raise StoreError(f"{path} was saved by a newer Hillock. Upgrade to load it.")
            loaded = cls(cells.shape[1] // 2, clock=clock)
            loaded._trace.cells, loaded._dated.cells = cells.reshape(2, 2 * loaded.dimensions)
            loaded._trace.step, loaded._dated.step = map(float, ledger["steps"])
            loaded._day, loaded._spellings = float(ledger["day"]), dict(ledger["spellings"])
            loaded._ledger = {tuple(key): _Entry(**entry) for key, entry in ledger["facts"]}
        except OSError as error:
            raise StoreError(f"Cannot read {path}: {error.strerror}.") from error
        except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise StoreError(f"{path} is not a saved trace, or is damaged.") from error
        return loaded

    def _guesses(self, key: _Key, slot: int, when: date | None) -> list[Recollection]:
        """The fillers of one slot of `key` that stand clear of the noise, the best first."""
        self._age()
        month = _month(when) if when else None
        trace, given = self._dated if month else self._trace, key[_OBJECT - slot]
        noise = trace.noise()
        if not noise or given not in self._spellings:
            return []
        names = sorted({other[slot] for other in self._ledger if other[1] == key[1]})
        filled = ((*key[:slot], name, *key[slot + 1 :]) for name in names)
        candidates = [other for other in filled if not self._barred(other, month)]
        probe = self._term(key, month, leave_open=slot)
        weights = trace.weights(probe, (self._phasor(slot, other[slot]) for other in candidates))
        ranked = sorted(zip(weights, candidates, strict=True), reverse=True)
        guesses = []
        for (score, found), (second, _) in zip(ranked, [*ranked[1:], (0.0, ())], strict=False):
            if score >= SILENT_BELOW_Z * noise:
                subject, predicate, object_ = (self._spellings[name] for name in found)
                guesses.append(
                    Recollection(subject, predicate, object_, score, score - second, score / noise)
                )
        return guesses

    def _barred(self, key: _Key, month: str | None) -> bool:
        since = self._ledger[key].contradicted if key in self._ledger else None
        return since is not None and (month is None or month >= since)

    def _register(self, *names: str) -> _Key:
        key = _key(*names)
        if not all(key):
            raise InputError(f"A fact needs a subject, a predicate and an object, not {names!r}.")
        for folded, name in zip(key, names, strict=True):
            self._spellings.setdefault(folded, name)
        return key

    def _age(self) -> None:
        """Bring the trace up to today. All strengths halve at one rate, so this is one scaling."""
        day = max(self._day, self._clock().timestamp() / 86_400)
        self._trace.fade(_left_after(day - self._day))
        self._day = day

    def _strength(self, key: _Key) -> float:
        entry = self._ledger.get(key)
        return entry.strength * _left_after(self._day - entry.day) if entry else 0.0

    def _set_strength(self, key: _Key, strength: float) -> None:
        self._trace.add(self._term(key), strength - self._strength(key))
        entry = self._ledger.setdefault(key, _Entry(strength, self._day))
        entry.strength, entry.day = strength, self._day

    def _date(self, key: _Key, month: str) -> None:
        """The dated trace does not fade: it is asked about the past."""
        if month not in self._ledger[key].months:
            self._ledger[key].months.append(month)
            self._dated.add(self._term(key, month), 1.0)

    def _term(self, key: _Key, month: str | None = None, leave_open: int | None = None) -> Phasor:
        parts = [self._phasor(slot, name) for slot, name in enumerate(key) if slot != leave_open]
        if month:
            parts.append(phasor(f"month {month}", self.dimensions))
        return reduce(bind, parts)

    def _phasor(self, slot: int, name: str) -> Phasor:
        """Binding commutes, so a name has a phasor for each role, or a fact equals its reverse."""
        return phasor(f"{_ROLES[slot]} {name}", self.dimensions)


def _key(*names: str) -> _Key:
    return tuple(map(name_key, names))


def _month(when: date) -> str:
    return when.isoformat()[:7]


def _left_after(days: float) -> float:
    return float(0.5 ** (days / HALF_LIFE_DAYS))
