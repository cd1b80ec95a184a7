"""Read a slash command's argument as people type it: quoted only when they feel like it."""

from __future__ import annotations

import os.path
import re
import shlex
from contextlib import suppress
from glob import iglob

from hillock.cli.actions import expand
from hillock.errors import InputError

_VALUE = r"""(?:=| +)("[^"]+"|'[^']+'|(?:\\ |\S)+)"""


def unquoted(text: str) -> str:
    quoted = re.fullmatch(r"""(["'])(.+)\1""", text)
    return quoted[2] if quoted else text


def flagged(text: str, flag: str) -> tuple[str, bool]:
    """`text` without a flag that stands first or last, and whether it was there."""
    rest = text.removeprefix(f"{flag} ").removesuffix(f" {flag}").strip()
    return rest, rest != text


def option(text: str, flag: str) -> tuple[str, str | None]:
    """`text` without an option that stands first or last, and the option's value.

    A question mark at the end shows that the question is about the option: "What is --source for?"
    """
    found = re.match(flag + _VALUE, text)
    if not found and not text.endswith("?") and (at := text.rfind(f" {flag}")) >= 0:
        found = re.compile(f" {flag}{_VALUE}").fullmatch(text, at)
    if not found or not (rest := (text[: found.start()] + text[found.end() :]).strip()):
        return text, None
    return rest, unquoted(found[1]).replace("\\ ", " ")


def with_days(text: str) -> tuple[str, str | None, str | None]:
    """`text`, its --since and its --until. A date runs to the next option, so needs no quotes."""
    rest, *options = re.split(r"(?:^|\s)--(since|until)(?:=|\s+|$)", text)
    days = dict(zip(options[::2], (unquoted(day.strip()) for day in options[1::2]), strict=True))
    return unquoted(rest.strip()), days.get("since"), days.get("until")


def paths(text: str) -> list[str]:
    """One path, spaces and all, if it exists; otherwise the words as a shell cuts them."""
    if not _exists(text):
        with suppress(ValueError):  # an apostrophe, not a quotation mark
            words = shlex.split(text)
            if any(map(_exists, words)):
                return words
    return [unquoted(text)]


def pair(text: str, joiner: str) -> tuple[str, str]:
    """Two names with `joiner` between them. Quotes mark names that hold the joiner themselves."""
    name = r"""("[^"]+"|[^"]+?)"""
    found = re.fullmatch(rf"{name}\s+{joiner}\s+{name}", text) or re.fullmatch(
        r"""("[^"]+"|\S+)\s+("[^"]+"|\S+)""", text
    )
    if found is None or joiner in found.groups():
        raise InputError(f'Give two names, as in: Mina Roe {joiner} Mina. Not: "{text}".')
    return unquoted(found[1]), unquoted(found[2])


def _exists(path: str) -> bool:
    return os.path.lexists(expand(path)) or any(iglob(expand(path), recursive=True))  # noqa: PTH207
