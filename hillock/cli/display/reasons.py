"""Why a question was answered or refused: in sentences first, and then in scores."""

from __future__ import annotations

from hillock.cli.display.excerpts import shortened
from hillock.cli.display.labels import count
from hillock.cli.screen import Screen
from hillock.results import Answer, Route

_HOW: dict[Route, str] = {
    "fact": "from a stored fact",
    "passage": "with words read from a passage",
    "section": "by quoting a section",
}


def why(screen: Screen, reply: Answer, source: str | None = None) -> None:
    within = f", of {source} alone" if source else ""
    screen.line("You asked ", (f'"{reply.question}"', "bold"), f"{within}.")
    screen.line(_verdict(reply))
    if reply.confidence is not None:
        screen.line(f"Its confidence was {reply.confidence:.2f}, where 1 is certain.")
    screen.line(_wording(reply))
    if not reply.candidates:
        screen.line("Nothing else was weighed." if reply.route else "Nothing came near enough.")
    else:
        screen.line(f"It weighed {count(len(reply.candidates), 'candidate')}:")
    for number, each in enumerate(reply.candidates, 1):
        passed = each.verdict == "passed"
        outcome = ("passed.", "green") if passed else (f"lost: {each.verdict}.", "yellow")
        screen.line(f'{number}. The {each.route} "{shortened(each.text)}" ', outcome, indent=2)
    _scores(screen, reply)


def _verdict(reply: Answer) -> str:
    if reply.route is None:
        return " ".join(["Hillock refused.", *reply.notes[:1]])
    return f"Hillock answered {_HOW[reply.route]}."


def _wording(reply: Answer) -> str:
    if reply.model_called:
        return "Ollama was called, only to word the answer."
    if reply.refused:
        return "Ollama was not called: it never sees a refusal."
    if reply.route == "section":
        return "Ollama was not called: a section is shown as written."
    return "Ollama was not called."


def _scores(screen: Screen, reply: Answer) -> None:
    screen.line(("Scores:", "dim"))
    for number, each in enumerate(reply.candidates, 1):
        scores = ", ".join(f"{slot} {score:.2f}" for slot, score in each.scores.items())
        screen.line((f"{number}. {scores or 'none'}", "dim"), indent=2)
    if reply.margin is not None:
        screen.line((f"margin over the runner-up: z = {reply.margin:.1f}", "dim"), indent=2)
    screen.line((f"time: {reply.ms:,.1f} ms", "dim"), indent=2)
