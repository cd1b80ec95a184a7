"""Let a sentence take back what stands just before it in the same text.

"The fee was set at £9. It has since been raised to £12." "That entry was a mistake."
"""

from __future__ import annotations

import re
from dataclasses import replace

from hillock.english import dates, names
from hillock.extract.claims import Sentence

_AMOUNT = r"[$£€¥₹]\d[\d,.]*\d|[$£€¥₹]\d|\d[\d,.]*(?:%| ?[a-z]+)"
_VALUE = re.compile(rf"(?P<date>(?i:{dates.CALENDAR.pattern}))|{_AMOUNT}")
_CHANGED_TO = re.compile(
    r"\b(?:revised|raised|lowered|increased|reduced|cut|changed|moved|amended|corrected|extended"
    r"|shortened|postponed|rescheduled|updated)\b[^.,;]{0,30}? (?:to|until) "
)
_SUCCEEDED = re.compile(r"\b(?:(?:taken|took|takes) over from|replaces|succeeds|has replaced) ")
_NAME = re.compile(r"[A-Z][\w.'’-]*(?: [A-Z][\w'’-]*)*")
_DISOWNED = re.compile(
    r"(?:This|That|It)\b[^.,;]{0,20}\b(?:was|is) (?:an? )?"
    r"(?:mistake|error|mix-up|misprint|typo|wrong|incorrect|untrue|false|not true|not correct)"
    r"(?:[.,;:]| and)"
)


def revised(sentences: list[Sentence]) -> list[Sentence]:
    """A paragraph's sentences, with what their neighbours outdate or disown put in doubt."""
    found = list(sentences)
    for at, sentence in enumerate(sentences):
        text = sentence.text
        if at and _DISOWNED.match(text):
            found[at - 1] = _doubted(found[at - 1], 0, len(found[at - 1].text), "hedged")
        if (after := _SUCCEEDED.search(text)) and (name := _NAME.match(text, after.end())):
            found[at] = _doubted(found[at], *name.span(), "former")
        change = _CHANGED_TO.search(text)
        if not (change and (new := _VALUE.match(text, change.end()))):
            continue
        for index, end in ((at, new.start()), (at - 1, None))[: at + 1]:
            earlier = _VALUE.finditer(found[index].text[:end])
            if len(alike := [old for old in earlier if _shape(old) == _shape(new)]) == 1:
                if index == at or re.search(r"\b(?:was|were|had)\b", found[index].text):
                    found[index] = _doubted(found[index], *alike[0].span(), "former")
                break
    return found


def _shape(value: re.Match[str]) -> str:
    return "date" if value["date"] else names.pattern(value[0])


def _doubted(sentence: Sentence, start: int, end: int, why: str) -> Sentence:
    claims = []
    for claim in sentence.claims:
        value = claim.object or claim
        if why == "hedged":
            claim = replace(claim, stance="hedged")
        elif value.start < end and start < value.end and claim.cue != "updates":
            claim = replace(claim, cue="former")
        claims.append(claim)
    return replace(sentence, claims=tuple(claims), doubts=(*sentence.doubts, (start, end, why)))
