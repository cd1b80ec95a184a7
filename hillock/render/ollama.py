"""Talk to the user's Ollama, and to nothing else: no proxy is used and no redirect followed."""

from __future__ import annotations

import ipaddress
import json
import re
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlsplit

from hillock.errors import ModelError
from hillock.render import prompt
from hillock.render.brief import Brief
from hillock.settings import Settings

T = TypeVar("T")

_PORT = 11434
_CONNECT_SECONDS = 3.0
_LIST_SECONDS = 10.0
_MAX_REPLY_BYTES = 4_000_000
_MAX_ERROR_CHARS = 300
# The one model that bench.wording has measured. The bound below it is a judgement.
PULL_ADVICE = "`ollama pull smollm2:1.7b` gets one that words most answers."
_ENOUGH_PARAMETERS = 1e9


class TooSlow(ModelError):
    """Ollama did not finish before the deadline."""


class NotServed(ModelError):
    """The request reached no model."""


@dataclass(frozen=True, slots=True)
class Reply:
    text: str  # without any thinking
    thought: bool  # some models think although they are asked not to
    cut_short: bool  # by the limit on tokens


def local_models(settings: Settings) -> list[str]:
    """The chat models that Ollama runs on its own machine, the best choice first."""
    return [*Ollama(settings.ollama_host, min(settings.ollama_timeout, _LIST_SECONDS)).models()]


def is_too_small(settings: Settings, model: str) -> bool:
    """Whether a local model has too few parameters to pass the check often."""
    ollama = Ollama(settings.ollama_host, min(settings.ollama_timeout, _LIST_SECONDS))
    return ollama.models().get(model, False)


def base_url(host: str) -> str:
    """Read an OLLAMA_HOST value as Ollama's own client does."""
    scheme, _, rest = host.strip().strip("\"'").strip().rpartition("://")
    with suppress(ValueError):
        rest = f"[{ipaddress.IPv6Address(rest)}]"
    try:
        parts = urlsplit(f"//{rest}")
        port = parts.port or {"": _PORT, "http": 80, "https": 443}[scheme]
    except (ValueError, KeyError):
        raise NotServed(
            f"{host!r} is not an address. Set OLLAMA_HOST to one like 127.0.0.1:{_PORT}."
        ) from None
    # A server that listens on every address is reached through loopback.
    name = {None: "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(
        parts.hostname, parts.hostname or ""
    )
    name = f"[{name}]" if ":" in name else name
    return f"{scheme or 'http'}://{name}:{port}{parts.path.rstrip('/')}"


class Ollama:
    """Calls to one server that share one deadline. Every fault is a ModelError with its remedy."""

    def __init__(self, host: str, seconds: float) -> None:
        self._url = base_url(host)
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds

    def models(self) -> dict[str, bool]:
        """Whether each local chat model is too small. Cloud and embedding models are left out."""
        return self._in_time(lambda: dict(self._chat_models()))

    def default_model(self) -> str:
        model = self._in_time(lambda: next(self._chat_models(), None))
        if model is None:
            raise NotServed(f"Ollama has no local chat model. {PULL_ADVICE}")
        return model[0]

    def chat(self, model: str, brief: Brief) -> Reply:
        """The model's reply, once all of it has come."""
        messages, max_tokens = prompt.messages(brief), prompt.reply_tokens(brief)
        options = {"temperature": 0, "num_ctx": prompt.CONTEXT_TOKENS, "num_predict": max_tokens}
        # The usual penalty on repeats would push the model away from the evidence's words.
        options["repeat_penalty"] = 1
        request = {"model": model, "messages": messages, "think": False, "options": options}
        request["format"] = prompt.schema(brief)
        return self._in_time(lambda: self._reply(self._fetch("chat", request)))

    def _chat_models(self) -> Iterator[tuple[str, bool]]:
        """The smallest that is large enough comes first, and those that are not come last.

        A model that Ollama cannot describe is passed over. It is a fault if none is left.
        """
        listed = json.loads(self._fetch("tags"))["models"] or []
        fault, found = None, False
        listed.sort(key=lambda model: model.get("size", 0))
        small = [model for model in listed if 0 < _parameters(model) < _ENOUGH_PARAMETERS]
        for model in (*(model for model in listed if model not in small), *reversed(small)):
            name = model["name"]
            if model.get("remote_host") or name.endswith((":cloud", "-cloud")):
                continue
            try:
                shown = json.loads(self._fetch("show", {"model": name}))
            except TooSlow:
                raise
            except (ModelError, ValueError) as error:
                fault = fault or error
                continue
            chats = "completion" in shown.get("capabilities", ["completion"])
            if chats and not shown.get("remote_host"):
                found = True
                yield name, model in small
        if fault and not found:
            raise fault

    def _reply(self, stream: bytes) -> Reply:
        lines = [json.loads(line) for line in stream.splitlines() if line.strip()]
        # A failure in mid-stream comes as an error line under status 200.
        if not lines or not lines[-1].get("done") or any("error" in line for line in lines):
            raise self._broke_off()
        messages = [line.get("message", {}) for line in lines]
        content = "".join(message.get("content", "") for message in messages)
        # Ollama sets thinking apart only for models that it knows. A template may open the tag.
        text = content.rpartition("</think>")[2].partition("<think>")[0]
        thought = text != content or any(message.get("thinking") for message in messages)
        return Reply(
            prompt.sentence(text), thought, cut_short=lines[-1].get("done_reason") == "length"
        )

    def _fetch(self, route: str, request: dict[str, Any] | None = None) -> bytes:
        import requests

        with requests.Session() as session:
            session.trust_env = False  # a proxy variable would capture even loopback calls
            try:
                response = session.request(
                    "POST" if request else "GET",
                    f"{self._url}/api/{route}",
                    json=request,
                    stream=True,
                    allow_redirects=False,
                    timeout=(min(_CONNECT_SECONDS, self._left()), self._left()),
                )
            except requests.ReadTimeout:
                raise self._too_slow() from None
            except requests.RequestException:
                raise NotServed(
                    f"Ollama does not answer at {self._url}. "
                    "Start it with `ollama serve`, or set OLLAMA_HOST."
                ) from None
            with response:
                if response.status_code != 200:
                    said = b""
                    with suppress(requests.RequestException):
                        said = next(response.iter_content(65_536), b"")
                    raise self._turned_away(response.status_code, _complaint(said), request)
                body = bytearray()
                try:
                    for chunk in response.iter_content(4096):
                        body += chunk
                        self._left()
                        if len(body) > _MAX_REPLY_BYTES:
                            raise ValueError("The reply has no end.")
                except requests.RequestException:
                    self._left()  # a read that timed out is reported as a lost connection
                    raise self._broke_off() from None
                return bytes(body)

    def _in_time(self, job: Callable[[], T]) -> T:
        """Run a job on a thread, since requests bounds each read but never their sum."""
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(job())
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        try:
            return outcome.result(self._left())
        except TimeoutError:
            raise self._too_slow() from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise ModelError(
                f"The server at {self._url} does not reply as Ollama does. Check OLLAMA_HOST."
            ) from None

    def _left(self) -> float:
        seconds = self._deadline - time.monotonic()
        if seconds <= 0:
            raise self._too_slow()
        return seconds

    def _too_slow(self) -> TooSlow:
        return TooSlow(
            f"Ollama took more than {self._seconds:g} seconds. Choose a smaller model with /model."
        )

    def _broke_off(self) -> ModelError:
        return ModelError("Ollama broke off its reply. See its log, or choose another with /model.")

    def _turned_away(self, status: int, said: str, request: dict[str, Any] | None) -> NotServed:
        if status == 404 and request:
            return NotServed(
                f"Ollama has no model {request['model']!r}. "
                "Get it with `ollama pull`, or choose another with /model."
            )
        if status == 503:
            return NotServed("Ollama is too busy. Try again when its other work is done.")
        if said and request:
            return NotServed(
                f'Ollama cannot use {request["model"]!r}: "{said}". '
                "Mend that, or choose another with /model."
            )
        why = f': "{said}"' if said else ""
        return NotServed(f"Ollama at {self._url} replied with status {status}{why}. See its log.")


def _parameters(listed: dict[str, Any]) -> float:
    """As Ollama gives them, such as "1.7B". Zero if it does not."""
    size = re.fullmatch(r"([\d.]+)([KMB])", listed.get("details", {}).get("parameter_size", ""))
    return float(size[1]) * {"K": 1e3, "M": 1e6, "B": 1e9}[size[2]] if size else 0


def _complaint(body: bytes) -> str:
    """Ollama's own words for an error, as one short line that is safe to print."""
    try:
        line = " ".join(json.loads(body)["error"].split())
    except (ValueError, LookupError, TypeError, AttributeError):
        return ""
    return "".join(filter(str.isprintable, line))[:_MAX_ERROR_CHARS]
