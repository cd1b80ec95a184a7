"""A span that the reader pointed at, with all that is needed to judge it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from hillock.answer.candidates import Found, title
from hillock.answer.passage.parsed import Parsed, parse
from hillock.answer.passage.window import Span, as_written, glossed
from hillock.results import Citation
from hillock.store.sections import Passage

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


@dataclass(frozen=True)
class Finding:
    parsed: Parsed
    found: Found
    passage: Passage
    start: int  # in `sentence`
    end: int
    paragraph: str  # the section under its heading
    margin: float  # the reader's, over "no answer"

    @property
    def citation(self) -> Citation:
        return self.found.section.citation(self.passage.text, self.passage)

    @cached_property
    def sentence(self) -> str:
        return glossed(self.passage)

    @cached_property
    def headed(self) -> str:
        return title(self.found.section) + self.sentence

    @cached_property
    def span(self) -> Span:
        return as_written(self.passage, self.start, self.end)

    @cached_property
    def doc(self) -> Doc:
        return parse(self.sentence)

    @cached_property
    def tokens(self) -> list[Token]:
        return [t for t in self.doc if t.idx < self.end and self.start < t.idx + len(t)]
