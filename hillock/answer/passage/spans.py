"""Turn the reader's span into whole values: a full phrase or a list's items."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from hillock.answer.passage import parties
from hillock.answer.passage.finding import Finding
from hillock.answer.passage.window import cells
from hillock.english.text import stem, terms

if TYPE_CHECKING:
    from spacy.tokens import Token

_ITEM = re.compile(r"^- (.+)$", re.MULTILINE)
_MAX_ADDED_TOKENS = 3


def parts(finding: Finding) -> list[Finding]:
    """One finding for each value: the items of a list, or else the span made whole."""
    items = [
        replace(finding, start=m.start(1), end=m.end(1)) for m in _ITEM.finditer(finding.sentence)
    ]
    touched = [item for item in items if item.start < finding.end and finding.start < item.end]
    if touched and not any(_is_asked_about(item) for item in touched):
        return items
    if not finding.tokens or cells(finding.passage):
        return [finding]
    tokens = _phrase(finding)
    first, last = min(tokens), max(tokens)
    end = last.idx + len(last) if last not in finding.tokens else finding.end
    start = first.idx if first not in finding.tokens else finding.start
    return [replace(finding, start=start, end=end)]


def in_one_cell(finding: Finding) -> Finding:
    """In a table's row, the answer is the cell in the column asked for, or where the span ends."""
    row = cells(finding.passage)
    if not row:
        return finding
    focus = finding.parsed.focus
    named = [cell for cell in row if focus is not None and parties.key(focus) in terms(cell[0])]
    _, start, end = next(
        (cell for cell in named or row if finding.end <= cell[2]), (named or row)[-1]
    )
    if start <= finding.start and finding.end <= end:
        return finding
    return replace(finding, start=start, end=end)


def _is_asked_about(item: Finding) -> bool:
    """Whether the question singles this item out, with a word that the lead-in lacks."""
    lead_in = item.headed.partition("\n- ")[0]
    asked = set(map(stem, item.parsed.content)) - set(terms(lead_in))
    return not asked.isdisjoint(terms(item.span.text))


def _root(tokens: list[Token]) -> Token:
    return min(tokens, key=lambda token: len(list(token.ancestors)))


def _phrase(finding: Finding) -> list[Token]:
    """A span that only modifies a noun ("northern") takes that noun with it."""
    root = _root(finding.tokens)
    added = root.head.i - finding.tokens[-1].i
    if root.dep_ in ("amod", "compound", "nummod") and 0 < added <= _MAX_ADDED_TOKENS:
        return [*finding.tokens, root.head]
    return finding.tokens
