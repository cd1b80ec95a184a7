"""Word an answer. Whatever the model or its server does, the answer still comes."""

from __future__ import annotations

import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from hillock.errors import ModelError
from hillock.evidence import Evidence
from hillock.render import prompt
from hillock.render.brief import brief
from hillock.render.check import faithful
from hillock.render.ollama import NotServed, Ollama, Reply, TooSlow
from hillock.settings import Settings

# After a timeout the model is left alone this long, or every answer would wait out the deadline.
REST_SECONDS = 120.0

_UNFAITHFUL = (
    "The model's wording strayed from the evidence. "
    "Whenever it does, you get the plain wording instead."
)
_THOUGHT = (
    "The model spent its reply on thinking, although it was asked not to, so you get the plain "
    "wording. Choose a model that can answer at once with /model."
)
_RAN_ON = (
    "The model ran on past the length of an answer; it may be one that always thinks first. "
    "Whenever it does, you get the plain wording instead."
)
_SILENT = "The model's reply was empty. Whenever it is, you get the plain wording instead."
_OF_WORDING = {_UNFAITHFUL, _THOUGHT, _RAN_ON, _SILENT}


@dataclass(frozen=True, slots=True)
class Worded:
    text: str
    model_called: bool = False
    notice: str | None = None  # why the wording is plain; given once for each fault
    is_models: bool = False  # the text is the model's, and passed the check


class Renderer:
    """Words evidence through Ollama. One renderer may serve several threads."""

    def __init__(self, timer: Callable[[], float] = time.monotonic) -> None:
        self._timer = timer
        self._lock = threading.Lock()
        self._given: set[str] = set()
        self._default_models: dict[str, str] = {}
        self._resting_until: dict[tuple[str, str | None], float] = {}

    def word(
        self,
        evidence: Evidence,
        settings: Settings,
        note: str = "",
        before: Callable[[], object] = lambda: None,
    ) -> Worded:
        """The model's wording if it passes the check, or else the evidence's own statement.

        `note` is the cited one, if all of it still holds. `before` is called if Ollama will be.
        """
        host, plain = settings.ollama_host, evidence.statement
        told = brief(evidence, "" if settings.mode == "strict" else note)
        resting = self._timer() < self._resting_until.get((host, settings.model), float("-inf"))
        if told is None or resting:
            return Worded(plain)

        before()
        model, tokens = None, prompt.reply_tokens(told)
        try:
            ollama = Ollama(host, settings.ollama_timeout)
            model = settings.model or self._default_model(host, ollama)
            reply = ollama.chat(model, told)
        except ModelError as fault:
            self._default_models.pop(host, None)
            if isinstance(fault, TooSlow):
                self._resting_until[host, settings.model] = self._timer() + REST_SECONDS
            called = model is not None and not isinstance(fault, NotServed)
            return Worded(plain, called, self._once(f"Answers are plainly worded. {fault}"))

        with self._lock:
            self._given &= _OF_WORDING  # a fault that comes back after a recovery is news
        # The check's time grows with the text, and a server may ignore the token limit.
        if len(reply.text) <= 2 * tokens and (shown := faithful(reply.text, told)):
            return Worded(shown, model_called=True, is_models=True)
        return Worded(plain, True, self._once(_why_unused(reply)))

    def _default_model(self, host: str, ollama: Ollama) -> str:
        model = self._default_models.get(host) or ollama.default_model()
        self._default_models[host] = model
        return model

    def _once(self, notice: str) -> str | None:
        # Ollama's words may hold a figure that changes with each call, such as the free memory.
        fault = re.sub(r'"(.*)"', lambda said: re.sub(r"[\d.]+", "", said[1]), notice)
        with self._lock:
            if fault in self._given:
                return None
            self._given.add(fault)
            return notice


def _why_unused(reply: Reply) -> str:
    empty = not reply.text.strip()
    if reply.thought and (empty or reply.cut_short):
        return _THOUGHT
    if reply.cut_short:
        return _RAN_ON
    return _SILENT if empty else _UNFAITHFUL
