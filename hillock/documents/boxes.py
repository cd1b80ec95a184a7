"""Markdown's dialects for text in a box: MyST's directives, and MkDocs's admonitions and tabs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.myst_blocks.index import target

from hillock.documents import directives

_DIRECTIVE = re.compile(r"\{([\w:.+-]+)\}(.*)")
_BARE_DIRECTIVE = re.compile(r"([\w:.+-]*)(.*)")  # ":::tip", with no braces
_INDENTED = re.compile(
    r'(?:!!!|\?\?\?\+?) +[\w-]+(?: +(?P<title>.*))?|===[!+]{0,2} +(?P<tab>"[^\n]*")'
)
_ICON = re.compile(r":[a-z]+(?:-\w+)+: *")
_MAX_DEPTH = 8  # each level reads all that it holds again
_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]


def plugin(parser: MarkdownIt) -> None:
    parser.use(colon_fence_plugin)
    parser.block.ruler.before("fence", "indented_box", _indented, {"alt": _INTERRUPTS})
    parser.block.ruler.before("hr", "myst_target", target, {"alt": _INTERRUPTS})
    parser.add_render_rule("myst_target", lambda *_: "")
    parser.core.ruler.after("block", "directives", _open_directives)


def html(markup: str) -> Token:
    return Token("html_block", "", 0, content=markup)


def _indented(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line such as `!!! note` or `=== "Linux"`, and the lines indented beneath it."""
    at = state.bMarks[start] + state.tShift[start]
    found = _INDENTED.fullmatch(state.src[at : state.eMarks[start]].rstrip())
    if not found or state.is_code_block(start):
        return False
    if not silent:
        label = _ICON.sub("", found["title"] or found["tab"] or "").strip('"')
        reading = directives.Reading("content", label=label, is_tab=bool(found["tab"]))
        state.tokens += _opening(reading, start, has_body=True)
        outer, state.line = state.blkIndent, start + 1
        state.blkIndent, state.level = state.sCount[start] + 4, state.level + 1
        if state.level < state.md.options.maxNesting:
            state.md.block.tokenize(state, start + 1, end)
        state.blkIndent, state.level = outer, state.level - 1
        state.tokens.append(html("</aside>"))
    return True


def _opening(reading: directives.Reading, line: int, has_body: bool) -> list[Token]:
    found = [html('<aside class="tab">' if reading.is_tab else "<aside>")]
    if reading.label:
        text = reading.label + directives.label_end(reading.label, has_body)
        tag = "h6" if reading.is_heading else "p"
        found += [
            Token("label_open", tag, 1, map=[line, line + 1]),
            Token("inline", "", 0, content=text, children=[]),
            Token("label_close", tag, -1),
        ]
    return found


def _open_directives(state: StateCore) -> None:
    state.tokens[:] = list(_opened(state.tokens, state, 0))


def _opened(tokens: Sequence[Token], state: StateCore, depth: int) -> Iterator[Token]:
    """The tokens, with what each directive holds in place of its fence."""
    for token in tokens:
        info, colons = token.info.strip(), token.type == "colon_fence"
        named = _DIRECTIVE.fullmatch(info) or (_BARE_DIRECTIVE.fullmatch(info) if colons else None)
        if not (named and token.map and token.type in ("fence", "colon_fence")):
            yield token
        elif depth >= _MAX_DEPTH:
            yield token.copy(type="fence")
        elif named[1] == "eval-rst":
            from hillock.documents import restructured

            path: Path = state.env["path"]
            yield html(restructured.as_html(token.content, path, token.map[0] + 2))
        else:
            lines = [named[2].strip(), *token.content.split("\n")]
            reading = directives.read(named[1], lines, may_be_code=not colons)
            if reading.body != "nothing":
                yield from _contents(reading, lines, token.map[0], state, depth)


def _contents(
    reading: directives.Reading, lines: list[str], line: int, state: StateCore, depth: int
) -> Iterator[Token]:
    body, first = "\n".join(lines[reading.start :]), line + reading.start
    yield from _opening(reading, line, has_body=bool(body.strip()))
    if reading.body == "code":
        yield Token("code_block", "", 0, map=[first, first + 1], content=body)
    else:
        inner: list[Token] = []
        # A line of colons that nothing closes holds the rest of the file, which is still prose.
        deepest = ["colon_fence"] * (depth + 1 == _MAX_DEPTH)
        state.md.disable(deepest)
        state.md.block.parse(body, state.md, state.env, inner)
        state.md.enable(deepest)
        for token in inner:
            token.map = token.map and [first + at for at in token.map]
        yield from _opened(inner, state, depth + 1)
    yield html("</aside>")
