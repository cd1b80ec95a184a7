"""reStructuredText, parsed by docutils and read by way of the HTML that it stands for."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import directives as registry
from docutils.parsers.rst import roles, states

from hillock.documents import directives, web
from hillock.documents.characters import MAX_BLOCK_CHARS, pieces, printable, verbatim
from hillock.documents.files import decode
from hillock.documents.parts import Draft
from hillock.errors import InputError
from hillock.settings import MAX_FILE_BYTES

_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "warning_stream": False,
    "line_length_limit": MAX_FILE_BYTES,
}
_LEFT_TO_DOCUTILS = ("table", "list-table", "csv-table", "replace", "unicode")
_TAGS = {
    **dict.fromkeys(("paragraph", "line", "attribution", "caption"), "p"),
    **dict.fromkeys(("definition_list", "field_list", "option_list"), "dl"),
    **dict.fromkeys(("term", "field_name", "option_group"), "dt"),
    **dict.fromkeys(("definition", "field_body", "description"), "dd"),
    **{"bullet_list": "ul", "enumerated_list": "ol", "list_item": "li", "strong": "b"},
    **{"table": "table", "row": "tr", "entry": "td", "block_quote": "div", "rubric": "h6"},
}
_UNSEEN = (
    *(nodes.substitution_definition, nodes.label, nodes.raw),
    *(nodes.footnote_reference, nodes.citation_reference),
)
# A directive's first line, an option, a role's name or a link's target.
_MARKUP = re.compile(r"^ *(?:\.\. |:[\w-]+:(?!`)).*|:[\w:]{1,40}:(?=`)|<[^<>\n]{1,300}>`", re.M)
_MAX_SUBSTITUTE_CHARS = 500  # each use copies it
_DISPATCHING = threading.Lock()


def draft(data: bytes, path: Path) -> Draft:
    text = printable(decode(data, path))
    return web.rendered(as_html(text, path), path, _MARKUP.sub(" ", text))


def as_html(text: str, path: Path, first_line: int = 1) -> str:
    text = verbatim(text)  # docutils would count rarer kinds of white space as line ends
    settings = frontend.get_default_settings(rst.Parser)
    vars(settings).update(_SETTINGS)
    tree = utils.new_document("", settings)
    try:
        with _own_directives():
            rst.Parser(inliner=_inliner()).parse(text, tree)
        return "".join(_Writer(tree, text, first_line).write(tree))
    except RecursionError as error:
        raise InputError(f"{path} is too deeply nested. Save it as plain text.") from error


def _inliner() -> Any:
    """Reads a long paragraph in pieces, since the time that one takes grows as a square."""
    inliner: Any = states.Inliner()
    parse = inliner.parse

    def in_pieces(text: str, *context: Any) -> tuple[list[Any], list[Any]]:
        cuts = [offset for offset, _ in pieces(text, MAX_BLOCK_CHARS)] or [0]
        spans = zip(cuts, [*cuts[1:], len(text)], strict=True)
        return [node for start, end in spans for node in parse(text[start:end], *context)[0]], []

    inliner.parse = in_pieces
    return inliner


@contextmanager
def _own_directives() -> Iterator[None]:
    """docutils has no hook for names that it does not know, so this does as Sphinx does."""
    lookup: Any = registry
    with _DISPATCHING:
        directive, role = lookup.directive, roles.role
        lookup.directive = lambda name, *rest: (
            directive(name, *rest) if name.lower() in _LEFT_TO_DOCUTILS else (_AnyDirective, [])
        )
        roles.role = lambda *_: (_any_role, [])
        try:
            yield
        finally:
            lookup.directive, roles.role = directive, role


def _any_role(name: str, raw: str, text: str, *_: Any) -> tuple[list[Any], list[Any]]:
    return [nodes.inline(raw, directives.role_text(name, utils.unescape(text)))], []


class _AnyDirective(rst.Directive):
    has_content = True

    def run(self) -> list[nodes.Node]:
        gap = self.content_offset + 1 - self.lineno  # the lines that docutils dropped as blank
        lines = [""] * gap + list(self.content) or [""]
        reading = directives.read(self.name, lines)
        if reading.body == "nothing":
            return []
        skipped = max(reading.start - gap, 0)
        body, offset = self.content[skipped:], self.content_offset + skipped
        box = nodes.container(classes=["tab"] * reading.is_tab)
        if reading.label:
            end = directives.label_end(reading.label, any(body))
            inline, _ = self.state.inline_text(reading.label + end, self.lineno)
            label = (nodes.rubric if reading.is_heading else nodes.paragraph)("", "", *inline)
            label.line = self.lineno
            box += label
        if reading.body == "code":
            box += (block := nodes.literal_block("", "\n".join(body)))
            block.line = offset + 1
        else:
            self.state.nested_parse(body, offset, box)
        return [box]


class _Writer:
    def __init__(self, tree: nodes.document, text: str, first_line: int) -> None:
        self._lines, self._shift = text.expandtabs().split("\n"), first_line - 1
        self._substitutes = {
            name.lower(): definition.astext()[:_MAX_SUBSTITUTE_CHARS]
            for name, definition in tree.substitution_defs.items()
        }

    def write(self, node: Any, depth: int = 0) -> Iterator[str]:
        if isinstance(node, nodes.Text):
            yield escape(node.astext())
        elif isinstance(node, nodes.substitution_reference):
            yield escape(self._substitutes.get(node["refname"].lower(), node.astext()))
        elif isinstance(node, nodes.literal_block | nodes.doctest_block):
            yield directives.code_html(node.astext(), self._line(node))
        elif isinstance(node, nodes.system_message):  # it quotes what could not be parsed
            for quoted in node.findall(nodes.literal_block):
                if not isinstance(node.parent, nodes.section) or node["level"] > 2:
                    quoted.line = node.get("line")
                    yield directives.code_html(quoted.astext(), self._line(quoted))
        elif isinstance(node, nodes.comment):
            yield f"<!-- {escape(' '.join(node.astext().split()))} -->"
        elif isinstance(node, nodes.option_group):
            yield f'<dt {web.LINE}="{self._line(node)}">{escape(node.astext())}</dt>'
        elif isinstance(node, nodes.field) and not node[1].children:
            return  # a setting such as :orphan:
        elif not isinstance(node, _UNSEEN):
            tag, attributes = self._element(node, depth)
            yield f"<{tag}{attributes}>" if tag else " : " * isinstance(node, nodes.classifier)
            for child in node.children:
                yield from self.write(child, depth + isinstance(node, nodes.section))
            yield f"</{tag}>" if tag else ""
            if isinstance(node, nodes.inline | nodes.reference):  # its target may span lines
                lost = node.rawsource.count("\n") - node.astext().count("\n")
                yield "<!--" + "\n" * lost + "-->"

    def _element(self, node: Any, depth: int) -> tuple[str, str]:
        tag, attributes = _TAGS.get(node.tagname, ""), ""
        if isinstance(node, nodes.title):
            tag = "caption" if isinstance(node.parent, nodes.table) else f"h{min(max(depth, 1), 6)}"
        elif isinstance(node, nodes.container):
            return "aside", ' class="tab"' * ("tab" in node["classes"])
        elif tag == "ol":
            return tag, f' start="{node.get("start", 1)}"'
        elif tag == "td":
            tag = "th" if isinstance(node.parent.parent, nodes.thead) else tag
            attributes = f' colspan="{node.get("morecols", 0) + 1}"'
            attributes += f' rowspan="{node.get("morerows", 0) + 1}"'
            node = next(node.findall(nodes.paragraph), node)
        if tag and isinstance(node, nodes.TextElement) and not isinstance(node, nodes.Inline):
            attributes += f' {web.LINE}="{self._line(node)}"'
        return tag, attributes

    def _line(self, node: Any) -> int:
        """docutils puts titles, terms and cells a line or two off, so their text is sought."""
        near = int(utils.get_source_line(node)[1] or 1)
        opening = (node.rawsource or node.astext())[:40].partition("\n")[0].strip()
        for line in (near, near - 1, near + 1, near - 2, near + 2):
            if 0 < line <= len(self._lines) and opening in self._lines[line - 1]:
                return line + self._shift
        return near + self._shift
