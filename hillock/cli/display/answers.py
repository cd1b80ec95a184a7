"""An answer with its citations, or a refusal with what came closest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict

from hillock.cli.display import excerpts, fact_lists, tables
from hillock.cli.display.labels import address, origin
from hillock.cli.screen import Part, Screen
from hillock.results import Answer, Citation

MAX_QUOTES = 8  # a list answer may rest on hundreds
MAX_ROWS = 20  # of a table, or the notes that are added up


def answer(screen: Screen, reply: Answer) -> None:
    if reply.understood:
        screen.line((f"Understood as: {reply.understood}", "dim"))
    if reply.refused:
        _refusal(screen, reply)
        return
    if quoted := _is_quoted(reply):
        if not tables.cited(screen, reply.evidence[:1]):
            screen.passage(excerpts.whole(reply.text))
        screen.line(_number(1, reply.evidence), *address(reply.evidence[0]), indent=2)
    else:
        screen.passage(excerpts.whole(reply.text), style="bold")
    if reply.working and reply.working.table:
        tables.worked(screen, reply.working)
    if _needs_only_places(reply):
        _places(screen, reply.evidence)
    elif quoted or not tables.cited(screen, reply.evidence, MAX_ROWS):
        _quotes(screen, reply.evidence, indent=2, skip=quoted, is_working=bool(reply.working))
    _notes(screen, reply)
    if reply.related:
        screen.line(("Related: " + ", ".join(reply.related), "dim"), indent=2)


def worded(screen: Screen, reply: Answer, plain: Answer) -> None:
    """What Ollama adds to an answer that is on the screen already."""
    if reply.text != plain.text:
        screen.line(reply.text)
    _quotes(screen, reply.evidence, indent=2, skip=len(plain.evidence))


def pointer(screen: Screen) -> None:
    """The reply to a greeting, to thanks, and to "what can you do?"."""
    screen.line(
        "I keep your notes, plans and tasks, read your files, and answer from them with a quote."
    )
    screen.line(("Type a note or a question, or try /ingest PATH, /agenda, /todo or /help.", "dim"))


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


def _needs_only_places(reply: Answer) -> bool:
    """Whether the quotes have been shown: as a table's rows, a list, or a page of the journal."""
    if reply.working and reply.working.table:
        return all(each.columns for each in reply.evidence)
    if reply.working:
        return reply.working.operation in ("agenda", "tasks", "changes")
    return all(each.told and f"{each.told}: " in reply.text for each in reply.evidence)


def _places(screen: Screen, citations: Sequence[Citation]) -> None:
    names = list(dict.fromkeys(origin(each) for each in citations))
    more = [f"and {len(names) - MAX_QUOTES:,} more"] * (len(names) > MAX_QUOTES)
    screen.line((f"({'; '.join(names[:MAX_QUOTES] + more)})", "dim"), indent=2)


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
    is_working: bool = False,
) -> None:
    most = MAX_ROWS if is_working else MAX_QUOTES
    for at, each in enumerate(citations[skip:most], skip + 1):
        number, quote = _number(at, citations), words(each.quote)
        place = (each.day or each.told) if is_working and each.source == "user" else origin(each)
        if "\n" in quote:
            screen.line(number, (f"{place}:", "dim"), indent=indent)
            screen.passage(excerpts.whole(quote), indent=indent + 2, style="cyan")
        else:
            screen.line(number, (f'"{quote}"', "cyan"), (f" ({place})", "dim"), indent=indent)
    if (more := len(citations) - most) > 0:
        screen.line((f"and {more:,} more, which `ask --json` lists", "dim"), indent=indent)


def _number(at: int, citations: Sequence[Citation]) -> Part:
    """What /more and /open call a citation. A lone one needs no number."""
    return (f"{at}. " if len(citations) > 1 else "", "dim")


def _notes(screen: Screen, reply: Answer) -> None:
    for note in reply.notes:
        screen.line(note, indent=2)
