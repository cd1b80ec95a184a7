"""Tell the line breaks that an editor's margin made from those that the writer meant."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise

from hillock.documents import marks, shapes
from hillock.documents.parts import Part
from hillock.documents.talk.openings import is_conversation
from hillock.english import lexicon

# No note ends in one of these, whereas "turn the heating on" is whole.
_DANGLING = re.compile(
    r"(?:[,(&]|(?<!\S)(?:a|an|the|The|of|and|or|but|its|their|my|our|whose|than|Mrs?\.|Ms\.|Dr\.))$"
)
_OPEN_ENDED = re.compile(r"(?<!\S)(?:at|by|for|from|in|on|to|with|is|was|are|were|his|her)$")
_BROKEN_WORD = re.compile(r"[^\W_][-‐]$")
_NARROWEST_MARGIN = 28
_SHORTEST_WRAPPED_ITEM = 55
_USUAL_MARGINS = range(68, 101)


def mend(parts: Sequence[Part]) -> list[Part]:
    """Turn parts of several lines into paragraphs, items and fields of one line each."""
    wrapped = [part.kind != "code" and "\n" in part.text for part in parts]
    margin = find_margin([part.text.split("\n") for part in compress(parts, wrapped)])
    talk = any(wrapped) and is_conversation("\n".join(p.text for p in parts if p.kind != "code"))
    mended: list[Part] = []
    for part, is_wrapped in zip(parts, wrapped, strict=True):
        if is_wrapped and talk:  # any line may open a turn
            mended += (part.excerpt(at.start(), at[0]) for at in re.finditer(".+", part.text))
        else:
            mended += unwrap(part, margin, hangs=part.kind == "item") if is_wrapped else [part]
    return mended


def find_margin(runs: Sequence[Sequence[str]]) -> int | None:
    """The column at which a text was wrapped, judged by the lines that surely run on."""
    lengths = sorted(
        len(line)
        for run in runs
        if any(not line[:1].islower() for line in run) and any("." in line for line in run)
        for line, following in pairwise(run)
        if len(line) >= _NARROWEST_MARGIN and runs_on(line, following)
    )
    if lengths:
        return lengths[len(lengths) * 9 // 10]
    longest = max((len(line) for run in runs for line in run), default=0)
    return longest if longest in _USUAL_MARGINS else None


def unwrap(part: Part, margin: int | None, hangs: bool = False) -> Iterator[Part]:
    """Join the wrapped lines of one part. Notes typed one a line stay apart."""
    lines = part.text.split("\n")
    shape, start = part, 0
    paragraph: list[tuple[str, marks.Marks]] = []
    for at, joined in enumerate([*joins(lines, margin), False]):
        line = lines[at]
        if hangs and not joined and at + 1 < len(lines):  # an item needs no full stop
            cut_short = len(line) >= _SHORTEST_WRAPPED_ITEM and not shapes.ends_sentence(line)
            joined = cut_short and not shapes.field(lines[at + 1])
        gap = " " if joined and not is_broken(line, lines[at + 1]) else ""
        paragraph.append((line + gap, marks.excerpt(part.lines, start, len(line))))
        start += len(line) + 1
        if not joined:
            text, numbers = marks.joined(paragraph)
            yield replace(shape, text=text, lines=numbers)
            paragraph = []
            shared = max(part.shared, 2 * (part.kind == "item"))
            shape = Part("text", "", shared=shared, quoted=part.quoted)


def joins(lines: Sequence[str], margin: int | None) -> list[bool]:
    """For each break between two lines, whether the second continues the first."""
    capitals = any(not line[:1].islower() for line in lines)
    joined: list[bool] = []
    # Working backwards tells whether joining would lead to a full stop, as wrapped prose does.
    finishes = shapes.has_stop(lines[-1])
    for at in range(len(lines) - 2, -1, -1):
        line, following = lines[at], lines[at + 1]
        joined.append(_continues(line, following, margin, finishes, capitals))
        finishes = shapes.has_stop(line) or (joined[-1] and finishes)
    return joined[::-1]


def _continues(
    line: str, following: str, margin: int | None, finishes: bool, capitals: bool
) -> bool:
    if shapes.BOX.match(following):
        return False
    word = following.partition(" ")[0]
    full = margin is not None and len(line) + 1 + len(word) >= margin * 0.9
    dangles = _DANGLING.search(line[-8:]) is not None
    if shapes.field(following) and (shapes.field(line) or not (full and word.islower())):
        return dangles and not shapes.field(line)
    if dangles:
        return finishes or not line.endswith(",") or full or bool(shapes.field(line))
    if shapes.ends_sentence(line) or line.endswith(":"):
        return full and finishes
    if runs_on(line, following):
        if finishes:
            return full or capitals
        return capitals and (full or len(line) >= _USUAL_MARGINS.start - 10) and word.islower()
    opens_sentence = word.istitle() and len(word) > 1 and word.lower() in lexicon.words("function")
    return full and finishes and not opens_sentence and not shapes.field(line)


def is_broken(line: str, following: str) -> bool:
    """Whether a hyphen joins two lines' words, as it does not in "short- and long-term"."""
    return bool(_BROKEN_WORD.search(line[-2:])) and not following.startswith(("and ", "or "))


def runs_on(line: str, following: str) -> bool:
    """Whether the words on either side of a break show that it falls inside a sentence."""
    if shapes.ends_sentence(line):
        return False
    tail = line[-8:]
    return following.partition(" ")[0].islower() or any(
        pattern.search(tail) for pattern in (_DANGLING, _OPEN_ENDED, _BROKEN_WORD)
    )
