"""The HTTP routes and their server. No route reads a file, and none settles a replacement."""

import datetime
import logging
import socket
from typing import Annotated, Any

import uvicorn
from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response, StreamingResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from hillock.conversation import Conversation
from hillock.errors import HillockError, InputError
from hillock.memory import Memory
from hillock.serve import chat
from hillock.serve.access import Doorkeeper, error
from hillock.serve.attachments import WithoutImages
from hillock.serve.replies import (
    DEFAULT_FACTS,
    DEFAULT_HITS,
    MAX_FACTS,
    MAX_HITS,
    Agenda,
    AskReply,
    FactList,
    ForgetReply,
    HitList,
    NoteList,
    Task,
    TaskList,
    TellReply,
)

MAX_BODY_BYTES = 1_000_000

_log = logging.getLogger("uvicorn.error")  # uvicorn's general log, in spite of its name


class Question(BaseModel, extra="forbid"):
    question: str
    source: str | None = None  # picks among the stored sources


class Search(BaseModel, extra="forbid"):
    query: str
    source: str | None = None
    limit: int = Field(DEFAULT_HITS, ge=1, le=MAX_HITS)
    exact: bool = False


class Telling(BaseModel, extra="forbid"):
    statement: str
    agent: str | None = None  # who says so, if not the user
    date: datetime.date | None = None  # if not today


class Closing(BaseModel, extra="forbid"):
    id: int
    agent: str | None = None  # who closes it, if not the user


class Erasing(BaseModel, extra="forbid"):  # a mistyped `dry_run` must not erase
    agent: str | None = None  # who asks, if not the user
    dry_run: bool = False


def create_app(memory: Memory, token: str, *, llm: bool = True) -> FastAPI:
    """The application, which serves only those who send the token."""
    if not token or not all("!" <= letter <= "~" for letter in token):
        raise InputError("The token cannot go in a header. Use printable ASCII without spaces.")
    # The interactive docs load scripts from the internet, and telemetry would export requests.
    app = FastAPI(openapi_url=None, telemetry={"auto_configure": False})
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    app.add_middleware(WithoutImages, path="/v1/chat/completions")
    app.add_middleware(Doorkeeper, token=token)
    for kind in (HillockError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)

    @app.get("/v1/models")
    def models() -> dict[str, Any]:
        model = {"id": chat.MODEL, "object": "model", "created": 0, "owned_by": "user"}
        return {"object": "list", "data": [model]}

    @app.post("/v1/chat/completions")
    def complete(request: chat.ChatRequest) -> Response:
        content, answer = chat.reply(memory, request.messages, llm=llm)
        if answer and answer.notice:
            _log.warning(answer.notice)
        if request.stream:
            return StreamingResponse(chat.events(content, answer), media_type="text/event-stream")
        return JSONResponse(chat.completion(content, answer))

    @app.post("/ask")
    def ask(asked: Question) -> AskReply:
        answer = memory.ask(
            asked.question,
            conversation=Conversation(),
            llm=llm,
            associate=False,
            source=asked.source,
        )
        return AskReply.model_validate(answer)

    @app.post("/search")
    def search(wanted: Search) -> HitList:
        hits = memory.search(
            wanted.query, source=wanted.source, limit=wanted.limit, exact=wanted.exact
        )
        return HitList.of(wanted.query, hits)

    @app.post("/tell")
    def tell(told: Telling) -> TellReply:
        learned = memory.tell(
            told.statement, conversation=Conversation(), agent=told.agent, day=told.date
        )
        return TellReply.model_validate(learned)

    @app.get("/facts")
    def facts(
        entity: str | None = None, limit: Annotated[int, Query(ge=1, le=MAX_FACTS)] = DEFAULT_FACTS
    ) -> FactList:
        return FactList.first(limit, memory.facts(entity, limit=limit + 1))

    @app.get("/notes")
    def notes(
        words: str | None = None,
        since: datetime.date | None = None,
        until: datetime.date | None = None,
        limit: Annotated[int, Query(ge=1, le=MAX_FACTS)] = DEFAULT_FACTS,
    ) -> NoteList:
        return NoteList.last(limit, memory.notes(words, since=since, until=until, limit=limit + 1))

    @app.get("/agenda")
    def agenda(since: datetime.date | None = None, until: datetime.date | None = None) -> Agenda:
        return Agenda(entries=memory.agenda(since, until))

    @app.get("/todo")
    def todo() -> TaskList:
        return TaskList.model_validate({"tasks": memory.todo()})

    @app.post("/done")
    def done(task: Closing) -> Task:
        return Task.model_validate(memory.done(task.id, agent=task.agent))

    @app.delete("/notes/{note}")
    def forget(note: int, wanted: Annotated[Erasing, Query()]) -> ForgetReply:
        erased = memory.forget(note=note, agent=wanted.agent, dry_run=wanted.dry_run)
        return ForgetReply.model_validate(erased)

    return app


def listen(host: str, port: int) -> socket.socket:
    """A bound socket. Left to uvicorn, a port in use would end the process with no remedy."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError, TypeError) as cause:
        raise InputError(
            f"Cannot listen on {host!r}, port {port}: {cause}. Choose another --host or --port."
        ) from cause
    # Connections inherit this. Without it each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(app: FastAPI, listener: socket.socket, token_at: str) -> None:
    # An access log would hold the names that were asked about.
    server = uvicorn.Server(uvicorn.Config(app, access_log=False, ws="none"))
    host, port = listener.getsockname()[:2]
    _log.info("Serving http://%s:%d/v1 (Ctrl-C stops)", f"[{host}]" if ":" in host else host, port)
    _log.info("Clients send the token in %s as their API key.", token_at)
    server.run([listener])


def _explain(_: Request, cause: Exception) -> Response:
    if isinstance(cause, HTTPException):
        return error(cause.status_code, cause.detail)
    if isinstance(cause, RequestValidationError):
        first = cause.errors()[0]
        return error(400, f"{'.'.join(map(str, first['loc']))!r}: {first['msg']}.")
    return error(400 if isinstance(cause, InputError) else 503, str(cause))
