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

import torch

from bench import corpora, scoring
from hillock import documents
from hillock.english import lexicon
from hillock.models import catalogue
from hillock.models.document_reader import Logits
from training import published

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
        is_native = torch.cpu.get_capabilities().get("avx512_bf16")
        self._model = published.network(
            catalogue.DOCUMENT_READER, torch.bfloat16 if is_native else torch.float32
        )
        self._tokenizer = published.tokenizer(catalogue.DOCUMENT_READER)

    def ask(self, question: str) -> Reply:
        words = set(re.findall(r"\w+", question.lower())) - lexicon.words("function")
        rows = self._index.execute(
            "SELECT text FROM paragraph WHERE paragraph MATCH ? ORDER BY rank LIMIT ?",
            (" OR ".join(f'"{word}"' for word in sorted(words)) or '""', _PARAGRAPHS),
        )
        best = Reply("", float("-inf"))
        for (text,) in rows:  # one at a time, which on a processor beats padding them to a batch
            span = self._read(question, text).best(0, len(text))
            if span and span[2] > best.margin:
                best = Reply(text[span[0] : span[1]], span[2])
        return best

    def _read(self, question: str, text: str) -> Logits:
        pair = self._tokenizer(question, text, truncation=True, max_length=384, return_tensors="pt")
        with torch.inference_mode():
            output = self._model(**pair)
        logits = torch.stack([output.start_logits[0], output.end_logits[0]], 1)
        return Logits.of(pair.encodings[0], logits.float().numpy())


def _paragraphs(folder: Path) -> Iterator[str]:
    for path in sorted(corpora.documents(folder).glob("**/*.*")):
        document = documents.read(path)
        lead_in = f"{document.title}. " if document.title else ""
        yield from (lead_in + block.text for block in document.blocks)
    if (folder / "triples.tsv").exists():
        with (folder / "triples.tsv").open(encoding="utf-8") as lines:
            yield from (" ".join(line.replace("_", " ").split()) + "." for line in lines)
    yield from scoring.statements(folder)
