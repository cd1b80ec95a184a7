"""What code can check of an answer, however sure a reader is. Each gives its verdict, or None."""

from __future__ import annotations

from collections.abc import Sequence

from hillock.answer import gate
from hillock.answer.candidates import Found
from hillock.answer.question import Asked, tokens
from hillock.answer.question import read as read_question
from hillock.english import lexicon
from hillock.english.text import stem, words

UNSUPPORTED = "unsupported constraint"

_WRONG_KIND = "wrong kind of answer"
_SAME_NAME = 0.3


def of_notes(question: str, answers: Sequence[str], thread: Sequence[Found]) -> str | None:
    read = " ".join(note.layout.searchable for note in thread)
    asked = read_question(tokens(question))
    if asked.form == "whether" and not asked.has("or") and answers[0] not in ("yes", "no"):
        return _WRONG_KIND
    if answers[0] == "no":  # "Is it 4821?" can be denied by notes that have another number
        return other_name(question, read)
    unfit = repeats(question, answers) or other_level(asked, answers, read)
    return unfit or other_number(question, read) or other_name(question, read)


def other_level(asked: Asked, answers: Sequence[str], text: str) -> str | None:
    """Countries and continents can be listed, so a town is known not to be one."""
    given = f" {' '.join(words(' '.join(answers)))} "
    wanted = {asked.words[at].low for at in asked.typed[-1:]} - set(words(text))
    for level in wanted & {"country", "continent"}:
        if not any(f" {name} " in given for name in lexicon.phrases(level)):
            return _WRONG_KIND
    return None


def other_name(question: str, text: str) -> str | None:
    """A capitalised word of the question is in the text, or is shortened or misspelt there."""
    present = words(text)
    missing = [
        name.low
        for name in tokens(question)
        if name.capital and name.low not in lexicon.words("function")
        if name.low.upper() not in question  # "PIN" and "URL" name no one
        if not any(name.low.startswith(word[:4]) for word in present if len(word) > 2)
        if gate.by_letters(present, (name.low,)) < _SAME_NAME
    ]
    return f"{UNSUPPORTED}: {' '.join(missing)}" if missing else None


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
