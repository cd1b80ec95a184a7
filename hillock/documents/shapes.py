"""Tell a heading, list item, field or sentence by the look of a line. No model is used."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from hillock.english import lexicon

BULLET = re.compile(
    r"(?!\(\d+\) \d{3,4}[- ]\d{4})"  # a telephone number's area code
    r"(?:[-*+–—]|\(?\d{1,3}[.)]|\(?[a-z]\)|\([ivx]{1,4}\)) +|[•◦▪▫●○■‣⁃·\uf0b7] *"
)
# A task's box, which is open or ticked. Note apps put any other mark in the box that opens an item,
# as in "[>]", and in Org and Logseq a word does for an open one.
BOX = re.compile(
    r"(?:(?<![^\s|])(?:\[[xX✓✔]\]|(?P<open>\[[ /-]\]|(?:^|(?<=\d\. ))\[[^\d…]\]))(?!\S)"
    r"|(?P<empty>[☐⬜]|^TODO\b:?)|[☑☒✅]) ?"
)
FIGURE = re.compile(r"[-+(]?[$£€¥₹]? ?\d[\d\s.,:/()%$£€¥₹+-]{0,60}[kKmM]?|[^\s@]+@\S+\.\w+")
STOP = re.compile(r"[.!?。！？][\"'”’)\] ]{0,4}$")
SECTION_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)[.)]? +(?=[^\W\d_])")
_FIELD = re.compile(r"([^\W_][^:;!?,\"“]{0,48}?)(?<! ): +(\S.*)")
_ASIDE = re.compile(r"\([^()]*\)")
_INNER_STOP = re.compile(r"\w\w[.!?][\"'”’)]?(?: [A-Z]|\[)")
PROMPT = re.compile(r"\s*(?:\$ [A-Za-z./~#]|>>> |(?:PS )?[A-Z]:[^\s>]{0,80}> ?\S)")
# An option, an assignment, a call, a path, a pipe, or a line that only a program would have.
_CODE_MARK = re.compile(
    r"(?:^|\s)(?:--?[a-z]|[~.]{0,2}/\w|\$[{(A-Z]|[|>]\s|&&)|\w ?= ?\S|\w\(|\w_\w"
    r"|[{}\\]$|\);$|^[#%] [a-z]|^\[[\w.:-]+\]$|^</?\w"
)
_NEW_SENTENCE = re.compile(r"[^\s.]{2}[.!?][\"'”’)]? (?=[A-Z])")
_WORD = re.compile(r"[^\W\d_][\w'’-]*")

_HELPERS = "am is are was were has have had does did will would can cannot could must should"
_SUBJECTS = "i we you he she they"
_MINOR = "a an the of in on at to for from by with and or as per vs de la van von der"
_AUXILIARIES = frozenset(_HELPERS.split())
_CLAUSE_WORDS = _AUXILIARIES.union(_SUBJECTS.split())
_MINOR_WORDS = frozenset(_MINOR.split())
_KINDS_OF_DOCUMENT = "notes minutes guide manual handbook report summary list log policy plan rules"
_MAX_HEADING_CHARS = 100
_MAX_HEADING_WORDS = 16


def ends_sentence(line: str) -> bool:
    return STOP.search(line[-8:]) is not None


def has_stop(line: str) -> bool:
    """Whether a sentence or a lead-in ends anywhere in the line."""
    return ends_sentence(line) or line.endswith(":") or bool(_INNER_STOP.search(line))


def last_sentence(text: str) -> int:
    """Where the last sentence of a text starts."""
    return max((found.end() for found in _NEW_SENTENCE.finditer(text)), default=0)


def item_number(bullet: str) -> int | None:
    digits = bullet.strip("(). ")
    return int(digits) if digits.isdecimal() else None


def is_code(lines: Sequence[str]) -> bool:
    """Whether lines that no markup calls code are evidently code. It errs towards no."""
    filled = [line.strip()[:500] for line in lines if line.strip()]
    if not filled or PROMPT.match(filled[0]):
        return bool(filled)
    if BULLET.match(filled[0]) or any(
        ends_sentence(line) or line.startswith(("```", ":::", ".. ")) or line.endswith("::")
        for line in filled
    ):
        return False
    return sum(bool(_CODE_MARK.search(line)) for line in filled) * 2 > len(filled)


def is_capitalised(line: str) -> bool:
    """Whether each word but the minor ones starts with a capital, as in a title or a name."""
    words = [word for word in _WORD.findall(_ASIDE.sub("", line)) if word not in _MINOR_WORDS]
    return bool(words) and not any(word.islower() for word in words)


def may_be_sentence(line: str) -> bool:
    """Whether a line with no full stop seems to hold a verb. It errs towards yes."""
    line = _ASIDE.sub("", line).strip()
    words = _WORD.findall(line)
    if len(line.split()) < 2 or not words:
        return False
    if words[0].lower() in _SUBJECTS.split() or _AUXILIARIES.intersection(
        map(str.lower, words[1:])
    ):
        return True
    for before, word in pairwise(words):
        if not word.islower() or word in _MINOR_WORDS or before.lower() in _MINOR_WORDS:
            continue
        if word.endswith("ed") or word in lexicon.base_forms():
            return True
        if word.endswith("s") and not line.endswith(word) and not before.endswith(("'s", "’s")):
            return True
    return False


def is_only_a_name(line: str) -> bool:
    """Whether a line surely states nothing, even if its verb is one that cannot be recognised."""
    if may_be_sentence(line.capitalize() if line.isupper() else line):
        return False
    words = _WORD.findall(_ASIDE.sub("", line))
    if len(words) < 3 or words[1] in _MINOR_WORDS or words[-1] in _KINDS_OF_DOCUMENT.split():
        return True
    return ":" in line or is_capitalised(line)


def names_a_document(line: str) -> bool:
    return "".join(_WORD.findall(line)[-1:]).lower() in _KINDS_OF_DOCUMENT.split()


def may_be_heading(line: str) -> bool:
    """Whether a line is short and unpunctuated enough to be a heading."""
    return (
        len(line) <= _MAX_HEADING_CHARS
        and len(line.split()) <= _MAX_HEADING_WORDS
        and any(character.isalnum() for character in line)
        and not ends_sentence(line)
        and not line.endswith((",", ";", ":"))
        and line.split()[-1] not in _MINOR_WORDS
    )


def shouts(line: str) -> bool:
    """Whether a line is a heading in capitals."""
    return line.isupper() and may_be_heading(line) and bool(re.search(r"[A-Z]{3}", line))


def field(line: str) -> tuple[str, str] | None:
    """The label and value of a "Label: value" line. A sentence with a colon in it is not one."""
    box = BOX.match(line)
    found = _FIELD.fullmatch(line, box.end() if box else 0) if len(line) <= 500 else None
    if not found:
        return None
    label, value = found.groups()
    words = label.lower().split()
    if len(words) > 5 or not _WORD.search(label) or _CLAUSE_WORDS.intersection(words):
        return None
    if re.search(r"[^\W\d]{4}\. ", label) or (len(words) > 3 and may_be_sentence(label)):
        return None
    if ends_sentence(value):
        brief = len(value.split()) <= 4 and not may_be_sentence(value[:-1])
        if may_be_sentence(label) or not (brief or is_capitalised(value)):
            return None
    return label, value
