"""The thread reader: flan-t5-base, which may write only what it can point at.

With its adapter it reads threads of notes. Without it, it is the second reader of documents.
"""

from __future__ import annotations

import math
import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hillock.models import catalogue, prompts
from hillock.models.prompts import Prompt, Stretch
from hillock.models.runtime import load_transformer, once

ADAPTER = Path(__file__).with_name("adapter.safetensors")

_LIST_TOKENS, _VALUE_TOKENS = 48, 16  # the longest answer from a thread, and from a text
_HOPELESS = 0.97  # from this chance of "no answer" up, no value is looked for
_UNANSWERABLE = '(If the question is unanswerable, say "unanswerable")'  # as it was trained
_HOLDS_ANSWER = "Does the paragraph contain the answer to the question? OPTIONS: - yes - no"
_MAX_CHARS = 2_000  # of one text; time grows as its square
_JOINED = re.compile(r"\w+(?:[-@/_.:]\w+|,\d{3}\b)*")  # pine-Crow-31 is never cut
_lock = threading.Lock()  # a fast tokenizer cannot be shared between threads


@dataclass(frozen=True, slots=True)
class Pointing:
    """The likeliest answer other than "none", and how the reader weighed it."""

    unknown: float  # the chance of "no answer"
    likelihood: float = -math.inf  # the log of the answer's own chance
    values: tuple[tuple[Stretch, ...], ...] = ()  # for each value, every place where it stands
    polar: str = ""  # "yes" or "no", in place of values


@once
def load() -> tuple[Any, Any]:
    tokenizer, model = load_transformer(catalogue.THREAD_READER)
    from safetensors.torch import load_file

    from hillock.models import adapter

    adapter.attach(model, load_file(ADAPTER))
    return tokenizer, model


def read_thread(notes: Sequence[str], question: str) -> Pointing:
    """What holds after the last of these notes."""
    tokenizer, _ = load()
    with _lock:
        prompt = prompts.thread(tokenizer, [note[:_MAX_CHARS] for note in notes], question)
        return _point(prompt, notes, prompts.UNKNOWN, (prompts.YES, prompts.NO), _LIST_TOKENS)


def read_text(text: str, question: str) -> Pointing:
    """What the model as published makes of a question about one text."""
    tokenizer, model = load()
    from hillock.models import adapter

    with _lock, adapter.removed(model):
        prompt = prompts.framed(tokenizer, [text[:_MAX_CHARS]], "", f"{question} {_UNANSWERABLE}")
        return _point(prompt, [text], "unanswerable", (), _VALUE_TOKENS)


def holds_answer(text: str, question: str) -> float:
    """The log-odds, by the model as published, that a text holds the answer to a question."""
    tokenizer, model = load()
    import torch

    from hillock.models import adapter

    with _lock, adapter.removed(model), torch.inference_mode():
        asking = [f"Question: {question} Paragraph: {text[:_MAX_CHARS]}"]
        ids = prompts.framed(tokenizer, asking, "", _HOLDS_ANSWER).ids
        chances = _Decoder(ids).after(tokenizer.pad_token_id)
        yes, no = (tokenizer(word).input_ids[0] for word in (prompts.YES, prompts.NO))
    return float(chances[yes] - chances[no])


def _point(
    prompt: Prompt, texts: Sequence[str], none: str, polar: Sequence[str], most: int
) -> Pointing:
    """Decode greedily, among only those tokens that go on with a stretch of the texts."""
    import torch

    tokenizer, _ = load()
    end, separator = tokenizer.eos_token_id, tokenizer.convert_tokens_to_ids(prompts.SEPARATOR)
    words = {tokenizer(word).input_ids[0]: word for word in (none, *polar)}
    refusal, ids, places = next(iter(words)), prompt.ids, prompt.places
    fresh = [(at, at) for at, place in enumerate(places) if place]
    with torch.inference_mode():
        decoder = _Decoder(ids)
        chances = decoder.after(tokenizer.pad_token_id)
        unknown = math.exp(chances[refusal])
        if unknown > _HOPELESS or not fresh:
            return Pointing(unknown)
        values: list[tuple[Stretch, ...]] = []
        runs, likelihood = fresh, 0.0  # a run is its first token and its next
        allowed = ({ids[at] for at, _ in fresh} | words.keys()) - {refusal}
        for _ in range(most):
            token = max(allowed, key=chances.__getitem__)
            likelihood += float(chances[token])
            chances = chances if token == end else decoder.after(token)
            if token in words and runs is fresh and not values:
                goes_on = (chances[ids[at + 1]] for at, _ in fresh if ids[at] == token)
                if chances[end] > max(goes_on, default=-math.inf):  # "no sugar" is a value
                    return Pointing(unknown, likelihood + float(chances[end]), polar=words[token])
            if token in (end, separator):
                values.append(tuple(_stretches(prompt, texts, runs)))
                if token == end:
                    return Pointing(unknown, likelihood, tuple(dict.fromkeys(values)))
                runs, allowed = fresh, {ids[at] for at, _ in fresh} - {end, separator}
            else:
                runs = [(first, at + 1) for first, at in runs if places[at] and ids[at] == token]
                allowed = {end, separator, *(ids[at] for _, at in runs if places[at])}
    return Pointing(unknown)


class _Decoder:
    def __init__(self, ids: list[int]) -> None:
        import torch

        self._model, self._cache = load()[1], None
        self._encoded = self._model.encoder(torch.tensor([ids], device=self._model.device))

    def after(self, token: int) -> Any:
        """The log of each token's chance of coming next."""
        import torch

        output = self._model(
            encoder_outputs=self._encoded,
            decoder_input_ids=torch.tensor([[token]], device=self._model.device),
            cache=self._cache,
            use_cache=True,
        )
        self._cache = output.cache
        return output.logits[0, -1].float().log_softmax(-1).cpu().numpy().astype(float)


def _stretches(
    prompt: Prompt, texts: Sequence[str], runs: Sequence[tuple[int, int]]
) -> Iterator[Stretch]:
    """Where runs of tokens stand, as whole words. Those that needed no widening are preferred."""
    found = []
    for first, after in runs:
        a, b = prompt.places[first], prompt.places[after - 1]
        if a and b:
            text = texts[a.text]
            start = b.end - len(text[a.start : b.end].lstrip())
            cut = [m for m in _JOINED.finditer(text) if m.start() < b.end and start < m.end()]
            if cut:
                whole = Stretch(a.text, min(start, cut[0].start()), max(b.end, cut[-1].end()))
                found.append((whole[1:] != (start, b.end), whole))
    exact = [stretch for widened, stretch in found if not widened]
    yield from exact or (stretch for _, stretch in found)
