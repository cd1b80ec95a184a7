"""Word a fact as a plain sentence, with no model."""

from __future__ import annotations

import re
from collections.abc import Sequence

from hillock.english import lexicon
from hillock.english.names import USER
from hillock.english.text import stem
from hillock.english.wording import is_past
from hillock.results import Stance

_DAY = re.compile(r"\d\d? [A-Z][a-z]+ \d{4}")  # as "yesterday" is stored
_TO_USER = {"am": "are", "was": "were", "is": "are", "has": "have", "does": "do"}
_PAST = {"is": "was", "am": "was", "are": "were", "has": "had", "have": "had"}
_PAST |= {"does": "did", "do": "did", "can": "could"}
_MY = re.compile(r"\b(?:my|our)\b")


def listed(values: Sequence[str]) -> str:
    return values[0] if len(values) == 1 else f"{', '.join(values[:-1])} and {values[-1]}"


def is_plural(noun: str) -> bool:
    if noun in ("children", "people", "men", "women"):
        return True
    return noun.endswith("s") and not noun.endswith(("ss", "us", "is")) and stem(noun) != noun


def singular(verb: str) -> str:
    """A plural verb as it goes with one subject."""
    if irregular := {"are": "is", "were": "was", "have": "has"}.get(verb):
        return irregular
    return re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(?<=[osxzh])$", "e", verb)) + "s"


def past_tense(verb: str) -> str:
    """Where spelling alone does not give it, as with "stopped" and "visited", it is "used to"."""
    if verb in _PAST or is_past(verb) or verb in lexicon.words("modal"):
        return _PAST.get(verb, verb)
    base = re.sub(
        r"(?:(?<=ss|sh|ch|zz)|(?<=[xo]))es$|(?<!s)s$", "", re.sub(r"(?<=\w\w)ies$", "y", verb)
    )
    if base in lexicon.base_forms().values() or re.search(r"(?<![aeiou])[aeiou][^aeiouwxy]$", base):
        return f"used to {base}"
    return re.sub(r"(?<=[^aeiou])y$", "i", base).removesuffix("e") + "ed"


def addressed(name: str) -> str:
    """A name as it is said to the memory's owner."""
    return "you" if name == USER else _MY.sub("your", name)


def owned(subject: str, predicate: str) -> str:
    """An attribute with its owner: "Ada's rent", "your rent"."""
    return ("your" if subject == USER else f"{addressed(subject)}'s") + predicate[2:]


def sentence(
    subject: str,
    predicate: str,
    values: Sequence[tuple[str, str]],
    stance: Stance,
    past: bool = False,
) -> str:
    """`values` are the object and qualifiers, each after its preposition. `past` has ended."""
    who = addressed(subject)
    if predicate.startswith("'s "):
        who = owned(subject, predicate)
        verb = ["are" if is_plural(predicate.split()[-1]) else "is"]
        if verb == ["are"] and values and not re.search(r"^\W?\d| and ", values[0][1]):
            verb = ["include"]
    else:
        verb = predicate.replace("_", " ").split() or [predicate]
        if subject == USER:
            verb[0] = _TO_USER.get(verb[0], verb[0])
    tail = " ".join(
        f"{marker or ('on' * bool(at and _DAY.fullmatch(name)))} {addressed(name)}".strip()
        for at, (marker, name) in enumerate(values)
    )
    auxiliary = verb[0] in lexicon.words("be", "modal") or (
        len(verb) > 1
        and (
            verb[0] in lexicon.words("do")
            or (verb[0] in lexicon.words("have") and is_past(verb[1]))
        )
    )
    if past:
        verb[0] = past_tense(verb[0])
    if stance == "denied" and auxiliary:
        verb.insert(1, "not")
    text = f"{who} {' '.join(verb)} {tail}".strip()
    if stance == "hedged":
        text = f"Unconfirmed: {text}"
    elif stance == "denied" and not auxiliary:
        text = f"It is not so that {text}"
    first = text.split()[0]
    text = text[0].upper() + text[1:] if first.islower() else text
    return text if text.endswith((".", "!", "?")) else f"{text}."
