"""Commands for what is coming up, and what is still to do."""

from __future__ import annotations

import click

from hillock.cli import actions
from hillock.cli.options import json_option
from hillock.cli.session import Session, pass_session


@click.command()
@click.option("--since", metavar="DATE", help="From this day on. Default: today.")
@click.option("--until", metavar="DATE", help="Up to and including this day. Default: 14 days on.")
@json_option
@click.option("--ics", is_flag=True, help="Print an iCalendar file.")
@pass_session
def agenda(
    session: Session, since: str | None, until: str | None, as_json: bool, ics: bool
) -> None:
    """List plans and dated tasks, in order."""
    if as_json and ics:
        raise click.UsageError("Give --json or --ics, not both.")
    if not ics:
        actions.show_agenda(session, since, until, as_json=as_json)
        return
    from hillock.documents import calendars

    click.echo(calendars.written(actions.planned(session, since, until)), nl=False)


@click.command()
@json_option
@pass_session
def todo(session: Session, as_json: bool) -> None:
    """List the open tasks."""
    actions.list_tasks(session, as_json=as_json)


@click.command()
@click.argument("task", metavar="ID", type=click.IntRange(1, 2**63 - 1))
@pass_session
def done(session: Session, task: int) -> None:
    """Close a task, by the id that `todo` shows."""
    actions.done(session, task)
