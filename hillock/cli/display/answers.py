"""An answer with its citations, or a refusal with what came closest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict

from hillock.cli.display import excerpts, fact_lists
from hillock.cli.display.labels import address, origin
from hillock.cli.screen import Part, Screen
from hillock.results import Answer, Citation

MAX_QUOTES = 8  # a list answer may rest on hundreds


def answer(screen: Screen, reply: Answer) -> None:
    if reply.refused:
        _refusal(screen, reply)
        return
    if quoted := _is_quoted(reply):
        screen.passage(excerpts.whole(reply.text))
        screen.line(_number(1, reply.evidence), *address(reply.evidence[0]), indent=2)
    else:
        screen.passage(excerpts.whole(reply.text), style="bold")
    # A page of the journal is its own quotes.
    if not all(each.told and f"{each.told}: " in reply.text for each in reply.evidence):
        _quotes(screen, reply.evidence, indent=2, skip=quoted)
    _notes(screen, reply)
    if reply.related:
        screen.line(("Related: " + ", ".join(reply.related), "dim"), indent=2)


def one_line(screen: Screen, reply: Answer) -> None:
    """The reply for scripts that pair each line of input with one of output."""
    quotes = [f'"{each.quote}" ({origin(each)})' for each in reply.evidence[:MAX_QUOTES]]
    if _is_quoted(reply):
        quotes[0] = f"({origin(reply.evidence[0])})"
    screen.line(" ".join((reply.text, *quotes, *reply.notes)))


def as_json(reply: Answer) -> dict[str, object]:
    return {**asdict(reply), "ms": round(reply.ms, 2)}


def _is_quoted(reply: Answer) -> bool:
    """Whether the text is a passage that its first quote would only repeat at length."""
    if not reply.evidence:
        return False
    return reply.route == "section" or (
        "\n" in reply.text and reply.text == reply.evidence[0].quote
    )


def _refusal(screen: Screen, reply: Answer) -> None:
    screen.line((reply.text, "bold yellow"))
    _notes(screen, reply)
    if reply.near_misses:
        screen.line(("Closest passages (not an answer):", "dim"), indent=2)
        _quotes(screen, reply.near_misses, indent=4, words=excerpts.shortened)
    shown = {each.quote for each in reply.near_misses}
    if nearby := [f for f in reply.nearby if not any(c.quote in shown for c in f.citations)]:
        screen.line(("Known nearby (not an answer):", "dim"), indent=2)
        for fact in nearby:
            screen.line(*fact_lists.sentence(fact), indent=4)


def _quotes(
    screen: Screen,
    citations: Sequence[Citation],
    indent: int,
    skip: int = 0,
    words: Callable[[str], str] = str,
) -> None:
    for at, each in enumerate(citations[skip:MAX_QUOTES], skip + 1):
        number, quote = _number(at, citations), words(each.quote)
        if "\n" in quote:
            screen.line(number, (f"{origin(each)}:", "dim"), indent=indent)
            screen.passage(excerpts.whole(quote), indent=indent + 2, style="cyan")
        else:
            screen.line(
                number, (f'"{quote}"', "cyan"), (f" ({origin(each)})", "dim"), indent=indent
            )
    if (more := len(citations) - MAX_QUOTES) > 0:
        screen.line((f"and {more:,} more, which `ask --json` lists", "dim"), indent=indent)


def _number(at: int, citations: Sequence[Citation]) -> Part:
    """What /more and /open call a citation. A lone one needs no number."""
    return (f"{at}. " if len(citations) > 1 else "", "dim")


def _notes(screen: Screen, reply: Answer) -> None:
    for note in reply.notes:
        screen.line(note, indent=2)
