"""The other ways to say a sentence that are certain to mean the same.

Sentences are handled as "spaced" text: their tokens, joined by single spaces. Only a plain clause
is ever rearranged. In a longer one, moving a part can change what a negation or condition covers.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from hillock.english import lexicon
from hillock.english.text import stem
from hillock.results import Fact

# Every character but a space is in some token, so a sign, a unit or an escape code always counts.
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)+|(?<=\w)'s\b|\w+|\S")
_SAME = (
    (r"\b(?:can't|cannot)\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"n't\b", " not"),
    (r"'re\b", " are"),
    (r", and\b", " and"),
)
_QUOTES = str.maketrans("’‘“”", "''\"\"")


def spaced(text: str) -> str:
    """A text's tokens without its last full stop. Capitals count, but for a word's first."""
    text = unicodedata.normalize("NFC", text).translate(_QUOTES)
    for pattern, expanded in _SAME:
        text = re.sub(pattern, expanded, text)
    tokens = (token.lower() if token.istitle() else token for token in _TOKEN.findall(text))
    return " ".join(tokens).rstrip(" .!")


def gist(sentence: str) -> str:
    """A spaced sentence without "the". "A" stays: "a director" does not say "the director"."""
    return " ".join(token for token in sentence.split() if token != "the")


def rewordings(sentence: str, facts: Sequence[Fact], offered: Iterable[str]) -> set[str]:
    """The gists of a spaced sentence and of its rewordings.

    `facts` say where the sentence's subject and object end. `offered` are the words of the text
    under test, from which another form of the verb may be taken.
    """
    forms = {sentence}
    tokens = sentence.split()
    plain = all(token.isalnum() or token == "'s" for token in tokens)
    if plain and _listed("clause_words").isdisjoint(tokens):
        for fact in facts:
            subject, object_ = gist(spaced(fact.subject)), gist(spaced(fact.object))
            forms.update(_other_voice(gist(sentence), subject, object_, set(offered)))
            forms.update(_equations(sentence, {subject, object_}))
        for form in tuple(forms):
            if dated := re.fullmatch(r"(.+) ((?:in|on) (?:\w+ ){0,2}\d{4})", form):
                forms.add(f"{dated[2]} , {dated[1]}")
    return {gist(form) for form in forms}


def _other_voice(sentence: str, subject: str, object_: str, offered: set[str]) -> Iterator[str]:
    """Active for passive and passive for active, in the same tense."""
    prepositions = "|".join(_listed("prepositions") - {"of"})
    clause = re.fullmatch(
        rf"{re.escape(subject)} (?:(?P<be>is|are|was|were) )?(?P<verb>\w+) (?P<by>by )?"
        rf"{re.escape(object_)}(?P<rest> (?:{prepositions}) .+)?",
        sentence,
    )
    if not clause or stem(clause["verb"]) in ("be", "have"):
        return
    be, verb, rest = clause["be"], clause["verb"], clause["rest"] or ""
    forms = [word for word in offered if stem(word) == stem(verb)]
    if clause["by"] and be:
        for form in forms:
            if _is_past(form) == (be in ("was", "were")):
                yield f"{object_} {form} {subject}{rest}"
    elif not clause["by"] and not be:
        for form in filter(_is_past, forms):
            for auxiliary in ("was", "were") if _is_past(verb) else ("is", "are"):
                yield f"{object_} {auxiliary} {form} by {subject}{rest}"


def _equations(sentence: str, names: set[str]) -> Iterator[str]:
    """ "N is the R of M" either way round, and with "M's R" for "the R of M"."""
    sides = re.fullmatch(r"(.+?) (is|was) (.+)", sentence)
    if not sides:
        return
    left, be, right = sides.groups()
    for name, description in ((left, right), (right, left)):
        if gist(name) in names and not re.match(r"an? ", name):
            for form in _descriptions(description):
                yield f"{name} {be} {form}"
                yield f"{form} {be} {name}"


def _descriptions(phrase: str) -> list[str]:
    """The ways to word a phrase that picks out one thing, or none if it does not."""
    if owned := re.fullmatch(r"the (?P<role>.+) of (?P<owner>.+)", phrase) or re.fullmatch(
        r"(?P<owner>.+) 's (?P<role>.+)", phrase
    ):
        role, owner = owned["role"], owned["owner"]
        if (_listed("prepositions") | {"'s", "is", "was"}).isdisjoint(f"{role} {owner}".split()):
            return [f"the {role} of {owner}", f"{owner} 's {role}"]
    return [phrase] if re.fullmatch(r"your \w+(?: \w+)?", phrase) else []


def _is_past(verb: str) -> bool:
    irregular = verb in lexicon.base_forms() and not verb.endswith(("s", "ing"))
    return irregular or (verb.endswith("ed") and stem(verb) != verb)


def _listed(name: str) -> frozenset[str]:
    return frozenset(lexicon.data_file("wording.toml")[name].split())
