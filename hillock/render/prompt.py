"""Build the bounded prompt: the question, the statement that passed the gate, and nothing more."""

from __future__ import annotations

from collections.abc import Sequence

from hillock.english import lexicon
from hillock.evidence import Evidence
from hillock.results import Fact
from hillock.settings import Mode

# Ollama cuts an overlong prompt from the front without a word. A token is at least one byte, so
# these bounds, the examples and the longest reply always fit in CONTEXT_TOKENS.
CONTEXT_TOKENS = 4096
MAX_STATEMENT_BYTES = 600
_MAX_QUESTION_BYTES = 400
_MAX_RELATED_BYTES = 200
_OPENING_TOKENS = 24

Message = dict[str, str]


def choose_related(evidence: Evidence, primed: Sequence[Fact]) -> list[Fact]:
    """The one primed fact that may follow the answer: current, affirmed, short and not yet said."""
    said = {fact.id for fact in evidence.facts}
    return [
        fact
        for fact in primed
        if fact.id not in said
        and fact.stance == "affirmed"
        and not fact.retired
        and size(fact.text) <= _MAX_RELATED_BYTES
    ][:1]


def messages(evidence: Evidence, mode: Mode, related: Sequence[Fact]) -> list[Message]:
    """The chat to send. The examples come first, so that Ollama can reuse its work on them."""
    wording = lexicon.data_file("wording.toml")
    chat = [{"role": "system", "content": f"{wording['modes'][mode]['task']} {wording['rule']}"}]
    for example in wording["examples"]:
        aside = _aside(example["related"]) if related else ""
        chat.append(_request(example["question"], example["fact"] + aside))
        chat.append({"role": "assistant", "content": example[mode] + aside})
    question = evidence.question.encode(errors="replace")[:_MAX_QUESTION_BYTES]
    asides = "".join(_aside(fact.text) for fact in related)
    return [*chat, _request(question.decode(errors="ignore"), evidence.statement + asides)]


def reply_tokens(evidence: Evidence, related: Sequence[Fact]) -> int:
    """Enough tokens for any reply that could pass the check."""
    return _OPENING_TOKENS + size(evidence.statement) + sum(size(fact.text) for fact in related)


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _aside(text: str) -> str:
    return f" By the way: {text}"


def _request(question: str, fact: str) -> Message:
    lines = (f"Question: {question}", f"Fact: {fact}")
    return {"role": "user", "content": "\n".join(" ".join(line.split()) for line in lines)}
