"""Yes/no questions. "Does Ada own a boat?" is yes if the answer to "Who does own a boat?" is Ada.

It is no only if a sentence denies it, so that "Who does not own a boat?" finds her. Either way the
reader, the vetoes and the confidence are those of any other question.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from hillock.answer.candidates import title
from hillock.answer.likeness import matches
from hillock.answer.passage import parties
from hillock.answer.passage.finding import Finding
from hillock.answer.passage.parsed import Parsed, content_words
from hillock.english import lexicon
from hillock.english.text import stem, terms

if TYPE_CHECKING:
    from spacy.tokens import Token

_SAME_WORD = 0.8
_ANYONE = frozenset({"i", "we", "you", "there", "anyone", "anybody", "someone"})


@dataclass(frozen=True, slots=True)
class Polar:
    """A yes/no question, cut in three."""

    auxiliary: str
    subject: str
    rest: str

    def open_question(self, denied: bool) -> str:
        who = "Who" if self.subject.istitle() and self.subject.lower() != "there" else "What"
        return f"{who} {self.auxiliary}{' not' * denied} {self.rest}?"


def split(parsed: Parsed) -> Polar | None:
    """None if the question does not open with an auxiliary and a subject."""
    tokens = [t for t in parsed.doc[:-1] if t.lower_ not in ("not", "n't", "n’t")]
    if len(tokens) < 3:
        return None
    auxiliary = {"ca": "can", "wo": "will"}.get(tokens[0].lower_, tokens[0].lower_)
    if auxiliary not in lexicon.words("be", "have", "do", "modal"):
        return None
    subject = next((t for t in tokens if t.dep_ in ("nsubj", "nsubjpass", "expl")), tokens[1])
    # The parser often reads the predicate of an inverted question as part of its subject.
    ends = [t.i for t in tokens[2:] if t.i > subject.i and t.pos_ in ("VERB", "AUX")]
    if tokens[1].is_title:  # a name ends at its last capital, however it was parsed
        after = next((t for t in tokens[2:] if t.is_lower), None)
        ends += (
            [after.i] if after is not None and after.pos_ not in ("PART", "CCONJ", "ADP") else []
        )
    end = min([subject.right_edge.i + 1, *ends])
    if end > tokens[-1].i:
        end = min(subject.i + 1, tokens[-1].i)
    return Polar(
        auxiliary,
        "".join(t.text_with_ws for t in tokens[1:] if t.i < end).strip(),
        "".join(t.text_with_ws for t in tokens if t.i >= end).strip(),
    )


def is_denied(polar: Polar, whole: Finding) -> bool:
    """Whether the sentence negates the clause that has the question's words."""
    asked = set(terms(polar.rest))
    clauses = {_clause(token) for token in whole.doc if parties.key(token) in asked}
    negators = (
        t
        for t in whole.doc
        if t.dep_ == "neg" or t.lower_ in lexicon.words("negation", "joined_negation")
    )
    return any(_clause(token) in clauses for token in negators)


def mismatch(polar: Polar, finding: Finding) -> str | None:
    """Why the span's clause does not say the whole of what was asked."""
    rest, subject = content_words(polar.rest), content_words(polar.subject)
    found = matches([*rest, *subject], finding.headed)
    if min(found.values(), default=0.0) < _SAME_WORD:
        return "states only part of it"
    in_heading = set(map(stem, subject)) <= set(terms(title(finding.found.section)))
    if polar.subject.lower() in _ANYONE:
        named = True
    else:
        named = max(matches(subject, finding.span.text).values(), default=0.0) >= _SAME_WORD
        named = named and not finding.span.text.casefold().count("'s ") > polar.subject.count("'s ")
        implied = in_heading and set(terms(finding.sentence)).isdisjoint(map(stem, subject))
        named = named or (
            implied and finding.span.text[1:].islower() and polar.auxiliary in lexicon.words("do")
        )
    if not named:
        return "someone else's"
    places = [
        {_clause(token) for token in finding.doc if parties.key(token) == stem(word)}
        for word in rest
    ]
    stated = [clauses for clauses in places if clauses]
    return None if stated and set.intersection(*stated) else "states it in separate clauses"


def _clause(token: Token) -> int:
    """The position of the verb that heads a token's clause."""
    for head in (token, *token.ancestors):
        if head.pos_ in ("VERB", "AUX") and head.dep_ not in (
            "aux",
            "auxpass",
            "xcomp",
            "pcomp",
            "amod",
            "acomp",
        ):
            return head.i
    return token.sent.root.i
