"""Find the code in plain text: what is fenced, follows a prompt, or is indented and looks it."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from hillock.documents import shapes
from hillock.documents.parts import Part, code

_FENCE = re.compile(r"\s*(`{3,})[\w+#-]*\s*")


class Run(NamedTuple):
    """Lines with no blank one among them, and the number of each in the file."""

    lines: list[str]
    numbers: list[int]


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def split(text: str) -> Iterator[Run | Part]:
    """The code blocks of a text, each with its indent for a level, and the runs between them."""
    lines = text.split("\n")
    # An odd fence at the end closes nothing, and is only a line.
    fences = [at for at, line in enumerate(lines) if _FENCE.fullmatch(line)]
    closing = dict(zip(fences[::2], fences[1::2], strict=False))
    run, at = Run([], []), 0
    above: str | None = None  # the latest line of prose
    while at < len(lines):
        fenced = at in closing
        end = closing[at] if fenced else _code_end(lines, at, above, bool(run.lines), closing)
        if end > at:
            yield from [run] if run.lines else ()
            run = Run([], [])
            found = code(textwrap.dedent("\n".join(lines[at + fenced : end])), at + fenced + 1)
            yield replace(found, level=indent_of(lines[at]))
            at = end + fenced
            continue
        for line in lines[at].splitlines() or [""]:  # a form feed parts text, but is no new line
            if line.strip():
                run.lines.append(above := line)
                run.numbers.append(at + 1)
            elif run.lines:
                yield run
                run = Run([], [])
        at += 1
    yield from [run] if run.lines else ()


def _code_end(
    lines: list[str], start: int, above: str | None, in_run: bool, fences: dict[int, int]
) -> int:
    """Where the code that starts at a line ends. That is the same line when none does."""
    if not lines[start].strip():
        return start
    indent, prompted = indent_of(lines[start]), shapes.PROMPT.match(lines[start])
    set_off = above is not None and indent > indent_of(above)
    if not (prompted or (set_off and above and (not in_run or above.rstrip().endswith(":")))):
        return start
    end = start + 1
    while end < len(lines) and lines[end].strip() and end not in fences:
        # In the midst of prose, nothing tells a command's output from the next sentence.
        level = in_run and not set_off and not shapes.PROMPT.match(lines[end])
        if indent_of(lines[end]) < indent or level:
            break
        end += 1
    return end if shapes.is_code(lines[start:end]) else start
