"""Why a question was answered or refused, in plain words. The scores are for `ask --json`."""

from __future__ import annotations

from hillock.cli.display.excerpts import shortened
from hillock.cli.screen import Screen
from hillock.results import Answer, Candidate, Route

_HOW: dict[Route, str] = {
    "fact": "from a stored fact",
    "passage": "with words read from a note or a passage",
    "section": "by quoting a section",
    "computed": "by working it out",
}
# The verdicts that are terms of the gate's own. The others say themselves what they mean.
_PLAINLY = {
    "passed": "it answers the question",
    "outscored": "another answer was better",
    "too uncertain": "not sure enough",
    "superseded": "it has since been replaced",
    "hedged": "it is only reported, planned or supposed",
    "possible": "it says only what may happen",
    "denied": "the text denies it",
    "former": "it used to be so",
    "roles reversed": "the text has it the other way round",
    "unsupported constraint": "it does not mention",
    "another name": "it is about",
}


def why(screen: Screen, reply: Answer, source: str | None = None) -> None:
    within = f", of {source} alone" if source else ""
    screen.line("You asked ", (f'"{reply.question}"', "bold"), f"{within}.")
    if reply.understood:
        screen.line(f'It was understood as "{reply.understood}".')
    screen.line(_verdict(reply))
    screen.line(_wording(reply))
    if weighed := [each for each in reply.candidates if _came_close(each, reply)]:
        screen.line("It weighed:")
    for number, each in enumerate(weighed, 1):
        colour = "green" if each.verdict == "passed" else "yellow"
        screen.line(f'{number}. "{shortened(each.text)}": ', (_outcome(each), colour), indent=2)


def _came_close(each: Candidate, reply: Answer) -> bool:
    """Every relation of whoever is named is weighed, and most have nothing to do with it."""
    if each.route == "computed" and each.verdict == "passed":
        return False  # its working has been shown
    if each.route == "fact" and each.verdict == "passed":
        return reply.route == "fact"
    return each.route != "fact" or each.verdict not in ("another relation", "not what was asked")


def _verdict(reply: Answer) -> str:
    if reply.route is None:
        return " ".join(["Hillock refused.", *reply.notes[:1]])
    basis = f" from {reply.working.applied_to}" if reply.working else ""
    sure = f", and is {reply.confidence:.0%} sure" if reply.confidence else ""
    return f"Hillock answered {_HOW[reply.route]}{basis}{sure}."


def _wording(reply: Answer) -> str:
    if reply.model_called:
        return "Ollama was called, only to word the answer."
    if reply.refused:
        return "Ollama was not called: it never sees a refusal."
    if reply.route == "section":
        return "Ollama was not called: a section is shown as written."
    return "Ollama was not called."


def _outcome(each: Candidate) -> str:
    term, _, words = each.verdict.partition(": ")
    if term not in _PLAINLY:
        return f"{each.verdict.removesuffix('.')}."
    return f'{_PLAINLY[term]} "{words}".' if words else f"{_PLAINLY[term]}."
