"""Keep as text the tags that a Markdown note only mentions, such as "set the page <title>"."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from html import escape

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from hillock.documents.elements import BLOCK_TAGS, UNREAD_TAGS

_TAG = re.compile(r"<(?P<closes>/?)(?P<name>[A-Za-z][\w-]*+)(?P<rest>[^<>]*+)>")
_NEVER_CLOSED = frozenset({"br", "wbr", "img", "hr", "input"})
# An HTML parser takes all that follows one of these for its content, or for no part of the page.
_SWALLOWING = UNREAD_TAGS | {"textarea", "xmp", "plaintext", "noembed", "noframes", "frameset"}
_PAGE = frozenset({"html", "body"})


def keep_strays(state: StateCore) -> None:
    blocks = [token for token in state.tokens if token.type == "html_block"]
    unclosed = _unclosed(blocks) & _SWALLOWING

    def in_block(tag: re.Match[str]) -> str:
        name = tag["name"].lower()
        return "" if name in _PAGE else escape(tag[0]) if name in unclosed else tag[0]

    for token in blocks:
        token.content = _TAG.sub(in_block, token.content)
        if (at := token.content.find("<!--", token.content.rfind("-->") + 1)) >= 0:
            token.content = token.content[:at] + escape(token.content[at:])
    for token in state.tokens:
        _in_paragraph([child for child in token.children or () if child.type == "html_inline"])


def _in_paragraph(tokens: list[Token]) -> None:
    unclosed = _unclosed(tokens) - _NEVER_CLOSED
    for token in tokens:
        if tag := _TAG.fullmatch(token.content):
            name = tag["name"].lower()
            # With attributes, or as a block, it is markup that was left open and does no harm.
            meant = name not in _SWALLOWING and (tag["rest"].strip() or name in BLOCK_TAGS)
            if name in _PAGE or (name in unclosed and not meant):
                token.type = "text"


def _unclosed(tokens: Iterable[Token]) -> set[str]:
    depth: Counter[str] = Counter()
    for tag in (tag for token in tokens for tag in _TAG.finditer(token.content)):
        name = tag["name"].lower()
        if tag["closes"]:
            depth[name] = max(depth[name] - 1, 0)
        elif name in _SWALLOWING - {"svg"} or not tag["rest"].endswith("/"):
            depth[name] += 1
    return set(+depth)
