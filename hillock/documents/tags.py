"""Keep as text what only looks like markup in a note: "set the page <title>", or Sun*fl0wer*22."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from html import escape

from lxml.html import defs
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from hillock.documents.elements import BLOCK_TAGS, UNREAD_TAGS

_TAG = re.compile(r"<(?P<closes>/?)(?P<name>[A-Za-z][\w-]*+)(?P<rest>[^<>]*+)>")
_NEVER_CLOSED = frozenset({"br", "wbr", "img", "hr", "input"})
# An HTML parser takes all that follows one of these for its content, or for no part of the page.
_SWALLOWING = {*UNREAD_TAGS, "textarea", "xmp", "plaintext", "noembed", "noframes", "frameset"}
_PAGE = frozenset({"html", "body"})
_HTML = defs.tags | BLOCK_TAGS
_EMPHASES = ("em", "strong", "s")
_LETTER = r"[^\W_\u2e80-\uffff]"  # in Chinese and Japanese, no space stands beside any emphasis
_IN_WORD = re.compile(rf"{_LETTER}\0|\0{_LETTER}|{_LETTER}\S*\0\S*{_LETTER}")


def keep_strays(state: StateCore) -> None:
    blocks = [token for token in state.tokens if token.type == "html_block"]
    unclosed = _unclosed(blocks)

    def in_block(tag: re.Match[str]) -> str:
        if tag["name"].lower() in _PAGE:
            return ""
        return escape(tag[0]) if _is_stray(tag, unclosed) else tag[0]

    for token in blocks:
        token.content = _TAG.sub(in_block, token.content)
        if (at := token.content.find("<!--", token.content.rfind("-->") + 1)) >= 0:
            token.content = token.content[:at] + escape(token.content[at:])
    for token in state.tokens:
        _in_paragraph([child for child in token.children or () if child.type == "html_inline"])


def _in_paragraph(tokens: list[Token]) -> None:
    unclosed = _unclosed(tokens)
    for token in tokens:
        tag = _TAG.fullmatch(token.content)
        if tag and (tag["name"].lower() in _PAGE or _is_stray(tag, unclosed)):
            token.type = "text"


def _is_stray(tag: re.Match[str], unclosed: set[str]) -> bool:
    """HTML's own tag may be left open if it has attributes or is a block, but not <time off>."""
    name, rest = tag["name"].lower(), tag["rest"].strip()
    if name not in unclosed or name in _SWALLOWING or name not in _HTML:
        return name in unclosed
    return "=" not in rest if rest else name not in BLOCK_TAGS | _NEVER_CLOSED


def keep_marks_in_words(state: StateCore) -> None:
    """Stars, tildes and backticks inside a word are as likely to be part of a password."""
    for token in state.tokens:
        children, opened = token.children or [], []
        for at, child in enumerate(children):
            if child.tag in _EMPHASES and child.nesting == 1:
                opened.append(at)
            elif child.tag in _EMPHASES and opened:
                start = opened.pop()
                if _IN_WORD.search(_around(children, start, at)):
                    for mark in (children[start], child):
                        mark.type, mark.content = "text", mark.markup
            elif child.type == "code_inline" and re.search(
                r"\w\0\w", _around(children, at, at), re.A
            ):
                child.content = child.markup + child.content + child.markup


def _around(tokens: list[Token], first: int, last: int) -> str:
    """The text on either side of some tokens, past any other marks, with a null in their place."""
    sides = []
    for near in (tokens[max(first - 4, 0) : first][::-1], tokens[last + 1 : last + 5]):
        found = next((t for t in near if t.tag not in _EMPHASES and (t.content or t.tag)), None)
        sides.append(found.content if found and found.type == "text" else "")
    return f"{sides[0][-20:]}\0{sides[1][:20]}"


def _unclosed(tokens: Iterable[Token]) -> set[str]:
    depth: Counter[str] = Counter()
    for tag in (tag for token in tokens for tag in _TAG.finditer(token.content)):
        name = tag["name"].lower()
        if tag["closes"]:
            depth[name] = max(depth[name] - 1, 0)
        elif name in _SWALLOWING - {"svg"} or not tag["rest"].endswith("/"):
            depth[name] += 1
    return set(+depth)
