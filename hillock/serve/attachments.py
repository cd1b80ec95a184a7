"""Take off what a chat client attaches to a question. Only the memory is evidence."""

from __future__ import annotations

import re

from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Open WebUI's templates open alike for a question about a file and for its own background jobs.
# Either may quote the other's tags, so the first block tells them apart.
_TEMPLATE_OPENING = "### Task:"
_BLOCK = re.compile(r"^<(context|chat_history)>$", re.M)

# Inside a JSON string every quote is escaped, so this finds a field and never the user's text.
_IMAGE = re.compile(rb'("url"\s{0,8}:\s{0,8}")data:[\w/\\.+;=-]{0,100};base64,')
_LONGEST_IMAGE_OPENING = 150


def typed(text: str) -> str | None:
    """What the user typed, out of a message. None if the message is a client's own job."""
    if text.startswith(_TEMPLATE_OPENING):
        block = _BLOCK.search(text)
        if not block or block[1] != "context" or "\n</context>" not in text:
            return None
        text = text.rpartition("\n</context>")[2].strip()
    for tag in ("user_query", "attached_files"):  # the first repeats the question that follows it
        if text.startswith(f"<{tag}>"):
            text = text.split(f"</{tag}>", 1)[-1].strip()
    return text


class ImageFilter:
    """Empties the inline images of a JSON body that comes in pieces, in constant memory."""

    def __init__(self) -> None:
        self._held = b""  # an opening may lie across two pieces
        self._inside = False

    def feed(self, piece: bytes, *, last: bool) -> bytes:
        data, kept, at = self._held + piece, bytearray(), 0
        self._held = b""
        while True:
            if self._inside and (at := data.find(b'"', at)) < 0:
                return bytes(kept)
            image = _IMAGE.search(data, at)
            self._inside = image is not None
            if image is None:
                cut = len(data) if last else max(at, len(data) - _LONGEST_IMAGE_OPENING)
                self._held = data[cut:]
                return bytes(kept + data[at:cut])
            kept += data[at : image.end(1)]
            at = image.end()


class WithoutImages:
    """Keeps images from the limit on a body's size. A client sends them again on every turn."""

    def __init__(self, app: ASGIApp, *, path: str) -> None:
        self._app, self._path = app, path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] != self._path:
            return await self._app(scope, receive, send)
        images = ImageFilter()

        async def filtered() -> Message:
            message = await receive()
            if message["type"] == "http.request":
                last = not message.get("more_body")
                return {**message, "body": images.feed(message.get("body", b""), last=last)}
            return message

        headers = [header for header in scope["headers"] if header[0] != b"content-length"]
        return await self._app({**scope, "headers": headers}, filtered, send)
