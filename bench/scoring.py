"""Load a question set, and score answers against its labels.

A set is a folder with questions.jsonl and any of docs/, triples.tsv and statements.txt; me.txt
names the user in its chats, and today.txt the day of asking. A statement may open with its day and
a tab. A question with no answers must be refused. Answering and refusing have
opposite cheats, so `right` and `blocked` are never pooled.
"""

from __future__ import annotations

import json
import re
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from bench import corpora
from hillock import Answer, Citation, Memory
from hillock.settings import Gate, Settings
from hillock.store import passages, sections, sources
from hillock.store.layout import Layout

_SPARE_WORDS = 4  # by which an answer may be longer than its label
_TODAY = "2026-12-31"  # for a set that names no day of its own
_AT_A_GLANCE = 1_500  # characters


@dataclass(frozen=True, slots=True)
class Case:
    question: str
    kind: str
    labels: tuple[str, ...]
    is_list: bool  # the labels are one full list, not alternatives
    stale: tuple[str, ...]
    by_quote: bool = False  # the labels are key phrases, so a short enough quote may hold one
    of_items: bool = False  # each label is a key word of one plan or task
    instances: tuple[int, ...] | None = None  # the statements that count on any day, from 1

    @property
    def standing(self) -> tuple[str, ...]:
        """Its labels, if they are words of notes that still hold."""
        is_past = self.kind in ("earlier", "dated-state")
        return () if is_past or self.instances is not None else self.labels

    def judge(self, answer: Answer) -> str:
        return self.outcome(answer.answers, answer.evidence)

    def is_shown_by(self, text: str) -> bool:
        phrases = (_words(label) for label in self.labels if label not in ("yes", "no"))
        return len(text) <= _AT_A_GLANCE and any(_within(one, _words(text)) for one in phrases)

    def outcome(self, answers: Sequence[str], citations: Sequence[Citation] = ()) -> str:
        """One of right, wrong, stale and missed, or else of blocked and leaked."""
        if not self.labels:
            return "leaked" if answers else "blocked"
        if not answers:
            return "missed"
        given, labels = list(map(_words, answers)), list(map(_words, self.labels))
        if any(_within(_words(old), answer) for old in self.stale for answer in given):
            return "stale"
        if {self.labels[0], answers[0]} <= {"yes", "no"}:
            return "right" if answers[0] == self.labels[0] else "wrong"
        if self.by_quote and self.is_shown_by(" ".join(one.quote for one in citations)):
            return "right"
        if self.is_list:
            return "right" if _is_whole_list(given, labels, self.of_items) else "wrong"
        right = all(any(_agrees(answer, label) for label in labels) for answer in given)
        return "right" if right else "wrong"


def cases(folder: Path) -> list[Case]:
    with (folder / "questions.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines if line.strip()]
    return [
        Case(
            r["question"],
            r["kind"],
            (*r["answers"],),
            r.get("all", False),
            (*r.get("stale", ()),),
            r.get("section", False),
            r.get("items", False),
            tuple(r["instances"]) if "instances" in r else None,
        )
        for r in rows
    ]


def statements(folder: Path) -> list[str]:
    path = folder / "statements.txt"
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return [line for line in lines if line.strip()]


@contextmanager
def loaded(folder: Path) -> Iterator[Memory]:
    """A temporary memory that holds a set's documents, triples and statements."""
    me = folder / "me.txt"
    settings = Settings(me=me.read_text(encoding="utf-8").strip() if me.exists() else None)
    today = folder / "today.txt"
    now = [_noon(today.read_text(encoding="utf-8").strip() if today.exists() else _TODAY)]
    asked_at = now[0]
    with (
        tempfile.TemporaryDirectory() as scratch,
        Memory(Path(scratch) / "set.db", settings=settings, clock=lambda: now[0]) as memory,
    ):
        if (docs := corpora.documents(folder)).is_dir():
            for file in memory.ingest(docs).failed:
                raise SystemExit(f"{file.path}: {file.detail}")
        if (folder / "triples.tsv").exists():
            memory.import_file(folder / "triples.tsv")
        for line in statements(folder):
            day, _, statement = line.rpartition("\t")
            now[0] = _noon(day) if day else asked_at
            memory.tell(statement)
        now[0] = asked_at
        yield memory


def _noon(day: str) -> datetime:
    return datetime.fromisoformat(f"{day}T12:00Z")


def ask(memory: Memory, case: Case, gate: Gate = "normal") -> Answer:
    """Ask a question so that it neither depends on the others nor changes the memory."""
    from hillock import Conversation

    return memory.ask(
        case.question, conversation=Conversation(), llm=False, gate=gate, associate=False
    )


def found(memory: Memory, cases: Sequence[Case]) -> float | None:
    """The share of answerable questions whose key phrase is in the first three hits of a search."""
    wanted = [case for case in cases if case.labels and case.by_quote]
    shown = (any(c.is_shown_by(hit.text) for hit in memory.search(c.question)[:3]) for c in wanted)
    return _share(sum(shown), len(wanted))


def retired(memory: Memory, cases: Sequence[Case]) -> int:
    """How many true answers stand only in stretches of notes that are marked as replaced."""
    with memory._db.read() as c:
        keys = (
            sections.of_passage(c, id_) for by in sources.tellers(c) for id_ in passages.ids(c, by)
        )
        notes = [
            Layout(one.passages) for one in sections.load(c, dict.fromkeys(filter(None, keys)))
        ]
    count = 0
    for label in (case.standing[0] for case in cases if case.standing):
        holding = [note for note in notes if _within(_words(label), _words(note.text))]
        marked = (any(overlaps(n.text[a:b], label) for a, b in n.replaced) for n in holding)
        count += bool(holding) and all(marked)
    return count


def overlaps(a: str, b: str) -> bool:
    """Whether one text's words stand within the other's."""
    return _within(_words(a), _words(b)) or _within(_words(b), _words(a))


def figures(outcomes: Iterable[str]) -> dict[str, float | None]:
    count = Counter(outcomes)
    refusable = count["blocked"] + count["leaked"]
    answered = count.total() - count["blocked"] - count["missed"]
    return {
        "right": _share(count["right"], count.total() - refusable),
        "blocked": _share(count["blocked"], refusable),
        "precision": _share(count["right"], answered),
        "stale": count["stale"],
    }


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None


def _words(text: str) -> tuple[str, ...]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    words = tuple(re.findall(r"[^\W_]+", bare.casefold()))
    return tuple(word for word in words if word not in ("a", "an", "the")) or words


def _within(part: tuple[str, ...], whole: tuple[str, ...]) -> bool:
    return bool(part) and f" {' '.join(part)} " in f" {' '.join(whole)} "


def _agrees(answer: tuple[str, ...], label: tuple[str, ...]) -> bool:
    if label in (("yes",), ("no",)):
        return answer == label
    longer = _within(label, answer) and len(answer) - len(label) <= _SPARE_WORDS
    is_number = all(map(str.isdigit, label))  # "4" is no part of the answer "4.11"
    return longer or (not is_number and _within(answer, label) and len(answer) >= len(label) / 2)


def _is_whole_list(
    given: list[tuple[str, ...]], labels: list[tuple[str, ...]], any_length: bool
) -> bool:
    pairs = [(answer, label) for answer in given for label in labels if _within(label, answer)]
    matched = {a for a, _ in pairs} == set(given) and {label for _, label in pairs} == set(labels)
    spare = sum(map(len, given)) - sum(map(len, labels))
    return matched and (any_length or spare <= _SPARE_WORDS * len(labels))
