"""Build the prompt: a few fixed examples, and then a brief."""

from __future__ import annotations

import json
import re

from hillock.english import lexicon
from hillock.english.sentence import past_tense, singular
from hillock.render import forms
from hillock.render.brief import Brief

# Ollama cuts an overlong prompt from the front without a word. A token is at least one byte, so
# the examples, a brief and the longest reply always fit.
CONTEXT_TOKENS = 4096
_GLUE_TOKENS = 16

_GLUE = ("the", "is", "are", "was", "were", "you", "your", "in", "on", "at")

Message = dict[str, str]

_TASK = (
    "Turn the question into one statement that holds the answer. "
    "Keep every word of the question and copy the answer exactly. Add no other words."
)
# Small models follow examples far better than rules.
_EXAMPLES = (
    (Brief("how much are my oars", "12"), "Your oars are 12."),
    (Brief("kiln shed padlock no", "k47"), "The kiln shed padlock no is k47."),
    (Brief("who rows us over", "osk"), "osk rows you over."),
    (Brief("what glaze do I put on for jugs", "slip"), "You put on slip for jugs."),
    (Brief("what time is choir", "7", "at", ("in Yelm",)), "Choir is at 7, in Yelm."),
    (Brief("does Wenna keep geese", "no"), "No, Wenna does not keep geese."),
    (Brief("what is Ona's trade", "cooper"), "Ona's trade is cooper."),
    (Brief("which yard is mending my skiff", "Tolk"), "Tolk is mending your skiff."),
    (Brief("where do I get rope", "Hobb's", "at"), "You get rope at Hobb's."),
    (Brief("where did we moor it", "bridge", "under"), "You moored it under the bridge."),
)


def messages(brief: Brief) -> list[Message]:
    """The chat to send. All but its end is always the same, so Ollama reuses its work on that."""
    chat = [{"role": "system", "content": _TASK}]
    for example, reply in _EXAMPLES:
        chat += [_request(example), {"role": "assistant", "content": json.dumps(reply)}]
    return [*chat, _request(brief)]


def schema(brief: Brief) -> dict[str, str]:
    """A JSON string of the brief's own words, so that the model cannot reach for any other."""
    asked = forms.turned(brief.question).replace("?", "").split()
    idle = () if brief.is_polar else lexicon.words("wh", "do")
    found = [word for word in asked if word.lower() not in idle]
    inflect = past_tense if "did" in brief.question.lower().split() else singular
    found += [inflect(word) for word in found if word.isalpha() and word.islower()]
    found += [*brief.statement.rstrip(".").split(), *brief.details, brief.lead, brief.link, *_GLUE]
    found += [brief.value, *["not"] * brief.is_polar]
    if re.search(r'["\\]', "".join(found)):  # a pattern cannot say how JSON writes these
        return {"type": "string"}
    first = [brief.value.title()] if brief.is_polar else [w[:1].upper() + w[1:] for w in found]
    opening, word = (
        "|".join(re.sub(r"[.^$*+?()\[\]{}|]", r"\\\g<0>", one) for one in sorted(set(some) - {""}))
        for some in ([*first, brief.value], found)
    )
    return {"type": "string", "pattern": f"^({opening})(,? ({word}))+\\.$"}


def sentence(reply: str) -> str:
    """What a reply says, without the quotes of JSON."""
    text = " ".join(reply.split())
    return re.sub(r'\\(["\\])', r"\1", text[1:-1]) if re.fullmatch('".*"', text) else text


def reply_tokens(brief: Brief) -> int:
    """Enough tokens for any reply that could pass the check."""
    return _GLUE_TOKENS + len(_request(brief)["content"].encode(errors="replace"))


def _request(brief: Brief) -> Message:
    answer = ", ".join([f"{brief.lead} {brief.value}".strip(), *brief.details])
    return {"role": "user", "content": f"Q: {brief.question}\nA: {answer}"}
