"""Put a question into the form that the reader and the parser were trained on."""

from __future__ import annotations

from collections.abc import Iterable

from hillock.english import lexicon
from hillock.english.text import WORD


def tidied(question: str, texts: Iterable[str]) -> str:
    """The question with a question mark, and with the capitals that `texts` give its names."""
    capitalised, plain = {}, set(lexicon.words("function"))
    for text in texts:
        is_title = text.istitle()
        for word in WORD.finditer(text):
            opens = text[max(word.start() - 2, 0) : word.start()].strip() in ("", ".", ":", "?")
            if word[0].islower():
                plain.add(word[0])
            elif is_title or not opens:
                capitalised[word[0].lower()] = word[0]
    names = {low: written for low, written in capitalised.items() if low not in plain}
    names["i"] = "I"
    text = WORD.sub(lambda word: names.get(word[0], word[0]), " ".join(question.split()))
    return text[:1].upper() + text[1:].rstrip("?.! ") + "?"
