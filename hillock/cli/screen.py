"""The only way that text reaches the terminal, so that users' text always stays text."""

from __future__ import annotations

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from hillock.errors import HillockError

Part = str | tuple[str, str]  # text, or text and its style

# Control codes, the marks that reorder a line, and undecodable bytes in a file's name.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile(r"[\t\n\r\u2028\u2029]+")
_SENTENCE_END = re.compile(r"[^\s./][.!?:…][\"'”’)]*$|…$")
_FIGURE = re.compile(r"[-−(]?[$£€¥₹]?-?\d[\d,.]*[%)]?")
_LOG_SECONDS = 5.0  # between progress lines, when standard error is a file


def inert(text: str) -> str:
    """`text` as one line, with whatever a terminal would obey spelled out."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], _BREAKS.sub(" ", text))


def styled(*parts: Part) -> Text:
    """Join parts into one line. Rich reads no markup in a `Text`."""
    pairs = ((part, "") if isinstance(part, str) else part for part in parts)
    return Text.assemble(*((inert(text), style) for text, style in pairs))


class Screen:
    """Results go to standard output; progress, notices and errors go to standard error."""

    def __init__(self) -> None:
        self.out = Console(highlight=False)
        self.err = Console(highlight=False, stderr=True)

    def line(self, *parts: Part, indent: int = 0) -> None:
        """Write one line, which wraps under its indent only on a terminal."""
        _write(self.out, styled(*parts), indent)

    def passage(self, lines: Iterable[Sequence[Part]], indent: int = 0, style: str = "") -> None:
        """Write quoted lines. Only prose wraps, so that a long command is copied as one line."""
        for parts in lines:
            text = styled(*parts)
            text.rstrip()
            text.style = style
            _write(self.out, text, indent if text else 0, bool(_SENTENCE_END.search(text.plain)))

    def prompt(self, question: str) -> None:
        self.err.print(styled((question, "bold")), soft_wrap=True)

    def json(self, *values: object) -> None:
        # Escaped to ASCII, a line is the same in every locale and holds no control code.
        for value in values:
            print(json.dumps(value), flush=True)

    def table(
        self, rows: Iterable[Sequence[Part]], headers: Sequence[str] = (), indent: int = 0
    ) -> None:
        """A column of nothing but figures is set to the right."""
        table = Table(box=None, pad_edge=False, show_header=any(headers), header_style="dim")
        cells = [[styled(cell) for cell in row] for row in rows]
        for at in range(max(map(len, [headers, *cells]))):
            header = headers[at] if at < len(headers) else ""
            is_figures = all(
                _FIGURE.fullmatch(row[at].plain) for row in cells if row[at:] and row[at]
            )
            table.add_column(
                styled(header), overflow="fold", justify="right" if is_figures else "left"
            )
        for row in cells:
            table.add_row(*row)
        # A pipe has no width, and a folded path could not be searched for.
        console = self.out if self.out.is_terminal else Console(width=10_000)
        for line in console.render_lines(
            table, console.options.update_width(console.width - indent), pad=False
        ):
            text = Text.assemble(*((part.text, part.style or "") for part in line))
            text.rstrip()
            _write(self.out, text, indent, wrap=False)

    def notice(self, text: str) -> None:
        _write(self.err, styled((text, "yellow")))

    def error(self, text: str) -> None:
        _write(self.err, styled(("Error: ", "bold red"), text))

    def failure(self, error: Exception) -> None:
        """Report an exception in one message. HILLOCK_DEBUG lets a bug's traceback through."""
        if isinstance(error, HillockError | OSError):
            self.error(str(error))
        elif os.environ.get("HILLOCK_DEBUG"):
            raise error
        else:
            self.error(
                f"{type(error).__name__}: {error}. This is a bug in Hillock; "
                "set HILLOCK_DEBUG=1 to see where."
            )

    def busy(self, doing: str) -> AbstractContextManager[object]:
        """A spinner, drawn only on a terminal."""
        return self.err.status(styled((doing, "dim")))

    @contextmanager
    def progress(self) -> Iterator[Callable[[float, int, str], None]]:
        """Give `Memory.ingest` its callback: a bar on a terminal, otherwise a line now and then."""
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

        name = TextColumn("{task.description:.40}", markup=False)
        columns = (BarColumn(), MofNCompleteColumn(), name)
        logged = time.monotonic()
        with Progress(
            *columns, console=self.err, transient=True, disable=not self.err.is_terminal
        ) as bar:
            task = bar.add_task("", total=None)

            def update(done: float, total: int, path: str) -> None:
                nonlocal logged
                bar.update(task, completed=done, total=total, description=inert(Path(path).name))
                if bar.disable and time.monotonic() - logged > _LOG_SECONDS:
                    logged = time.monotonic()
                    self.notice(f"{int(done)} of {total} files done; reading {path}")

            yield update


def _write(console: Console, text: Text, indent: int = 0, wrap: bool = True) -> None:
    if not console.is_terminal:
        print(" " * indent + text.plain, file=console.file, flush=True)
        return
    for line in text.wrap(console, max(20, console.width - indent)) if wrap else [text]:
        line.rstrip()
        console.print(Text(" " * indent) + line, soft_wrap=True)


def at_terminal() -> bool:
    """Whether someone is there to answer a question."""
    return sys.stdin is not None and sys.stdin.isatty()
