"""Markdown, read by way of the HTML that it stands for."""

from __future__ import annotations

import re
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from hillock.documents import web
from hillock.documents.characters import MAX_BLOCK_CHARS, pieces, printable
from hillock.documents.files import decode
from hillock.documents.frontmatter import split_front_matter
from hillock.documents.parts import Draft

_WIKI_LINK = re.compile(r"(!?)\[\[([^\[\]|\n]{1,300}?)(?:\\?\|([^\[\]\n]{1,300}))?\]\]")
_NOTE_MARKS = re.compile(
    r"%%[^%]{0,5000}%%|(?<=\w:):(?= )|^\[![\w-]+\][-+]?|==(?=\w)(?<!\S==)|(?<=\w)==(?!\w)"
)


def draft(data: bytes, path: Path) -> Draft:
    front, text = split_front_matter(printable(decode(data, path)))
    # Links are resolved first, because the bar in [[note|alias]] would end a table's cell.
    text = _WIKI_LINK.sub(_link_text, text)
    # Every break is kept, so that wraps are told from notes and fields as in plain text.
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin).use(tasklists_plugin)
    parser.core.ruler.before("inline", "prepare", _prepare)
    page = web.parse(f"<body>{parser.render(text)}</body>", path)
    return Draft(front.parts + web.parts(page), front.title, front.dated, front.warnings)


def _link_text(link: re.Match[str]) -> str:
    embedded, target, alias = link.groups()
    note, _, section = target.partition("#")
    return "" if embedded else alias or note.rpartition("/")[2] or section


def _prepare(state: StateCore) -> None:
    """Drop note apps' own marks, and cut long paragraphs: their parse time grows as a square."""
    tokens = []
    for token in state.tokens:
        if token.type != "inline":
            tokens.append(token)
            continue
        content = _NOTE_MARKS.sub("", token.content)
        cuts = [offset for offset, _ in pieces(content, 4 * MAX_BLOCK_CHARS)] or [0]
        for start, end in zip(cuts, [*cuts[1:], len(content)], strict=True):
            tokens.append(token.copy(content=content[start:end], children=[]))
    state.tokens[:] = tokens
