"""What a search found, and the text around a citation or a hit."""

from __future__ import annotations

from collections.abc import Sequence

from hillock.cli.display import excerpts
from hillock.cli.display.labels import address
from hillock.cli.screen import Screen
from hillock.results import Citation, Hit


def found(screen: Screen, hits: Sequence[Hit]) -> None:
    for number, hit in enumerate(hits, 1):
        if number > 1:
            screen.line()
        label = f"{number}. "
        screen.line((label, "bold"), *address(hit))
        screen.passage(excerpts.cut(hit.text, hit.matches, hit.replaced), indent=len(label))


def around(screen: Screen, sections: Sequence[Hit], cited: Citation | Hit) -> None:
    """Each section whole, with the words that were cited or searched for picked out."""
    for number, section in enumerate(sections):
        if number:
            screen.line()
        screen.line(*address(section))
        lines = excerpts.whole(section.text, _picked(section, cited), section.replaced)
        screen.passage(lines, indent=2)


def _picked(section: Hit, cited: Citation | Hit) -> Sequence[tuple[int, int]]:
    if isinstance(cited, Hit):
        return cited.matches if cited.text == section.text else ()
    start = section.text.find(cited.quote)
    return [(start, start + len(cited.quote))] if start >= 0 else ()
