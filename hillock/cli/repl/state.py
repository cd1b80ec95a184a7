"""What the REPL keeps between lines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from hillock.cli.repl.readers import Reader
from hillock.cli.session import Session
from hillock.results import Answer, Citation, Hit


@dataclass
class Repl:
    session: Session
    reader: Reader
    last: Answer | None = None  # for /why
    last_source: str | None = None  # what that question was narrowed to
    numbered: Sequence[Citation | Hit] = ()  # of the last answer or search, for /more and /open

    def start_afresh(self) -> None:
        """After an erasure or a change of memory, nothing typed or shown before may come back."""
        self.last, self.last_source, self.numbered = None, None, ()
        self.reader.reload_history()
