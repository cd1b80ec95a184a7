"""Markdown, read by way of the HTML that it stands for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from hillock.documents import boxes, directives, tags, web
from hillock.documents.characters import MAX_BLOCK_CHARS, pieces, printable
from hillock.documents.files import decode
from hillock.documents.frontmatter import split_front_matter
from hillock.documents.parts import Draft

# Stand-ins that the parser leaves alone. The text has been cleared of control characters.
_BAR, _LINE_FEED = "\x01", "\x02"

_WIKI_LINK = re.compile(
    r"(?P<embed>!?)\[\[(?P<target>[^\[\]|\n]{1,300}?)(?:\\?\|(?P<alias>[^\[\]\n]{1,300}))?\]\]"
)
_INLINE = re.compile(
    r"(?P<code>(?<![`\\])(?P<ticks>`{1,4})(?!`)(?s:.{1,1000}?)(?<!`)(?P=ticks)(?!`))"
    rf"|{_WIKI_LINK.pattern}|(?P<callout>^\[![\w-]+\][-+]?(?P<title>[^\n]*))"
    r"|(?<!\w)%%(?P<comment>[^%]{0,5000})%%(?!\w)|(?<=\w:):(?= )"
    r"|(?<![\w=])==(?P<lit>[^\s=](?:[^=]|=(?!=)){0,2000}+)(?<!\s)==(?![\w=])"
)
# A link's target, a tag, a link's definition, a role's name, a MyST target, or a fence's language.
_MARKUP = re.compile(
    r"\]\([^()\n]{0,2000}\)|\]\[[^\[\]\n]{0,200}\]|</?\w[^<>]{0,2000}>|<[^<>\n]{1,300}>`|https?://\S+"
    r"|^ *\[[^\[\]^\n]{1,200}\]:\s.*|^\(.{1,200}\)=$"
    r"|\{[\w:-]{1,40}\}|^ *(?:```|~~~|:::|!!!).*|!\[[^\[\]\n]{0,500}|\[\[[^\[\]|\n]{1,300}\|",
    re.MULTILINE,
)
# The parser drops whatever lies deeper, and a list takes two for each of its levels.
_MAX_NESTING = 120
_ROLE = re.compile(r"\{([\w:+-]{1,40})\}$")


def draft(data: bytes, path: Path) -> Draft:
    front, text = split_front_matter(web.without_pictures(printable(decode(data, path))))
    body = of_text(text, path)
    return replace(front, parts=front.parts + body.parts, source=body.source, omitted=body.omitted)


def of_text(text: str, path: Path) -> Draft:
    source = _MARKUP.sub(" ", text)
    # The bar in [[note|alias]] would end a table's cell.
    text = _WIKI_LINK.sub(lambda link: link[0].replace("|", _BAR), text)
    # Every break is kept, so that wraps are told from notes and fields as in plain text.
    parser = MarkdownIt("commonmark", {"breaks": True, "maxNesting": _MAX_NESTING}).enable(
        ["table", "strikethrough"]
    )
    parser.use(footnote_plugin).use(deflist_plugin).use(boxes.plugin)
    parser.core.ruler.before("inline", "prepare", _prepare)
    parser.core.ruler.push("roles", _read_roles)
    parser.core.ruler.push("stray_tags", tags.keep_strays)
    parser.core.ruler.push("marks_in_words", tags.keep_marks_in_words)
    markup = parser.render(text, {"path": path}).replace(_LINE_FEED, "\n").replace(_BAR, "|")
    return web.rendered(markup, path, source)


def _prepare(state: StateCore) -> None:
    for before, token in pairwise(state.tokens):
        if before.type == "tr_open":  # a row is cited by its first cell
            token.map = before.map
    state.tokens[:] = [ready for token in state.tokens for ready in _prepared(token)]


def _prepared(token: Token) -> Iterator[Token]:
    """Give each block its line, and cut long paragraphs: their parse time grows as a square."""
    line = token.map[0] + 1 if token.map else None
    if token.type == "inline":
        content = _INLINE.sub(_shown, token.content.replace(_BAR, "|"))
        cuts = [offset for offset, _ in pieces(content, 4 * MAX_BLOCK_CHARS)] or [0]
        for start, end in pairwise([*cuts, len(content)]):
            yield token.copy(content=content[start:end], children=[])
    elif line and token.type in ("fence", "code_block"):
        yield boxes.html(directives.code_html(token.content, line + (token.type == "fence")))
    elif line and token.type == "html_block":
        yield boxes.html(f'<span {web.LINE}="{line}"></span>{token.content}')
    else:
        if line and token.nesting == 1:
            token.attrSet(web.LINE, line)
        token.hidden = False  # a paragraph in a tight list needs its tag, to carry its line
        yield token


def _shown(found: re.Match[str]) -> str:
    """What is left of a note app's own mark. Code is passed over, and every line is counted."""
    if found["code"]:
        return found[0].replace("\n", _LINE_FEED)
    if found["callout"]:
        title = _INLINE.sub(_shown, found["title"].replace("[!", r"\[!"))
        return f"{title}<br>"  # with the break that follows, it ends the title's paragraph
    if found["target"]:
        note, _, section = found["target"].partition("#")
        return "" if found["embed"] else found["alias"] or note.rpartition("/")[2] or section
    if found["comment"]:
        return "<!-- {} -->".format(escape(found["comment"]).replace("\n", _LINE_FEED))
    return _INLINE.sub(_shown, found["lit"] or "")


def _read_roles(state: StateCore) -> None:
    """To CommonMark, MyST's {ref}`text <target>` is some text in braces, and then code."""
    for token in state.tokens:
        for before, span in pairwise(token.children or ()):
            if span.type != "code_inline" or before.type != "text":
                continue
            if role := _ROLE.search(before.content[-50:]):
                before.content = before.content.removesuffix(role[0])
                written = span.content.replace(_LINE_FEED, "\n")
                shown = directives.role_text(role[1], written)
                lost = written.count("\n") - shown.count("\n")
                span.content = shown
                if lost:  # a comment keeps the count, and puts no space before a full stop
                    span.type = "html_inline"
                    span.content = f"{escape(shown)}<!--{_LINE_FEED * lost}-->"
