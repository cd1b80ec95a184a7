"""The usual local pipeline: BM25 picks three paragraphs, and the same reader as ours reads them.

It runs in the fastest floating-point type that the processor has, and abstains when its
no-answer score wins in all three.
"""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench import corpora, scoring
from hillock import documents
from hillock.english import lexicon
from hillock.models import catalogue, reader, runtime

_PARAGRAPHS = 3


@dataclass(frozen=True, slots=True)
class Reply:
    guess: str  # the best span, however unlikely
    margin: float

    @property
    def answers(self) -> list[str]:
        return [self.guess] if self.margin > 0 else []


class Baseline:
    def __init__(self, folder: Path) -> None:
        self._index = sqlite3.connect(":memory:")
        self._index.execute("CREATE VIRTUAL TABLE paragraph USING fts5(text, tokenize = porter)")
        self._index.executemany("INSERT INTO paragraph VALUES (?)", zip(_paragraphs(folder)))
        self._model = runtime.load_transformer(catalogue.READER, allow_int8=False)

    def ask(self, question: str) -> Reply:
        words = set(re.findall(r"\w+", question.lower())) - lexicon.words("function")
        rows = self._index.execute(
            "SELECT text FROM paragraph WHERE paragraph MATCH ? ORDER BY rank LIMIT ?",
            (" OR ".join(f'"{word}"' for word in sorted(words)) or '""', _PARAGRAPHS),
        )
        best = Reply("", float("-inf"))
        for (text,) in rows:  # one at a time, which on a processor beats padding them to a batch
            span = reader.run(*self._model, question, [text])[0].best(0, len(text))
            if span and span[2] > best.margin:
                best = Reply(text[span[0] : span[1]], span[2])
        return best


def _paragraphs(folder: Path) -> Iterator[str]:
    for path in sorted(corpora.documents(folder).glob("**/*.*")):
        document = documents.read(path)
        lead_in = f"{document.title}. " if document.title else ""
        yield from (lead_in + block.text for block in document.blocks)
    if (folder / "triples.tsv").exists():
        with (folder / "triples.tsv").open(encoding="utf-8") as lines:
            yield from (" ".join(line.replace("_", " ").split()) + "." for line in lines)
    yield from scoring.statements(folder)
