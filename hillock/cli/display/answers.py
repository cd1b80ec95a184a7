"""An answer, a refusal, and the gate's reasons for either."""

from __future__ import annotations

from dataclasses import asdict

from hillock.cli.display import facts
from hillock.cli.display.words import origin
from hillock.cli.screen import Screen
from hillock.results import Answer, Citation

MAX_QUOTES = 8  # a list answer may rest on hundreds


def answer(screen: Screen, reply: Answer) -> None:
    if reply.refused:
        _refusal(screen, reply)
        return
    screen.lines(reply.text, "bold")
    _quotes(screen, reply.evidence, indent=2)
    _notes(screen, reply)
    if reply.related:
        screen.line(("Related: " + ", ".join(reply.related), "dim"), indent=2)


def one_line(screen: Screen, reply: Answer) -> None:
    """The reply for scripts that pair each line of input with one of output."""
    quotes = (f'"{each.quote}" ({origin(each)})' for each in reply.evidence[:MAX_QUOTES])
    detail = f"({reply.reason})" if reply.reason else " ".join(quotes)
    screen.line(" ".join(filter(None, (reply.text, detail, *reply.notes))))


def as_json(reply: Answer) -> dict[str, object]:
    return {**asdict(reply), "ms": round(reply.ms, 2)}


def why(screen: Screen, reply: Answer) -> None:
    verdict = (
        f"refused: {reply.reason}" if reply.refused else f"answered by the {reply.route} route"
    )
    screen.line((reply.question, "bold"))
    screen.line(f"Verdict: {verdict}, in {reply.ms:,.1f} ms", indent=2)
    if reply.confidence is not None:
        screen.line(f"Confidence: {reply.confidence:.2f}", indent=2)
    if reply.margin is not None:
        screen.line(f"Margin over the runner-up: z = {reply.margin:.1f}", indent=2)
    screen.line(f"Language model: {'called' if reply.model_called else 'not called'}", indent=2)
    if not reply.candidates:
        screen.line("No fact or passage came near enough to be weighed.", indent=2)
    for candidate in reply.candidates:
        style = "green" if candidate.verdict == "passed" else "yellow"
        screen.line(f"{candidate.route}: {candidate.text}", indent=2)
        scores = ", ".join(f"{slot} {score:.2f}" for slot, score in candidate.scores.items())
        screen.line((candidate.verdict, style), (f"  {scores}", "dim"), indent=4)


def _refusal(screen: Screen, reply: Answer) -> None:
    screen.line((reply.text, "bold yellow"))
    screen.line(f"Reason: {reply.reason}.", indent=2)
    _notes(screen, reply)
    if reply.nearby:
        screen.line(("Known nearby (not an answer):", "dim"), indent=2)
        for fact in reply.nearby:
            screen.line(*facts.sentence(fact), indent=4)
    shown = {each.quote for fact in reply.nearby for each in fact.citations}
    if passages := tuple(each for each in reply.near_misses if each.quote not in shown):
        screen.line(("Closest passages (not an answer):", "dim"), indent=2)
        _quotes(screen, passages, indent=4)


def _quotes(screen: Screen, citations: tuple[Citation, ...], indent: int) -> None:
    for each in citations[:MAX_QUOTES]:
        screen.line((f'"{each.quote}"', "cyan"), (f" ({origin(each)})", "dim"), indent=indent)
    if (more := len(citations) - MAX_QUOTES) > 0:
        screen.line((f"and {more:,} more, which `ask --json` lists", "dim"), indent=indent)


def _notes(screen: Screen, reply: Answer) -> None:
    for note in reply.notes:
        screen.line(note, indent=2)
