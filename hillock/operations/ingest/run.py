"""Decide what each file needs, have it parsed, and store it in a transaction of its own."""

from __future__ import annotations

import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from hillock import documents
from hillock.documents.dating import in_path
from hillock.documents.walk import Located, find_files
from hillock.errors import HillockError, InputError, StoreError
from hillock.operations.forget import markers
from hillock.operations.forget.guard import FORGOTTEN_FILE, Guard
from hillock.operations.ingest import fingerprints, parsing, storing
from hillock.operations.ingest.job import Job
from hillock.operations.inputs import is_storable, resolved
from hillock.operations.withdrawal import withdraw_source
from hillock.results import FileReport, FileStatus, IngestReport
from hillock.settings import Settings
from hillock.store import journal, passages, sources
from hillock.store.database import Database
from hillock.store.erased import Erased

# Files done (with a fraction for the one in hand), files in all, and the path in hand.
Progress = Callable[[float, int, str], None]

# A mass removal is of this many files, or of several that are half of their folder's.
_MANY, _SEVERAL = 10, 3
_MANY_GONE = "kept, since many files went at once; `hillock sync --yes` removes them"


class Ingest:
    """One run over some files. `restore` reads them whole in spite of earlier forgets."""

    def __init__(
        self, db: Database, settings: Settings, progress: Progress | None, restore: bool
    ) -> None:
        self._db, self._extractor, self._restore = db, settings.extractor, restore
        self._me, self._voice = settings.me, fingerprints.of_values(settings.me)
        self._progress = progress
        self._batch = journal.new_batch()
        self._named: set[Path] = set()
        self._reports: dict[Path, FileReport] = {}
        self._done, self._total = 0.0, 0

    def paths(self, given: Sequence[str | Path]) -> IngestReport:
        """Read files, folders and globs, and follow the folders from now on."""
        if not given or any(not str(path) or "\0" in str(path) for path in given):
            raise InputError("Give the path of at least one file or folder to ingest.")
        self._named = {resolved(path) for path in given}
        found = list(find_files(given))
        self._follow(
            {file.root for file in found if file.root} | set(filter(os.path.isdir, self._named))
        )
        self._read(found)
        return IngestReport(tuple(self._reports[file.path] for file in found))

    def sync(self, prune: bool) -> IngestReport:
        """Bring every file and followed folder up to date. `prune` allows a mass removal."""
        with self._db.read() as c:
            folders, known = list(map(Path, sources.folders(c))), sources.files(c)
            returned = list(filter(os.path.isfile, sources.missing(c)))
        absent = {old.name for old in known if fingerprints.is_absent(Path(old.name))}
        present = [old.name for old in known if old.name not in absent]
        named = {*present, *returned}
        found = [
            file
            for file in find_files([*filter(os.path.isdir, folders), *present, *returned])
            if str(file.path) in named or not fingerprints.is_litter(file.path.name)
        ]
        self._read(found)
        with self._db.read() as c:  # only now is it known which of the absent files were renamed
            gone = {Path(old.name): old for old in sources.files(c) if old.name in absent}
        deleted = [p for p in gone if not fingerprints.unmounted(p, gone[p].signature, folders)]
        held = set() if prune else _en_masse(deleted, [Path(old.name) for old in known], folders)
        dropped = (self._drop(path, folders, path in held) for path in gone)
        return IngestReport((*(self._reports[file.path] for file in found), *filter(None, dropped)))

    def _follow(self, folders: Iterable[Path]) -> None:
        with self._db.read() as c:
            new = set(filter(is_storable, map(str, folders))) - set(sources.folders(c))
        for folder in sorted(new):
            summary = f"the ingest of {folder}"
            with self._db.write() as c, journal.recording(c, summary, self._db.now(), self._batch):
                sources.follow(c, folder)

    def _read(self, found: Sequence[Located]) -> None:
        self._total = len(found)
        while found:
            with closing(parsing.parse(self._pieces(found), self._extractor)) as outcomes:
                for job, outcome in outcomes:
                    job.receive(outcome)
                    if job.received < len(job.pieces):
                        self._show(job.path, job.received / len(job.pieces))
                        continue
                    with closing(job):
                        report = self._store(job)
                    if report:
                        self._finish(job.path, report)
            # Another process changed these while they were being parsed here.
            found = [file for file in found if file.path not in self._reports]

    def _pieces(self, found: Sequence[Located]) -> Iterator[tuple[Job, parsing.Piece]]:
        for file in found:
            self._show(file.path)
            try:
                plan = self._plan(file)
            except InputError as error:
                plan = _report(file.path, "failed", str(error))
            except OSError as error:
                plan = _report(file.path, "failed", f"it cannot be read ({error.strerror})")
            except HillockError:
                raise
            except Exception as error:  # whatever one file provokes must not stop the others
                plan = _report(file.path, "failed", f"it cannot be read ({error!r:.200})")
            if isinstance(plan, FileReport):
                self._finish(file.path, plan)
            else:
                yield from ((plan, piece) for piece in plan.pieces)

    def _plan(self, file: Located) -> Job | FileReport:
        path = file.path
        if file.skipped:
            return _report(path, "failed" if file.failed else "skipped", file.skipped)
        if not is_storable(str(path)):
            return _report(path, "failed", "its name is not valid Unicode; rename it")
        signature = fingerprints.signature(path)
        with self._db.read() as c:
            source = sources.named(c, str(path))
        if source and source.kind == "import":
            return _report(path, "skipped", "it is an imported table; `hillock import` updates it")
        known = None if self._restore or (source and _needs_rereading(source)) else source
        if known and self._me and known.voice not in (None, self._voice):
            known = None  # someone else in it may now be the user
        if known:
            signature = fingerprints.marked(signature, fingerprints.awaits_ocr(known.signature))
        if known and fingerprints.proves_unchanged(signature, known.signature):
            return _report(path, "unchanged")
        digest = fingerprints.of_file(path)
        if known and known.digest == digest:
            if signature != known.signature:
                # This only saves opening the file next time, so it is not worth a wait.
                with suppress(StoreError), self._db.jot() as c:
                    if sources.named(c, str(path)) == known:
                        sources.locate(c, known.id, known.name, digest, signature)
            return _report(path, "unchanged")
        report = self._recognise(path, digest, signature) if source is None else None
        if report:
            with self._db.read() as c:
                source = sources.named(c, str(path))
            # A moved file may still need reading, and so may one that has a new name.
            if source is None or not (_needs_rereading(source) or source.digest != digest):
                return report
        with self._db.read() as c:
            stored_units = passages.units(c, source.id) if source and not self._restore else set()
        job = Job(
            path,
            digest,
            signature,
            documents.read(path, self._me),
            source=source,
            stored_units=stored_units,
            spool_folder=self._db.path.parent,
            voice=self._voice,
        )
        if report and source and not (source.is_outdated or job.unparsed):
            with closing(job), self._db.write() as c:
                if sources.named(c, str(path)) == source:
                    sources.locate(c, source.id, source.name, digest, job.signature)
            return report
        return job

    def _recognise(self, path: Path, digest: str, signature: str) -> FileReport | None:
        """The report for a file that was renamed or forgotten, and so needs no reading."""
        with self._db.read() as c:
            twins, erased = sources.files_with(c, digest), Erased(c)
            # Naming a file is a wish to read what is new in it; meeting it in a folder is not.
            forgotten = markers.of_content(digest) in erased or (
                path not in self._named and markers.of_path(str(path)) in erased
            )
        for twin in twins:
            if fingerprints.is_absent(Path(twin.name)):
                with self._db.write() as c:
                    if sources.named(c, twin.name) == twin and not sources.named(c, str(path)):
                        # A name may give a subject or a date, so a new one must be read for them.
                        old = Path(twin.name)
                        same = twin.is_outdated or (old.stem, in_path(old)) == (
                            path.stem,
                            in_path(path),
                        )
                        awaits_ocr = fingerprints.awaits_ocr(twin.signature)
                        kept = fingerprints.marked(signature, awaits_ocr)
                        known = (digest, kept) if same else ("", None)
                        sources.locate(c, twin.id, str(path), *known)
                        return _report(path, "moved", f"it was {twin.name}")
        return _report(path, "skipped", FORGOTTEN_FILE) if forgotten and not self._restore else None

    def _store(self, job: Job) -> FileReport | None:
        """None means that the job was planned against a source that has changed since."""
        if job.failure:
            return _report(job.path, "failed", job.failure)
        try:
            with self._db.write() as c:
                return self._write(c, job)
        except HillockError:
            raise
        except Exception as error:
            return _report(job.path, "failed", f"it cannot be stored ({error!r:.200})")

    def _write(self, c: sqlite3.Connection, job: Job) -> FileReport | None:
        before = sources.named(c, str(job.path))
        if _state(before) != _state(job.source):
            return None
        now, guard = self._db.now(), Guard(c, restore=self._restore)
        if self._restore:
            Erased(c).lift([markers.of_content(job.digest), markers.of_path(str(job.path))])
        sources.set_missing(c, str(job.path), False)
        source_id, changed = storing.store(c, job, guard, now)
        if before is None and not self._restore:
            journal.added_source(c, source_id, f"the ingest of {job.path}", now, self._batch)
        elif changed:
            journal.barrier(c, f"the re-reading of {job.path}", now)
        detail = " ".join(filter(None, (*job.document.warnings, guard.notice())))
        sentences, facts = sources.size(c, source_id)
        return FileReport(str(job.path), "read", detail, sentences, facts, job.document.left_out)

    def _drop(self, path: Path, folders: Sequence[Path], held: bool) -> FileReport | None:
        with self._db.read() as c:
            source = sources.named(c, str(path))
        if source is None:
            return None
        if folder := fingerprints.unmounted(path, source.signature, folders):
            detail = (
                f"kept, since {folder} is missing or empty and may only be unmounted; "
                "if it is gone for good, use `hillock forget --source`"
            )
            return _report(path, "skipped", detail)
        if held:
            return _report(path, "missing", _MANY_GONE)
        with self._db.write() as c:
            # An editor may save by deleting and writing again.
            if sources.named(c, str(path)) != source or not fingerprints.is_absent(path):
                return None
            withdraw_source(c, source.id, self._db.now())
            inside = _root(path, folders) in folders and not any(
                map(fingerprints.is_litter, path.parts)
            )
            sources.set_missing(c, str(path), not inside)
            journal.barrier(c, f"the removal of the deleted file {path}", self._db.now())
        return _report(path, "removed")

    def _finish(self, path: Path, report: FileReport) -> None:
        self._reports[path] = report
        self._show(path)

    def _show(self, path: Path, share: float = 0.0) -> None:
        self._done = max(self._done, len(self._reports) + share)
        if self._progress:
            self._progress(self._done, self._total, _shown(path))


def _needs_rereading(source: sources.Origin) -> bool:
    """Whether the same bytes would now give more than they did."""
    if source.is_outdated or not fingerprints.awaits_ocr(source.signature):
        return source.is_outdated
    from hillock.documents import scans  # it loads the PDF library

    return scans.is_installed()


def _root(path: Path, folders: Sequence[Path]) -> Path:
    """The nearest followed folder that holds a file, or else its own."""
    return next((folder for folder in path.parents if folder in folders), path.parent)


def _en_masse(gone: Sequence[Path], known: Sequence[Path], folders: Sequence[Path]) -> set[Path]:
    """The files that have vanished in such numbers that a fault is as likely as a wish."""
    if len(gone) >= _MANY:
        return set(gone)
    lost = Counter(_root(path, folders) for path in gone)
    had = Counter(_root(path, folders) for path in known) if len(gone) >= _SEVERAL else lost
    emptied = {root for root, count in lost.items() if count >= max(_SEVERAL, had[root] / 2)}
    return {path for path in gone if _root(path, folders) in emptied}


def _state(source: sources.Origin | None) -> tuple[int, str | None, int | None] | None:
    return (source.id, source.digest, source.format) if source else None


def _report(path: Path, status: FileStatus, detail: str = "") -> FileReport:
    return FileReport(_shown(path), status, detail)


def _shown(path: Path) -> str:
    return str(path).encode(errors="replace").decode()
