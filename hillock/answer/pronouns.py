"""Put the name in place of a follow-up question's "she", "it" or "there"."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from hillock.answer.linking import Naming
from hillock.answer.question import Token
from hillock.conversation import PRONOUNS

Recent = Callable[[str], str | None]  # from a pronoun to a name

_JOINERS = {"if", "when", "before", "after", "and", "that", "because", "while", "until", "once"}


def loose(text: str, words: tuple[Token, ...], links: list[Naming]) -> list[int]:
    """The pronouns that nothing in the question itself stands for."""
    inside = {at for link in links if link.entities[0].proper for at in link.span}
    found = []
    for at, word in enumerate(words):
        if at in inside or word.capital or word.low not in PRONOUNS:
            continue
        before, after = words[:at], words[at + 1 :]
        if word.low == "there":
            bound = any(other.among("be") for other in (*before[-1:], *after[:1]))
        elif word.low == "it" and any(other.low in ("to", "that") for other in after[:-1]):
            bound = True  # "how long does it take to dry"
        else:
            spoken = any(not other.among("function", "filler") for other in before)
            later = "," in text[: word.start] or any(other.low in _JOINERS for other in before)
            own = word.low not in ("him", "it", "them") and not (word.low == "her" and not after)
            named = any(other.capital for other in before) or any(i < at for i in inside)
            named |= any(  # "does gaz take milk in his tea"
                verb.among("do") and not after.among("function", "first_person")
                for verb, after in pairwise(before)
            )
            bound = spoken and (later or (own and (named or word.low in ("its", "they", "their"))))
        if not bound:
            found.append(at)
    return found


def resolved(text: str, words: tuple[Token, ...], places: list[int], recent: Recent) -> str | None:
    """The question with its pronouns replaced, or None when nothing stands out for one."""
    for at in reversed(places):
        word = words[at]
        if (name := recent(word.low)) is None:
            return None
        owns = word.low in ("his", "its", "their") or (
            word.low == "her"
            and any(not after.among("function", "filler") for after in words[at + 1 : at + 2])
        )
        name = f"in {name}" if word.low == "there" else name + "'s" * owns
        text = text[: word.start] + name + text[word.end :]
    return text
