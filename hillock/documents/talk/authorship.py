"""Find whose "I" a text holds when it is no chat: a letter's, an article's, or an answer's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from hillock.documents import shapes
from hillock.documents.document import UNKNOWN_SPEAKER
from hillock.documents.parts import Draft, Part
from hillock.documents.talk.openings import opening
from hillock.english import dates, lexicon

_WORD = r"(?![a-z])[^\W\d_][\w'’-]{0,30}(?:(?<=\b\w)\.|(?<=\b\w\w)\.|(?<=Mrs)\.)?"
_NAME = rf"(?P<name>{_WORD}(?: (?:(?:and|&|de|van|von|der) ){{0,2}}{_WORD}){{0,4}})"
_BYLINE = re.compile(
    rf"(?:.{{0,40}}?(?:[,|·•—–] |(?<=\d) ))?(?i:(?:\w+ ){{0,2}}?by):? {_NAME}(?P<rest>.*)"
)
_WRITING = re.compile(
    r"(?:by|written|posted|words|story|text|published|\w+ (?:post|essay))\b", re.I
)
_AUTHOR = re.compile(r"(?i:authors?|writer): (.{1,80})")
_SENDER = re.compile(rf"(?i:from): {_NAME}(?:[,(]| [<(]|$).*")
_GREETING = re.compile(
    rf"(?i:(?:my )?dear(?:est)?|(?:hi|hello|hey)(?=.{{1,40}}[,:!])) "
    rf"(?!(?i:diary|journal|self|me)\b)(?:{_NAME}|[a-z]+(?=,$))(?:[,:!]|$)"
)
_CLOSING = (
    r"(?:[\w’']+,? ){0,4}?(?:yours|sincerely|faithfully|regards|wishes|love|best|cheers|thanks"
    r"|thank you|warmly|hugs|take care|soon|signed|respectfully|your \w+(?: \w+)?)"
    r"(?: (?:truly|ever|always|again|to all|and \w+))?"
)
_SIGNED = re.compile(
    rf"(?:^|(?<=[.!?] ))(?:(?i:{_CLOSING})(?:[,:] |[,.!:]?\n| from )|[—–] ?){_NAME}"
    r"(?: [xXo]+)?(?:[,(].{0,60}| \(.{0,60})?(?P<stop>[.!])?$",
    re.MULTILINE,
)
_LAST_WORD = re.compile(rf"(?:[^,]{{1,40}}, )?{_NAME}(?: [xXo]+)?")
_POSTSCRIPT = re.compile(r"(?i:p\.? ?){1,3}[sS]\b")
_ASKS = re.compile(r"\byour?\b.*\?|\?.*\byour?\b")
_LETTERED = re.compile(r"(?:Q|A|Question|Answer)[:.] ")
UNSURE = "?"  # before the name of someone who may not be the writer
_OPENING_PARTS = 8
_TRAILING_PARTS = 20
_ENDING_CHARS = 200  # of a paragraph, in which its signature may stand

Authored = tuple[range, str]  # some parts, and their writer


def with_writers(draft: Draft) -> Draft:
    """A later and narrower finding goes before an earlier one, and a reader's own before all."""
    parts, writers = draft.parts, dict[int, str]()
    for stretch, name in (*_bylines(draft), *_letters(parts), *_answers(parts)):
        writers |= dict.fromkeys(stretch, name)
    signed = [
        replace(part, writer=writers[at]) if at in writers and not part.writer else part
        for at, part in enumerate(parts)
    ]
    return replace(draft, parts=signed)


def _bylines(draft: Draft) -> Iterator[Authored]:
    """A byline stands at the top or under a heading, and holds as far as that heading does."""
    parts = draft.parts
    yield from [(range(len(parts)), UNSURE + draft.author)] * bool(draft.author)
    ends, open_ = dict[int, int](), list[int]()
    for at, part in enumerate(parts):
        while part.kind == "heading" and open_ and parts[open_[-1]].level >= part.level:
            ends[open_.pop()] = at
        open_ += [at] * (part.kind == "heading")
    heading = -1
    for at, part in enumerate(parts):
        opens = at < draft.properties + _OPENING_PARTS and part.shared < 2
        if (opens or at <= heading + 2) and part.kind in ("text", "field", "heading"):
            stretch = range(max(heading, 0), ends.get(heading, len(parts)))
            if opens and stretch.stop <= at + 1:  # that heading was only a subtitle
                stretch = range(len(parts))
            if name := _byline(part.text):
                yield stretch, name
            elif opens and (found := _AUTHOR.fullmatch(part.text)):
                # A note about a book has this field too, and there "I" is its reader.
                yield stretch, UNSURE + found[1]
            elif opens and (found := _SENDER.fullmatch(part.text)) and _is_memo(parts):
                yield stretch, found["name"]
        heading = at if part.kind == "heading" else heading


def _is_memo(parts: Sequence[Part]) -> bool:
    """ "From:" and "To:" alone may be a journey."""
    return any(re.match(r"(?i:subject|re): ", part.text) for part in parts[:_OPENING_PARTS])


def _byline(text: str) -> str:
    found = _BYLINE.fullmatch(text) if len(text) < _ENDING_CHARS else None
    if not found or not _WRITING.match(re.split(r"[,|·•—–\d] ", text[: found.start("name")])[-1]):
        return ""
    rest = found["rest"]
    plain = re.match(
        r"$|\.$| ?[,|·•—–(-]| (?:on|for|in) | \d", rest
    ) and not shapes.may_be_sentence(rest)
    return _person(found["name"]) if plain else ""


def _letters(parts: Sequence[Part]) -> Iterator[Authored]:
    """From a greeting to a signature. Without the one or the other, as far as a heading allows."""
    start, greeted, above = 0, False, -1  # and the level of the heading over the greeting
    for at, part in enumerate(parts):
        if at < start or part.kind not in ("text", "heading", "field"):
            continue
        greets, heads = bool(_GREETING.match(part.text)), part.kind == "heading"
        if greets or (heads and (dates.days_in(part.text) or (greeted and part.level <= above))):
            yield from [_unsigned(parts, start, at)] if greeted else []
            start, greeted = at, greets
        above = part.level if heads and not greeted else above
        below = [one.text for one in parts[at + 1 : at + 2] if one.kind in ("text", "heading")]
        if name := _signature(part.text, "".join(below), greeted):
            end = at + 1
            while end < min(len(parts), at + _TRAILING_PARTS) and _trails(parts[end]):
                end += 1
            if greeted or end == len(parts) or parts[end].kind == "heading":
                yield range(start, end), name
                start, greeted = end, False
    yield from [_unsigned(parts, start, len(parts))] if greeted else []


def _unsigned(parts: Sequence[Part], start: int, end: int) -> Authored:
    """A letter with no usual closing words may still end in a name."""
    found = _LAST_WORD.fullmatch(parts[end - 1].text) if end - 1 > start else None
    return range(start, end), (found and _person(found["name"])) or UNKNOWN_SPEAKER


def _signature(text: str, below: str, greeted: bool) -> str:
    """The name that a paragraph ends in, or that stands below the closing words that it ends in."""
    ending = text[-_ENDING_CHARS:]
    found = _SIGNED.search(f"{ending}\n{below[:_ENDING_CHARS]}")
    if not found or found.start() >= len(ending):
        return ""
    # With no greeting, "Thanks, Mum." is said to her, and "— Seneca" is under a motto.
    doubtful = found["stop"] or found[0].startswith(("—", "–"))
    return _person(found["name"]) if greeted or not doubtful else ""


def _trails(part: Part) -> bool:
    """Whether it is a postscript, or a line of the address beneath a signature."""
    brief = len(part.text) < 80 and not shapes.may_be_sentence(part.text)
    return part.kind == "text" and bool(brief or _POSTSCRIPT.match(part.text))


def _answers(parts: Sequence[Part]) -> Iterator[Authored]:
    """What answers a question put to "you", or stands between two turns of another person."""
    labels = {
        at: "" if part.kind == "heading" else _label(part.text)
        for at, part in enumerate(parts)
        if part.kind == "heading" or (part.kind == "text" and _label(part.text))
    }
    places = [*labels, len(parts)]
    for (before, at), (_, end) in zip(pairwise(places), pairwise(places[1:]), strict=False):
        asked, asker, name = parts[before].text, labels[before], labels[at]
        between = asker != name and asker == labels.get(end) and shapes.ends_sentence(asked)
        if asker and name and (between or _ASKS.search(asked[-500:])) and _is_said(parts[at].text):
            yield range(at, end), UNKNOWN_SPEAKER if _LETTERED.match(parts[at].text) else name


def _label(text: str) -> str:
    found = opening(text)
    return text[0] if _LETTERED.match(text) else found.name if found else ""


def _is_said(text: str) -> bool:
    return shapes.has_stop(text) or not shapes.field(text)


def _person(name: str) -> str:
    """The name, unless it is a day or a common word, as in "By Friday" and "Thanks, I"."""
    name = name.rstrip(".")
    common = name.lower() in lexicon.words("function", "first_person") or dates.is_date(name)
    return "" if common else name
