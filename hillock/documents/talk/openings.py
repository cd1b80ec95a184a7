"""How a turn opens in a chat or a transcript, and whether a text is one. No model is used."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hillock.documents import shapes
from hillock.documents.document import UNKNOWN_SPEAKER
from hillock.english import dates, lexicon
from hillock.english.text import words

_DAY = r"\d{1,4}[./-]\d\d?[./-]\d{1,4}|\d\d? [A-Z][a-z]{2,8},? \d{4}|[A-Z][a-z]{2,8} \d\d?, \d{4}"
_TIME = r"\d\d?[:.]\d\d(?:[:.]\d\d(?:[.,]\d{1,3})?)?(?: ?[AaPp]\.? ?[Mm]\.?)?Z?"
_STAMP = re.compile(
    rf"(?P<bracket>[\[(])?(?:(?P<day>{_DAY})(?:(?:,? |T)(?:at )?(?P<both>{_TIME}))?"
    rf"|(?P<time>{_TIME}))(?(bracket)[\])])"
)
# An app's stamp in any locale has a day and a time, in either order and among a few words.
_EXPORTED = re.compile(
    r"(?:\[(?P<inside>[^\[\]]{10,45})\]|(?P<before>\d.{9,44}?) [-–]) (?P<opened>)"
    r"(?:~? ?(?P<name>[^:]{1,50}?) ?:(?: |$))?"
)
_FIGURES = re.compile(r"(?<![\d:.])(\d{1,4})([./-]) ?(\d\d?)\2 ?(\d{1,4})(?![\d:])")
_CUE = re.compile(r"\d[\d:.,]{3,14} ?--> ?\d[\d:.,]{3,14}")
_LOOSE_LABEL = re.compile(r"([^\W\d][^:\"“?]{0,59}?) ?:(?: |$)")
_GAP = re.compile(r" (?:[-–—|] )?")
_LABEL = re.compile(
    r"<[@+]?(?P<nick>[\w.|-]{1,30})> |~? ?(?P<name>[^:\[\]<>\"“?!]{1,50}?) ?:(?: |$)"
)
_STAMPED_NAME = re.compile(
    rf"(?P<name>[^\W\d][^:\[\]()<>]{{0,40}}?)(?:,| [-–—])? "
    rf"(?:{_STAMP.pattern})(?:: ?|$|(?<=[\])]) )"
)
_EMPHASIS = re.compile(r"^(?:[-*>] +)?|\*\*|__")
_TALK = re.compile(r"\b(?:I|i|[Mm][ey]|[Ww]e|[Oo]ur|[Yy]our?)\b|\?$")
_ASKING = frozenset({"q", "a", "question", "answer"})  # the two sides of a FAQ are nobody
_MAX_NAME_WORDS = 4
_MAX_TURN_CHARS = 1_200  # on average; with fewer turns, it is prose that quotes someone


class Opening(NamedTuple):
    name: str  # empty for a notice from the app itself
    end: int  # where the words that were said begin
    day: str = ""  # as written
    stamped: bool = False  # with a time in a form that a program writes


def opening(line: str) -> Opening | None:
    """What stands before the words, if a line could open a turn."""
    if exported := _exported(line):
        return exported
    if stamp := _STAMP.match(line):
        gap = _GAP.match(line, stamp.end())
        named = gap and _LABEL.match(line, gap.end())
        name = (named["nick"] or named["name"]) if named else ""
        stamped = _is_programs(stamp) or bool(named and named["nick"])
        if named and _is_name(name, stamped):
            return Opening(name, named.end(), stamp["day"] or "", stamped)
        return Opening("", gap.end(), stamp["day"], True) if gap and stamp["both"] else None
    found = _STAMPED_NAME.match(line)
    if found and (found["time"] or found["both"]) and _is_name(found["name"], False):
        stamped = _is_programs(found) and found.end() < len(line)
        return Opening(found["name"], found.end(), found["day"] or "", stamped)
    named = _LABEL.match(line)
    name = (named["nick"] or named["name"]) if named else ""
    return Opening(name, named.end()) if named and _is_name(name, False) else None


def _exported(line: str) -> Opening | None:
    found = _EXPORTED.match(line)
    stamp = (found["inside"] or found["before"]) if found else ""
    if not found or not (day := _FIGURES.search(stamp)):
        return None
    rest, times = re.subn(_TIME, " ", stamp.replace(day[0], " "))
    if (
        times != 1
        or len(re.findall(r"[^\W\d]{2,}", rest)) > 3
        or re.search(r"\d|[A-Z][a-z]{3}", rest)
    ):
        return None
    written = day[2].join(day.group(1, 3, 4))
    if found["name"] and _is_name(found["name"], True):
        return Opening(found["name"], found.end(), written, True)
    return Opening("", found.end("opened"), written, True)


def label(line: str) -> Opening | None:
    """The few words before a colon, which may be the name of a speaker however they look."""
    found = _LOOSE_LABEL.match(line)
    brief = found and len(found[1].split()) <= 2 * _MAX_NAME_WORDS
    return Opening(found[1], found.end()) if found and brief else None


def _is_programs(stamp: re.Match[str]) -> bool:
    """ "09:30" may open a line of an agenda. With a day, seconds or brackets, it is a log's."""
    time = stamp["time"] or ""
    return bool(stamp["both"] or (time and stamp["bracket"]) or time.count(":") > 1)


def _is_name(name: str, stamped: bool) -> bool:
    found = name.split()
    if not 0 < len(found) <= _MAX_NAME_WORDS + stamped or name.lower() in _ASKING:
        return False
    if stamped:  # a contact may be saved under anything, or be a bare number
        return not (shapes.may_be_sentence(name) and (len(found) > 3 or '"' in name))
    # "Mr." or "J." may open a name, but "Done. Next" is none.
    plain = name[0].isalpha() and not re.search(r"[^\W\d]{4}\. |[;=]|,.*,", name)
    return plain and (len(found) == 1 or shapes.is_capitalised(name)) and not dates.is_date(name)


def turns_in(lines: Sequence[str]) -> dict[int, Opening]:
    """The lines that open a turn. There are none unless the text is a conversation."""
    found = {at: one for at, line in enumerate(lines) if (one := opening(line))}
    found |= _cues(lines, found)
    talking = {one.name for at, one in found.items() if one.name and _talks(lines, at, one)}
    stamped = {at: one for at, one in found.items() if one.stamped}
    names = {one.name for one in stamped.values() if one.name}
    # A server's log has stamps too, over labels such as ERROR and no talk.
    if names & talking or (names and not any(map(str.isupper, names))):
        turns = stamped
    else:
        turns = _unstamped(lines, found, talking)
    return turns if sum(map(len, lines)) <= _MAX_TURN_CHARS * len(turns) else {}


def _cues(lines: Sequence[str], found: dict[int, Opening]) -> dict[int, Opening]:
    """Captions saved as a document. Teams puts the times, the name and the words on three lines."""
    cues = {}
    for at, line in enumerate(lines[:-1]):
        if _CUE.fullmatch(line):
            cues[at] = Opening(UNKNOWN_SPEAKER, len(line), stamped=True)
            name, *said = lines[at + 1 : at + 3]
            spoken = said and not (_CUE.fullmatch(said[0]) or said[0].isdecimal())
            if one := found.get(at + 1):
                cues[at + 1] = one._replace(stamped=True)
            elif (
                spoken
                and _is_name(name, True)
                and (name.endswith(")") or not shapes.has_stop(name))
            ):
                cues[at + 1] = Opening(name, len(name), stamped=True)
    return cues


def _talks(lines: Sequence[str], at: int, one: Opening) -> bool:
    """Whether a turn says "I" or "you", asks something, or answers."""
    said = lines[at][one.end :] or "".join(lines[at + 1 : at + 2])
    return bool(_TALK.search(said)) or (at > 0 and lines[at - 1].endswith("?"))


def _unstamped(
    lines: Sequence[str], found: dict[int, Opening], talking: set[str]
) -> dict[int, Opening]:
    """Without stamps, "Milo: hello" is a field, unless most such labels belong to talkers."""
    first = next((at for at, one in found.items() if one.name in talking), len(lines))
    counts = Counter(one.name for at, one in found.items() if one.name and at >= first)
    spoken = sum(counts[name] for name in talking)
    # The same few people speak again and again. A short exchange has little else in it.
    size = len(lines) - sum(one.end == len(lines[at]) for at, one in found.items())
    short = counts.total() >= size - first or counts.total() * 3 >= size * 2
    recur = spoken >= 1.5 * len(talking) or short
    if len(talking) < 2 or spoken * 3 < counts.total() * 2 or not recur:
        return {}
    # Whoever speaks under any other label is not known to be the speaker before.
    others = (at for at in range(first, len(lines)) if _TALK.search(lines[at]))
    strangers = {at: Opening(UNKNOWN_SPEAKER, 0) for at in others if may_be_name(lines[at])}
    return strangers | {
        at: one
        for at, one in found.items()
        if one.name in talking
        or (one.name and lines[at][one.end :] and not shapes.field(lines[at]))
        or (at > first and counts[one.name] > 2)
    }


def may_be_name(line: str) -> bool:
    """Whether a line's label could be someone's, as "I said" and "the plan is" could not."""
    found = label(line)
    return bool(found and lexicon.words("function").isdisjoint(words(found.name)))


def is_conversation(text: str) -> bool:
    """Whether plain text or Markdown is one, so that each of its lines must be kept apart."""
    lines = (" ".join(_EMPHASIS.sub("", line).split()) for line in text.split("\n"))
    return bool(turns_in([line for line in lines if line]))
