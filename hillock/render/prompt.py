"""Build the prompt: a few fixed examples, and then a brief."""

from __future__ import annotations

from hillock.render.brief import Brief

# Ollama cuts an overlong prompt from the front without a word. A token is at least one byte, so
# the examples, a brief and the longest reply always fit.
CONTEXT_TOKENS = 4096
_GLUE_TOKENS = 16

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
        chat += [_request(example), {"role": "assistant", "content": reply}]
    return [*chat, _request(brief)]


def reply_tokens(brief: Brief) -> int:
    """Enough tokens for any reply that could pass the check."""
    return _GLUE_TOKENS + len(_request(brief)["content"].encode(errors="replace"))


def _request(brief: Brief) -> Message:
    answer = ", ".join([f"{brief.lead} {brief.value}".strip(), *brief.details])
    return {"role": "user", "content": f"Q: {brief.question}\nA: {answer}"}
