"""Reduce a predicate as worded to its content and the roles of its two sides.

"manages", "is managed by" and "'s manager" differ in which side acts. The side that acts or
holds the role is the agent, the side acted on or that has the role is the patient, and any other
side is known by its preposition.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from hillock.english import lexicon
from hillock.english.names import Kind, noun_kind
from hillock.english.text import stem, words

AGENT, PATIENT = "agent", "patient"
_NOT_PAST = {"children", "men", "women", "people", "wives", "feet", "teeth", "knives", "shelves"}
_SAME_PARTICIPLE = {"set", "put", "cut", "let", "read", "run", "born", "found", "shut", "hit"}
_MOODS = {"will": "will", "shall": "will", "can": "can", "could": "can", "may": "can"}


@dataclass(frozen=True, slots=True)
class Wording:
    head: tuple[str, ...]  # stems; ("be",) or ("have",) when there is no other content
    subject: str  # the role of what stands before it
    object: str  # the role of what follows it
    noun: bool = False
    mood: str = ""  # "will" or "can" for what is not so, but will or may be
    past: bool = False
    kind: Kind = ""  # of the object, where the wording says: "'s launch date"
    classifier: str = ""  # "plays the position of"
    verb: str = ""  # its first word of content, as spelt
    agentive: bool = False  # a noun made from a verb, as "manager" is

    @property
    def inverted(self) -> bool:
        """Whether its subject and object stand the other way round from `key`."""
        return (self.subject if self.noun else self.object) == AGENT

    @property
    def key(self) -> str:
        """Equal for wordings that differ only in tense, voice or direction."""
        roles = (self.object, self.subject) if self.inverted else (self.subject, self.object)
        return " ".join(
            filter(None, (self.mood, *self.head, "(noun)" if self.noun else "", *roles))
        )


def is_past(word: str) -> bool:
    """Whether a word has the form of a past tense or past participle."""
    if word in lexicon.base_forms() and word != "was":
        return word not in _NOT_PAST | {"am", "are"} and not word.endswith(
            ("ing", "s", "th", "age", "ly", "al")
        )
    return word in (*_SAME_PARTICIPLE, "was") or (
        len(word) > 3 and word.endswith("ed") and word[-3] != "e"
    )


def is_agent_noun(noun: str, verb_stem: str, verb: str = "") -> bool:
    """Whether a noun names the one who does a verb: "teachers" does, and "delivers" does not."""
    base = noun.removesuffix("s")
    if verb.startswith(base):
        return False
    return base.endswith(("er", "or")) and verb_stem in (
        stem(base[:-2] + "ing"),
        stem(base[:-2] + "ed"),
    )


@lru_cache(maxsize=20_000)
def parse(predicate: str) -> Wording:
    found = words(predicate.replace("'s ", "", 1) if predicate.startswith("'s ") else predicate)
    if predicate.startswith("'s "):
        return _attribute(found)
    classifier = ""
    if (
        len(found) > 3
        and found[-3::2] == ["the", "of"]
        and found[-2] in lexicon.words("classifier")
    ):
        classifier, found = found[-2], found[:-3]
    marker = found.pop() if len(found) > 1 and found[-1] in lexicon.words("preposition") else ""
    content = [w for w in found if w not in lexicon.words("function")]
    copular = any(word in lexicon.words("be") for word in found)
    first = found[0] if found else ""
    light = "be" if copular else "have" if lexicon.words("have") & set(found) else "do"
    head = tuple(map(stem, content)) or (light,)
    mood = next((_MOODS[word] for word in found if word in _MOODS), "")
    if first in lexicon.words("be", "have"):
        past = first in ("was", "were", "had")
    else:
        past = is_past(first) and first not in lexicon.words("do")
    if copular and content and marker and {"a", "an", "the"} & set(found):
        return Wording(head, AGENT, PATIENT, noun=True, mood=mood, past=past)
    bare_passive = marker == "by" or first == "born"
    passive = (copular or bare_passive) and bool(content) and is_past(content[0])
    role = AGENT if passive and marker == "by" else marker or ("as" if passive else PATIENT)
    subject = PATIENT if passive else AGENT
    return Wording(
        head,
        subject,
        role,
        False,
        mood,
        past,
        noun_kind(classifier),
        classifier,
        "".join(content[:1]),
    )


def _attribute(found: list[str]) -> Wording:
    content = [word for word in found if word not in lexicon.words("function")] or found
    edge = content[0] if "of" in found else content[-1] if content else ""
    kind = noun_kind(edge)
    if len(content) == 2 and (kind == "date" or edge in ("place", "location", "city", "country")):
        # "date of birth" and "launch year" say what "was born in" and "was launched in" do.
        event = content[1 - content.index(edge)]
        return Wording((stem(event),), PATIENT, "in", kind=kind)
    agentive = edge.endswith(("er", "or")) and is_agent_noun(edge, stem(edge))
    return Wording(tuple(map(stem, content)), PATIENT, AGENT, noun=True, agentive=agentive)
