"""OpenAI's chat protocol over `Memory.ask`. A chat never writes, and keeps no state."""

from __future__ import annotations

import json
import re
import time
import uuid
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel

from hillock.conversation import Conversation
from hillock.errors import InputError
from hillock.memory import Memory
from hillock.results import Answer, Citation
from hillock.serve.attachments import typed
from hillock.serve.replies import AskReply
from hillock.settings import MAX_QUESTION_CHARS

MODEL = "hillock"

_EARLIER_MESSAGES = 12  # older mentions would have faded from the conversation anyway
# For Open WebUI's requests for titles, tags, follow-ups and search queries.
_JOB_REPLY = json.dumps({"title": "Hillock", "tags": [], "follow_ups": [], "queries": []})
# What could start a link, an image, a tag, emphasis or a heading where the reply is Markdown.
_MARKUP = re.compile(r"[\[<`*~]|\\(?![^\W_])|(?<![^\W_])_|^[#>]")


class ContentPart(BaseModel):
    text: str = ""  # an image or a sound has none


class Message(BaseModel):
    role: str
    content: str | list[ContentPart] | None = None

    @property
    def text(self) -> str | None:
        """Its words without what was attached, or None if it is a client's job."""
        # Open WebUI puts its template before each part that has text.
        parts = [p.text for p in self.content] if isinstance(self.content, list) else [self.content]
        texts = [typed(part.strip()) for part in parts if part]
        return None if None in texts else " ".join(filter(None, texts))


class ChatRequest(BaseModel):
    messages: list[Message]
    stream: bool | None = None


def reply(memory: Memory, messages: Sequence[Message], *, llm: bool) -> tuple[str, Answer | None]:
    """The content for the last message, and the answer behind it unless it was a client's job."""
    spoken = [message for message in messages if message.role in ("user", "assistant")]
    if not spoken or spoken[-1].role != "user":
        raise InputError("The messages hold no question. End them with one whose role is 'user'.")
    *earlier, question = spoken
    if (asked := question.text) is None:
        return _JOB_REPLY, None

    conversation = Conversation()
    for message in earlier[-_EARLIER_MESSAGES:]:
        said = message.text or ""
        if message.role == "assistant":  # the names in its notes and sources were never the topic
            said = said.partition("\n\n")[0]
        if said:
            memory.note(said[:MAX_QUESTION_CHARS], conversation)
    answer = memory.ask(asked, conversation=conversation, llm=llm, associate=False)
    return _content(answer), answer


def completion(content: str, answer: Answer | None) -> dict[str, Any]:
    choice = {"index": 0, "message": {"role": "assistant", "content": content}}
    return {
        **_heading("chat.completion"),
        "choices": [{**choice, "finish_reason": "stop"}],
        "usage": None,
        "hillock": _verdict(answer),
    }


def events(content: str, answer: Answer | None) -> Iterator[str]:
    """The reply as a stream. It comes in one piece, because it was checked as a whole."""
    heading = _heading("chat.completion.chunk")
    said = {"index": 0, "delta": {"role": "assistant", "content": content}, "finish_reason": None}
    ended = {"index": 0, "delta": {}, "finish_reason": "stop"}
    for chunk in ({"choices": [said]}, {"choices": [ended], "hillock": _verdict(answer)}):
        yield f"data: {json.dumps(heading | chunk)}\n\n"
    yield "data: [DONE]\n\n"


def _heading(kind: str) -> dict[str, Any]:
    name = f"chatcmpl-{uuid.uuid4().hex}"
    return {"id": name, "object": kind, "created": int(time.time()), "model": MODEL}


def _verdict(answer: Answer | None) -> dict[str, Any] | None:
    return AskReply.model_validate(answer).model_dump(mode="json") if answer else None


def _content(answer: Answer) -> str:
    if answer.refused:
        return answer.text
    quotes = [f"“{_literal(c.quote)}” ({_literal(_origin(c))})" for c in answer.evidence]
    text = _literal(answer.text)
    if answer.route == "section" or "\n" in answer.text:
        text = _fenced(answer.text)
        if (first := answer.evidence[0]).quote == answer.text:
            quotes[0] = _literal(", ".join(filter(None, (_origin(first), first.heading))))
    sources = "\n".join(f"- {quote}" for quote in quotes)
    return "\n\n".join([text, *map(_literal, answer.notes), f"Sources:\n{sources}"])


def _origin(cited: Citation) -> str:
    name = f"{cited.source}:{cited.line}" if cited.line and not cited.told else cited.source
    details = (cited.page and f"page {cited.page}", cited.told and f"told {cited.told}")
    return ", ".join([name, *(detail for detail in details if detail), *cited.remarks])


def _fenced(text: str) -> str:
    """Lines that Markdown shows as written, in a fence that nothing in them can close."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{text}\n{fence}"


def _literal(text: str) -> str:
    """One line that Markdown shows as written. An image in a quote would be fetched otherwise."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
