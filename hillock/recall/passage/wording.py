"""Put a question into the form that the reader and the parser were trained on."""

from __future__ import annotations

from collections.abc import Iterable

from hillock.language import lexicon
from hillock.language.text import WORD


def tidied(question: str, texts: Iterable[str]) -> str:
    """The question with a question mark, and with the capitals that `texts` give its names."""
    capitalised, plain = {}, set()
    for text in texts:
        for word in WORD.finditer(text):
            if word[0].islower():
                plain.add(word[0])
            elif text[: word.start()].rstrip()[-1:] not in ".:!?" or text.istitle():
                capitalised[word[0].lower()] = word[0]
    names = {word: written for word, written in capitalised.items() if word not in plain}
    names["i"] = "I"
    for word in lexicon.words("function") - {"i"}:
        names.pop(word, None)
    text = WORD.sub(lambda word: names.get(word[0], word[0]), " ".join(question.split()))
    return text[:1].upper() + text[1:].rstrip("?.! ") + "?"
