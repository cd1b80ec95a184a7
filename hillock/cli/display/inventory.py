"""What became of files, and what a memory holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from hillock.cli.display.labels import count, size
from hillock.cli.screen import Screen
from hillock.results import FileReport, IngestReport, Source, Stats

MAX_PER_CAUSE = 10  # a folder of photographs should not scroll the summary away


def report(screen: Screen, outcome: IngestReport) -> None:
    """List what needs a word, then sum up. Failures go to standard error."""
    causes: Counter[str] = Counter()
    for file in outcome.files:
        if file.status == "failed":
            screen.error(_told(file))
        elif file.detail or file.status in ("moved", "removed", "missing", "skipped"):
            causes[file.detail or file.status] += 1
            if causes[file.detail or file.status] <= MAX_PER_CAUSE:
                label = "Note" if file.status in ("read", "unchanged") else file.status.capitalize()
                screen.line((f"{label}: ", "yellow"), _told(file))
    for cause, number in causes.items():
        if number > MAX_PER_CAUSE:
            screen.line((f"and {number - MAX_PER_CAUSE:,} more: {cause}", "dim"))
    partial = [file for file in outcome.files if file.left_out]
    for file in partial[:MAX_PER_CAUSE]:
        screen.line(("Left out: ", "yellow"), f"{file.path}: {_left_out([file])}")
    if rest := partial[MAX_PER_CAUSE:]:
        screen.line((f"and of {count(len(rest), 'more file')}: {_left_out(rest)}", "dim"))
    screen.line(_summary(outcome.files))


def sources(screen: Screen, found: Sequence[Source]) -> None:
    if not found:
        screen.line("This memory has no sources yet.")
        return
    screen.table(
        (
            (s.name, s.kind, s.dated or "", s.added[:10], f"{s.sentences:,}", f"{s.facts:,}")
            for s in found
        ),
        headers=("source", "kind", "dated", "added", "sentences", "facts"),
    )


def stats(screen: Screen, held: Stats, *more: tuple[str, str]) -> None:
    rows = [
        ("memory", f"{held.path} ({size(held.size_bytes)})"),
        ("sources", f"{held.sources:,}"),
        ("sentences", f"{held.sentences:,}"),
        ("entities", f"{held.entities:,}"),
        ("facts", f"{held.facts:,} current, {held.retired:,} retired"),
        ("associations", f"{held.associations:,}"),
        *more,
    ]
    screen.table(((label, "dim"), value) for label, value in rows)


def _told(file: FileReport) -> str:
    if file.path in file.detail:
        return file.detail
    return f"{file.path}: {file.detail}" if file.detail else file.path


def _left_out(files: Sequence[FileReport]) -> str:
    counts, words = Counter[str](), Counter[str]()
    for one in (one for file in files for one in file.left_out):
        counts[one.kind] += one.count
        words[one.kind] += one.words
    return ", ".join(
        count(number, kind) + (f" ({count(words[kind], 'word')})" if words[kind] else "")
        for kind, number in counts.items()
    )


def _summary(files: Sequence[FileReport]) -> str:
    read = [file for file in files if file.status == "read"]
    summary = f"Read {count(len(read), 'file')}"
    if read:
        sentences, facts = sum(f.sentences for f in read), sum(f.facts for f in read)
        summary += f" ({count(sentences, 'sentence')}, {count(facts, 'fact')})"
    others = Counter(file.status for file in files if file.status != "read")
    return ", ".join([summary, *(f"{n:,} {status}" for status, n in others.items())]) + "."
