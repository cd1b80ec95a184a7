"""What code can check of an answer, however sure a reader is. Each gives its verdict, or None."""

from __future__ import annotations

from collections.abc import Sequence

from hillock.answer.candidates import Found
from hillock.english import lexicon
from hillock.english.text import stem, words

UNSUPPORTED = "unsupported constraint"


def of_notes(question: str, answers: Sequence[str], thread: Sequence[Found]) -> str | None:
    if answers[0] in ("yes", "no"):
        return None
    read = " ".join(note.layout.searchable for note in thread)
    return repeats(question, answers) or other_number(question, read)


def repeats(question: str, answers: Sequence[str]) -> str | None:
    """The answer adds no word to the question, which offered no choice to pick from."""
    asked = set(words(question))
    added = set(words(" ".join(answers))) - asked - lexicon.words("function")
    return None if added or "or" in asked else "repeats the question"


def other_number(question: str, text: str) -> str | None:
    """Numbers and codes match exactly."""
    present = set(map(stem, words(text)))
    numbers = (word for word in words(question) if any(map(str.isdigit, word)))
    missing = dict.fromkeys(word for word in numbers if stem(word) not in present)
    return f"{UNSUPPORTED}: {' '.join(missing)}" if missing else None
