"""The second reader of documents: flan-t5-base, which may write only what it can point at."""

from __future__ import annotations

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hillock.models import catalogue, prompts
from hillock.models.prompts import Prompt
from hillock.models.runtime import load_transformer, once
from hillock.models.stretches import Stretch, whole_words

_VALUE_TOKENS = 16
_HOPELESS = 0.97  # from this chance of "no answer" up, no value is looked for
_UNANSWERABLE = '(If the question is unanswerable, say "unanswerable")'  # as it was trained
_HOLDS_ANSWER = "Does the paragraph contain the answer to the question? OPTIONS: - yes - no"
_MAX_CHARS = 2_000  # time grows as its square
_lock = threading.Lock()  # a fast tokenizer cannot be shared between threads


@dataclass(frozen=True, slots=True)
class Pointing:
    """The likeliest answer other than "none", and how the reader weighed it."""

    unknown: float  # the chance of "no answer"
    likelihood: float = -math.inf  # the log of the answer's own chance
    places: tuple[Stretch, ...] = ()  # everywhere that it stands


@once
def load() -> tuple[Any, Any]:
    return load_transformer(catalogue.SECOND_READER)


def read_text(text: str, question: str) -> Pointing:
    """Decode greedily, among only those tokens that go on with a stretch of the text."""
    tokenizer, _ = load()
    import torch

    with _lock, torch.inference_mode():
        prompt = prompts.framed(tokenizer, text[:_MAX_CHARS], f"{question} {_UNANSWERABLE}")
        ids, places, end = prompt.ids, prompt.places, tokenizer.eos_token_id
        refusal = tokenizer("unanswerable").input_ids[0]
        decoder = _Decoder(ids)
        chances = decoder.after(tokenizer.pad_token_id)
        unknown, likelihood = math.exp(chances[refusal]), 0.0
        runs = [(at, at) for at, place in enumerate(places) if place]  # a first token, and the next
        allowed = {ids[at] for at, _ in runs} - {refusal}
        for _ in range(_VALUE_TOKENS if allowed and unknown <= _HOPELESS else 0):
            token = max(allowed, key=chances.__getitem__)
            likelihood += float(chances[token])
            if token == end:
                return Pointing(unknown, likelihood, _stretches(prompt, text, runs))
            chances = decoder.after(token)
            runs = [(first, at + 1) for first, at in runs if places[at] and ids[at] == token]
            allowed = {end, *(ids[at] for _, at in runs if places[at])}
    return Pointing(unknown)


def holds_answer(text: str, question: str) -> float:
    """The log-odds that a text holds the answer to a question."""
    tokenizer, _ = load()
    import torch

    with _lock, torch.inference_mode():
        asking = f"Question: {question} Paragraph: {text[:_MAX_CHARS]}"
        ids = prompts.framed(tokenizer, asking, _HOLDS_ANSWER).ids
        chances = _Decoder(ids).after(tokenizer.pad_token_id)
        yes, no = (tokenizer(word).input_ids[0] for word in ("yes", "no"))
    return float(chances[yes] - chances[no])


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


def _stretches(prompt: Prompt, text: str, runs: Sequence[tuple[int, int]]) -> tuple[Stretch, ...]:
    """Where runs of tokens stand, as whole words. Those that needed no widening are preferred."""
    ends = ((prompt.places[first], prompt.places[after - 1]) for first, after in runs)
    rough = [Stretch(0, a.start, b.end) for a, b in ends if a and b]
    found = [(one, whole) for one in rough if (whole := whole_words(text, one))]
    exact = [whole for one, whole in found if one.start <= whole.start and one.end == whole.end]
    return tuple(exact or (whole for _, whole in found))
