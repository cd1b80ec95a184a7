"""Run the reader over the best sentences' windows, and no further than is needed."""

from __future__ import annotations

from collections.abc import Iterator
from sqlite3 import Connection

from hillock.answer.passage.asked import Asked
from hillock.answer.passage.finding import Finding
from hillock.answer.passage.retrieval import PARAGRAPH, Hit
from hillock.answer.passage.window import Window, glossed, lead_in
from hillock.models import ranker, reader
from hillock.store import sentences
from hillock.store.sentences import Passage

_FURTHER_WINDOWS = 2
_FURTHER_RELEVANCE = 4.0  # how far behind the best a sentence may rank and still be read
LEAST_MARGIN = -3.0  # below this no other signal has rescued a span


def rounds(c: Connection, asked: Asked, hits: list[Hit]) -> Iterator[list[Finding]]:
    """The findings in the best window, and then, if asked for, those in the next few."""
    windows: list[Window] = []
    for hit in hits:
        seen = any(hit.passage.id == p.id for window in windows for p, _, _ in window.places)
        close = hit.promise > hits[0].promise - _FURTHER_RELEVANCE
        if close and not seen and len(windows) <= _FURTHER_WINDOWS:
            windows.append(_window(c, hit, hits))
    for batch in filter(None, (windows[:1], windows[1:])):
        readings = reader.read(asked.doc.text, [window.text for window in batch])
        yield [
            finding
            for window, reading in zip(batch, readings, strict=True)
            for finding in _findings(c, asked, hits, window, reading)
        ]


def paragraph(c: Connection, passage: Passage) -> str:
    """The text in which a question's names and numbers may be found."""
    return Window(sentences.around(c, passage, *PARAGRAPH)).text


def _window(c: Connection, hit: Hit, hits: list[Hit]) -> Window:
    """A sentence with the one before it, and with the next if that was found too."""
    found = {other.passage.id for other in hits}
    run = sentences.around(c, hit.passage, before=1, after=1)
    run = [p for p in run if p.position <= hit.passage.position or p.id in found]
    return Window([p for p in run if p.id == hit.passage.id or not p.is_superseded])


def _findings(
    c: Connection, asked: Asked, hits: list[Hit], window: Window, reading: reader.Reading
) -> Iterator[Finding]:
    relevance = {hit.passage.id: hit.relevance for hit in hits}
    for passage, start, end in window.places:
        best = reading.best(start, end)
        if best is None or best[2] < LEAST_MARGIN:
            continue
        if passage.id not in relevance:
            text = lead_in(passage) + glossed(passage)
            relevance[passage.id] = ranker.score(asked.query.text, [text])[0]
        span = (best[0] - start, best[1] - start)
        yield Finding(asked, passage, *span, paragraph(c, passage), best[2], relevance[passage.id])
