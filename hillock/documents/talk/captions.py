"""VTT and SRT: cues joined into sentences, each with its speaker."""

from __future__ import annotations

import html
import io
import re
from collections.abc import Iterator
from pathlib import Path

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from hillock.documents import marks, shapes
from hillock.documents.characters import clean, verbatim
from hillock.documents.document import UNKNOWN_SPEAKER
from hillock.documents.files import decode
from hillock.documents.parts import Draft, Part
from hillock.documents.talk.openings import opening
from hillock.errors import InputError

_VOICE = re.compile(r"<v(?:\.[\w.-]{1,50})? ([^<>]{1,80})>")
_TAG = re.compile(r"</?\w[^<>]{0,200}>|\{\\[^{}]{0,50}\}")
_OTHER_VOICE = re.compile(r"(?:>>|[-–]) ?(?=\D)")
_CUE_HEAD = re.compile(r"^(?:.+\n)?.*-->.*", re.MULTILINE)
_MAX_JOINED_CHARS = 500  # where nothing is punctuated


def draft(data: bytes, path: Path) -> Draft:
    text = verbatim(decode(data, path))
    try:
        cues = webvtt.from_buffer(io.StringIO(text.lstrip()), format=path.suffix[1:].lower())
    except (MalformedFileError, MalformedCaptionError, ValueError) as error:
        raise InputError(f"{path} holds no captions that can be read. Export it again.") from error
    parts: list[Part] = []
    for speaker, said, line in _lines(cues, text.split("\n")):
        last = parts[-1] if parts else None
        unfinished = last and not shapes.ends_sentence(last.text)
        if last and unfinished and last.speaker == speaker and len(last.text) < _MAX_JOINED_CHARS:
            said, lines = marks.joined([(f"{last.text} ", last.lines), (said, marks.only(line))])
            parts[-1] = Part("text", said, lines=lines, speaker=speaker)
        else:
            parts.append(Part("text", said, lines=marks.only(line), speaker=speaker))
    # A rolling caption shows each line twice.
    source = dict.fromkeys(_CUE_HEAD.sub("", _TAG.sub("", text)).split("\n"))
    return Draft(parts, source=html.unescape("\n".join(source)))


def _lines(cues: webvtt.WebVTT, file: list[str]) -> Iterator[tuple[str, str, int | None]]:
    """Each line's speaker, words and place in the file. A speaker holds until another is marked."""
    speaker, at, last = UNKNOWN_SPEAKER, 0, ("", "")
    for raw in (line for cue in cues.captions for line in cue.lines):
        while at < len(file) and file[at].strip() != raw.strip():
            at += 1
        at += 1
        pieces = _VOICE.split(raw)
        for voice, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
            said = clean(html.unescape(_TAG.sub("", piece)))
            if other := _OTHER_VOICE.match(said):
                speaker, said = UNKNOWN_SPEAKER, said[other.end() :]
            if voice:
                speaker = clean(html.unescape(voice)) or UNKNOWN_SPEAKER
            elif (one := opening(said)) and one.name and not one.name.islower():
                speaker, said = one.name, said[one.end :]
            if said and last != (speaker, said):
                last = speaker, said
                yield speaker, said, at if at <= len(file) else None
