"""VTT and SRT: cues joined into sentences, each with its speaker."""

from __future__ import annotations

import html
import io
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from hillock.documents import marks, shapes
from hillock.documents.characters import clean, verbatim
from hillock.documents.document import UNKNOWN_SPEAKER
from hillock.documents.files import decode
from hillock.documents.parts import Draft, Omitted, Part
from hillock.documents.talk.openings import label, may_be_name, opening
from hillock.errors import InputError

_VOICE = re.compile(r"<v(?:\.[\w.-]{1,50})? ([^<>]{1,80})>")
_TAG = re.compile(r"</?\w[^<>]{0,200}>|\{\\[^{}]{0,50}\}")
_OTHER_VOICE = re.compile(r"(?:>>|[-–]) ?(?=\D)")
_TIMES = re.compile(r"^[\d:., ]+-->.*\n.", re.MULTILINE)
_COMMENT = re.compile(r"\n\nNOTE\s")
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
    # The library passes over a cue whose times it cannot read.
    damaged = len(_TIMES.findall(text)) - len(cues.captions)
    omitted = [Omitted("comment")] * len(_COMMENT.findall(text)) + [
        Omitted("damaged cue")
    ] * damaged
    return Draft(parts, omitted=tuple(omitted))


def _lines(cues: webvtt.WebVTT, file: list[str]) -> Iterator[tuple[str, str, int | None]]:
    """Each line's speaker, words and place in the file. A speaker holds until another is marked."""
    speaker, at, last = UNKNOWN_SPEAKER, 0, ("", "")
    labels = [label(_said("".join(cue.lines[:1]))) for cue in cues.captions]
    uses = Counter(one.name for one in labels if one)
    # Zoom labels every cue with whatever its speaker typed for a name, and none if it cannot tell.
    always = uses.total() >= 0.75 * len(labels)
    for cue, named in zip(cues.captions, labels, strict=True):
        if always and not named and shapes.ends_sentence(last[1]):
            speaker = UNKNOWN_SPEAKER
        for raw in cue.lines:
            while at < len(file) and file[at].strip() != raw.strip():
                at += 1
            at += 1
            pieces = _VOICE.split(raw)
            for voice, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
                said = _said(piece)
                if other := _OTHER_VOICE.match(said):
                    speaker, said = UNKNOWN_SPEAKER, said[other.end() :]
                one, fresh = label(said), other or not last[1] or shapes.ends_sentence(last[1])
                if voice:
                    speaker = _said(voice) or UNKNOWN_SPEAKER
                elif (
                    one and one == named and (always or (uses[one.name] > 1 and may_be_name(said)))
                ) or ((one := opening(said)) and one.name and not one.name.islower()):
                    speaker, said = one.name, said[one.end :]
                elif may_be_name(said) and (fresh or named):
                    speaker = UNKNOWN_SPEAKER
                if said and last != (speaker, said):  # a rolling caption shows each line twice
                    last = speaker, said
                    yield speaker, said, at if at <= len(file) else None


def _said(markup: str) -> str:
    return clean(html.unescape(_TAG.sub("", markup)))
