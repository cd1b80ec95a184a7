"""Commands that read files and statements."""

from __future__ import annotations

import time
from pathlib import Path

import click

from hillock.cli import actions
from hillock.cli.display import inventory
from hillock.cli.options import extractor_option, json_option
from hillock.cli.screen import at_terminal
from hillock.cli.session import Session, pass_session
from hillock.cli.typed import checked, each_line
from hillock.english.utterance import to_forget
from hillock.results import FileReport, IngestReport

ANY_PATH = click.Path(readable=False)  # one unreadable file must not stop the rest
restore_option = click.option("--restore", is_flag=True, help="Read even what was forgotten.")


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=ANY_PATH)
@restore_option
@extractor_option
@pass_session
def ingest(session: Session, paths: tuple[str, ...], restore: bool) -> int:
    """Read files, folders and globs."""
    return 1 if actions.ingest(session, paths, restore=restore).failed else 0


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--date", metavar="DATE", help="The day of the note, if that is not today.")
@extractor_option
@pass_session
def tell(session: Session, words: tuple[str, ...], date: str | None) -> int:
    """Keep a note, and learn from it.

    With -, learn each line of standard input in order, as one conversation.
    """
    day = None if date is None else actions.one_day(date)

    def keep(text: str, ask: bool) -> None:
        if matter := to_forget(checked(text)):
            actions.forget_as_told(session, matter, ask=ask)
        else:
            actions.tell(session, text, day=day)

    if words != ("-",):
        keep(" ".join(words), at_terminal())
        return 0
    return each_line(session.screen, lambda line: keep(line, False))


@click.command()
@click.argument("replacement", metavar="ID", type=click.IntRange(1, 2**63 - 1))
@click.argument("verdict", metavar="yes|no", type=click.Choice(["yes", "no"], case_sensitive=False))
@pass_session
def settle(session: Session, replacement: int, verdict: str) -> None:
    """Say whether a statement replaces an older value.

    ID is the replacement's number, which `tell` shows. With no, both are kept.
    """
    actions.settle(session, replacement, verdict == "yes")


@click.command("import")
@click.argument("file", type=ANY_PATH)
@restore_option
@pass_session
def import_file(session: Session, file: str, restore: bool) -> None:
    """Load a table of triples, or an export.

    A table is CSV, TSV or JSON Lines, with subject, predicate and object columns.
    """
    actions.import_file(session, file, restore=restore)


@click.command()
@click.option("--watch", is_flag=True, help="Keep following until Ctrl-C.")
@click.option(
    "--interval",
    type=click.FloatRange(0.1, 86_400),
    metavar="SECONDS",
    default=5.0,
    show_default=True,
    help="The pause between looks, with --watch.",
)
@click.option("--yes", "-y", is_flag=True, help="Remove many deleted files without asking.")
@extractor_option
@pass_session
def sync(session: Session, watch: bool, interval: float, yes: bool) -> int:
    """Follow edits, renames and deletions of files."""
    report = actions.sync(session, prune=yes, ask=at_terminal())
    if not watch:
        return 1 if report.failed else 0
    session.screen.notice("Watching for changes. Ctrl-C stops.")
    try:
        while True:
            time.sleep(interval)
            before, report = set(report.files), session.memory.sync(prune=yes)
            if news := tuple(file for file in report.files if _is_news(file, before)):
                inventory.report(session.screen, IngestReport(news))
    except KeyboardInterrupt:
        return 0


def _is_news(file: FileReport, before: set[FileReport]) -> bool:
    """A file that stays skipped or broken is reported once, and not at every look."""
    return file.status == "read" or (file.status != "unchanged" and file not in before)


@click.command()
@click.argument("file", type=ANY_PATH)
@json_option
@extractor_option
@pass_session
def extract(session: Session, file: str, as_json: bool) -> None:
    """Show the claims in a file, and store nothing."""
    from hillock.operations import preview

    session.need_models()
    screen = session.screen
    for sentence in preview.extract(Path(actions.expand(file)), session.settings):
        if not as_json:
            screen.line((sentence.text, "cyan"))
        for claim in sentence.claims:
            if not as_json:
                mark = "" if claim.stance == "affirmed" else f" [{claim.stance}]"
                screen.line(" | ".join(claim.words), (mark, "yellow"), indent=2)
                continue
            screen.json(
                {
                    "sentence": sentence.text,
                    "words": claim.words,
                    "subject": claim.subject.name,
                    "predicate": claim.predicate,
                    "object": claim.object.name if claim.object else "",
                    "qualifiers": [f"{m} {value.name}".strip() for m, value in claim.qualifiers],
                    "stance": claim.stance,
                    "confidence": claim.confidence,
                    "extractor": claim.extractor,
                }
            )
