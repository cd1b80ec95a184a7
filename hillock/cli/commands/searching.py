"""The command that finds passages, and claims no answer."""

from __future__ import annotations

from dataclasses import asdict

import click

from hillock.cli import actions
from hillock.cli.options import json_option, source_option
from hillock.cli.session import Session, pass_session
from hillock.cli.typed import each_line


class _DashedWords(click.Command):
    """Takes an unknown option for a word. It has no -h, which would match inside "-chmod"."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.ignore_unknown_options, ctx.help_option_names = True, ["--help"]
        return super().parse_args(ctx, ["--help"] if args == ["-h"] else args)


@click.command(cls=_DashedWords)
@click.argument("words", metavar="WORDS", nargs=-1, required=True)
@click.option("--exact", is_flag=True, help="Only the hits that hold this very text.")
@json_option
@source_option
@click.option(
    "--limit",
    type=click.IntRange(1, actions.MAX_HITS),
    metavar="N",
    default=10,
    show_default=True,
    help="The most hits to show.",
)
@pass_session
def search(
    session: Session,
    words: tuple[str, ...],
    exact: bool,
    as_json: bool,
    source: str | None,
    limit: int,
) -> int:
    """Find the sections and notes that have some words.

    With -, search for each line of standard input. Words may begin with dashes; put -- before
    one that is an option of this command.
    """

    def find(query: str) -> None:
        if words == ("-",) and not as_json:
            session.screen.line((f"== {query}", "bold"))
        found = actions.search(session, query, source, limit, exact=exact)
        if as_json:
            session.screen.json({"query": query, "hits": [asdict(hit) for hit in found]})
        else:
            actions.show_hits(session, found)

    def instead(query: str, fault: dict[str, str]) -> None:
        if as_json:
            session.screen.json({"query": query, "hits": [], **fault})

    if words == ("-",):
        return each_line(session.screen, find, instead)
    find(" ".join(words))
    return 0
