"""Tell the thread reader which words the notes and the question have in common.

It could work this out, but learns far too slowly that "lathe speed" is not answered by a note on
the router's speed.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hillock.english.text import WORD, terms

Hint = tuple[float, ...]

SIZE = 6
NONE: Hint = (0.0,) * SIZE


def by_character(notes: Sequence[str], question: str) -> Iterator[list[Hint]]:
    """For each note and then the question, the hint at each of its characters."""
    asked, held = set(terms(question)), [set(terms(note)) for note in notes]
    for at, note in enumerate(notes):
        covered = len(asked & held[at]) / (len(asked) or 1)
        others = set().union(*held[:at], *held[at + 1 :])
        hints: list[Hint] = [(covered, *NONE[1:])] * len(note)
        for start, end, term in _terms(note):
            hints[start:end] = [(covered, term in asked, term in others, 0, 0, 0)] * (end - start)
        yield hints
    nearest = max(held, key=lambda one: len(asked & one))
    hints = [(0, 0, 0, 1, 0, 0)] * len(question)
    for start, end, term in _terms(question):
        is_lacking = not any(term in one for one in held)
        hints[start:end] = [(0, 0, 0, 1, is_lacking, term not in nearest)] * (end - start)
    yield hints


def _terms(text: str) -> Iterator[tuple[int, int, str]]:
    return ((*word.span(), term) for word in WORD.finditer(text) for term in terms(word[0])[:1])
