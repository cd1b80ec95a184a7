"""Decide whether a model's text says what its brief says, and nothing else.

Looking for faults would miss the next kind of fault, so this looks for proof instead. The text must
be the question turned into a statement around the value, or a fact's own wording, and then only
the brief's details. That one rule keeps the polarity, the roles, the tense and every name, number
and unit.
"""

from __future__ import annotations

import re
from itertools import permutations

from hillock.render import forms
from hillock.render.brief import Brief

_JOINT = "(?:and )?(?:(?:it |which )?is )?"
_RESPELLINGS = (  # of a pattern
    (r"(?<=\d)(?:\\\.|:)(?=\d\d\b)", "[.:]"),
    (r"(?<=\d)(?:st|nd|rd|th)?(?=\\ [A-Za-z]{3})", "(?:st|nd|rd|th)?"),
    (r"(?<=[A-Za-z])(?=\\ )", r"\\.?"),
    (r"(?<=[a-z])'?s(?=\\[. ]|$)", "'?s"),
)


def faithful(text: str, brief: Brief) -> str | None:
    """The text as it may be shown, with "you" for "I" and the value as stored; or else None."""
    if forms.VALUE in text + brief.question or not text.isprintable():
        return None
    if brief.is_polar and not re.match(r"(?i)(?:yes|no)\b", text):
        text = f"{brief.value.title()}. {text}"
    marked, statement = forms.turned(_marked(text, brief)), _marked(brief.statement, brief)
    offered = forms.tokens(marked, brief)
    answers = list(forms.patterns(brief, offered))
    if brief.statement:
        answers.append(forms.exactly(forms.tokens(statement, brief)))
    details = [_JOINT + forms.exactly(forms.tokens(one, brief)) for one in brief.details]
    # A detail may lean on the one before it, so they are said in their order or all together.
    endings = [*permutations(details), *(details[:count] for count in range(len(details)))]
    ending = "|".join("".join(some) for some in endings)
    said = "".join(f"{token} " for token in offered)
    if not answers or not re.fullmatch(f"(?:{'|'.join(answers)})(?:{ending})", said):
        return None
    return marked.replace(forms.VALUE, _bare(brief.value))


def _marked(text: str, brief: Brief) -> str:
    """The text with a mark for the value, which is the last place that has its words.

    A model may respell it ("6th May", "7:20", "St. Anne's"), since the stored one is put back.
    """
    spelt = re.escape(_bare(brief.value))
    for written, either in _RESPELLINGS:
        spelt = re.sub(written, either, spelt)
    pattern = rf"(?<![\w.]){spelt}(?!\w|[.,:]\d)"
    found = [] if brief.is_polar else list(re.finditer(pattern, text, re.I))
    return text[: found[-1].start()] + forms.VALUE + text[found[-1].end() :] if found else text


def _bare(value: str) -> str:
    return re.sub(r"^(?:[Tt]he|an?) (?=\S)", "", value).removesuffix(".") or value
