"""The values that `Memory` returns. Dates and times are ISO 8601 text."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

REFUSAL = "I do not have verified information about that."

Stance = Literal["affirmed", "denied", "hedged"]
EntryKind = Literal["state", "event", "plan", "task"]
Route = Literal["fact", "passage", "section", "computed"]
Reason = Literal[
    "unknown entity", "no such relation", "unsupported constraint", "ambiguous", "not a question"
]
FileStatus = Literal["read", "unchanged", "moved", "removed", "missing", "skipped", "failed"]


@dataclass(frozen=True, slots=True)
class Citation:
    """A sentence or a section as written, and where it came from."""

    quote: str
    source: str  # a file's path, "user", or "agent:NAME"
    page: int | None = None
    told: str | None = None  # the day it was told, for what did not come from a file
    # These only help to find it, so two citations of the same words are equal without them.
    line: int | None = field(default=None, compare=False)
    heading: str = field(default="", compare=False)
    passage: int | None = field(default=None, compare=False)  # its id, for `Memory.around`
    speaker: str | None = field(default=None, compare=False)  # who said it, in a chat or a mail
    said: str | None = field(default=None, compare=False)  # and on which day
    scanned: bool = field(default=False, compare=False)  # read from a picture, so perhaps misread
    columns: tuple[str, ...] = field(default=(), compare=False)  # the headers, of a table's row
    day: str | None = field(default=None, compare=False)  # of an event that was counted

    @property
    def remarks(self) -> list[str]:
        """What is shown after its place: the speaker, the day, and that it was scanned."""
        return list(filter(None, (self.speaker, self.said, "scanned" * self.scanned)))


@dataclass(frozen=True, slots=True)
class Hit:
    """A section or a note that a search found. Stretches are (start, end) in `text`."""

    text: str
    source: str
    heading: str
    line: int | None
    page: int | None
    told: str | None
    passage: int  # the id of its first sentence, for `Memory.around`
    score: float  # from 0 to 1
    matches: tuple[tuple[int, int], ...] = ()  # the words that were searched for
    replaced: tuple[tuple[int, int], ...] = ()  # what no longer holds
    scanned: bool = False

    @property
    def remarks(self) -> list[str]:
        return ["scanned"] * self.scanned


@dataclass(frozen=True, slots=True)
class Note:
    """One thing that was told, as it was typed."""

    id: int
    text: str
    told: str  # the day
    source: str  # "user" or "agent:NAME"
    replaced: tuple[tuple[int, int], ...] = ()  # (start, end) of what no longer holds


@dataclass(frozen=True, slots=True)
class Replacement:
    """A value that a statement replaces or ends, or that it may."""

    id: int
    value: str
    old: Citation  # where the value stands
    sure: bool  # if not, it still stands until `Memory.settle` says otherwise
    since: str | None = None  # the day from which it is replaced, if that is still to come
    closes_task: bool = False


@dataclass(frozen=True, slots=True)
class Entry:
    """A part of a note or of a file that has a day, or that is to be done."""

    id: int  # for `Memory.done`
    kind: EntryKind
    text: str
    source: str
    note: int | None  # the note that it is a part of
    day: str | None = None  # on which it happened, is due or starts to hold
    until: str | None = None  # its last day, if that is another
    time: str | None = None  # HH:MM
    repeats: str | None = None  # an iCalendar rule


@dataclass(frozen=True, slots=True)
class Working:
    """How an answer was worked out."""

    operation: str  # such as "sum", "count" or "last"
    applied_to: str  # in plain words
    rows: int  # the notes or rows that it rests on
    table: tuple[tuple[str, ...], ...] = ()  # a header, and then the first rows


@dataclass(frozen=True, slots=True)
class Fact:
    """One stored fact. `object` is empty for a fact such as "Bex arrived"."""

    id: int
    subject: str
    predicate: str
    object: str
    qualifiers: tuple[str, ...]
    stance: Stance
    text: str  # the fact as a plain sentence
    held_from: str | None
    held_until: str | None
    recorded: str
    retired: str | None
    confirmed: str
    strength: float  # as of now, with ageing applied
    citations: tuple[Citation, ...]


@dataclass(frozen=True, slots=True)
class Candidate:
    """A fact or passage that the gate weighed, with its scores."""

    text: str
    route: Route
    scores: dict[str, float]
    verdict: str  # "passed", or why it did not


@dataclass(frozen=True, slots=True)
class Answer:
    """The reply to a question: an answer with its evidence, or a refusal with its reason."""

    question: str
    status: Literal["answered", "refused"]
    text: str
    answers: tuple[str, ...] = ()
    evidence: tuple[Citation, ...] = ()
    route: Route | None = None
    confidence: float | None = None
    reason: Reason | None = None
    notes: tuple[str, ...] = ()  # a refusal's detail, a fact's age, sources that disagree
    nearby: tuple[Fact, ...] = ()  # with a refusal: what is known about the same entities
    near_misses: tuple[Citation, ...] = ()  # with a close refusal: passages that are no answer
    related: tuple[str, ...] = ()  # entities associated with the answer's
    candidates: tuple[Candidate, ...] = ()
    margin: float | None = None  # the winner's lead over the runner-up, in units of noise
    model_called: bool = False
    notice: str | None = None  # why the wording is plain, and how to mend that
    ms: float = 0.0
    working: Working | None = None  # with the route "computed"
    understood: str | None = None  # the question as it was read, if it leans on the one before

    @property
    def refused(self) -> bool:
        return self.status == "refused"


@dataclass(frozen=True, slots=True)
class Learned:
    """What a statement changed. With every tuple empty, it is stored as a note only."""

    added: tuple[Fact, ...] = ()
    confirmed: tuple[Fact, ...] = ()
    replaced: tuple[Fact, ...] = ()
    kept: tuple[Fact, ...] = ()  # facts that may disagree with the new ones, and still stand
    notes: tuple[str, ...] = ()
    replacements: tuple[Replacement, ...] = ()
    note: int | None = None  # the id that it is kept under; None for a request to forget
    entries: tuple[Entry, ...] = ()  # its parts that have a day, and its tasks


@dataclass(frozen=True, slots=True)
class LeftOut:
    """How much of one kind a file holds that was not read."""

    kind: str  # in the singular, as "hidden slide"
    count: int
    words: int = 0  # in all of them, where that is known


@dataclass(frozen=True, slots=True)
class FileReport:
    """What became of one file."""

    path: str
    status: FileStatus
    detail: str = ""  # the cause of a skip or failure, or a warning
    sentences: int = 0
    facts: int = 0
    left_out: tuple[LeftOut, ...] = ()


@dataclass(frozen=True, slots=True)
class IngestReport:
    """What became of each file in an ingest or sync."""

    files: tuple[FileReport, ...]

    @property
    def failed(self) -> tuple[FileReport, ...]:
        return tuple(file for file in self.files if file.status == "failed")


@dataclass(frozen=True, slots=True)
class Source:
    """A file, an import, the user or an agent, with how much of the memory rests on it."""

    name: str
    kind: Literal["file", "import", "user", "agent"]
    dated: str | None
    added: str
    sentences: int
    facts: int


@dataclass(frozen=True, slots=True)
class Excerpt:
    """One place that a `forget` erases or blacks out, and that its `keep` can leave alone."""

    kind: Literal["note", "sentence", "heading", "title", "name"]
    id: int  # of the note, the passage or the entity; for a heading or a title, of the source
    text: str
    source: str = ""
    left: str = field(default="", compare=False)  # what remains of the text
    told: str | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Erasure:
    """What a `forget` erased, or would erase."""

    facts: tuple[Fact, ...]
    sentences: int
    excerpts: tuple[Excerpt, ...] = ()  # none are listed for a whole source


@dataclass(frozen=True, slots=True)
class Link:
    """A fact as an edge between entities, with their association's weight."""

    fact: Fact
    weight: float


@dataclass(frozen=True, slots=True)
class Guess:
    """An associative guess from the holographic trace, which is never an answer."""

    subject: str
    predicate: str
    object: str
    score: float
    z: float
    verified: bool  # the store holds it as a current fact


@dataclass(frozen=True, slots=True)
class Stats:
    """How much a memory holds."""

    path: str
    size_bytes: int
    sources: int
    sentences: int
    entities: int
    facts: int
    retired: int
    associations: int
