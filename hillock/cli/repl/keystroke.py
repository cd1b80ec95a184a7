"""Ask for y or n with one key, and leave every other typed word for the next prompt."""

from __future__ import annotations

import time
from collections.abc import Callable

from prompt_toolkit.application import get_app_session
from prompt_toolkit.input import Input
from prompt_toolkit.input.typeahead import get_typeahead, store_typeahead
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

# Keys within a word come closer together than this, so the n of "nadia left" is not a no.
PAUSE_SECONDS = 0.5
_POLL_SECONDS = 0.02
_REPLIES = {"y": True, "yes": True, "n": False, "no": False}
_ENTER = (Keys.ControlM, Keys.ControlJ)


def yes_or_no(show_question: Callable[[], None]) -> bool | None:
    """None for any other key. If keys are waiting already, the question is not even shown."""
    keyboard = get_app_session().input
    with keyboard.raw_mode():
        if waiting := get_typeahead(keyboard) + _pressed(keyboard):
            store_typeahead(keyboard, waiting)
            return None
        show_question()
        keys = _wait(keyboard, None)
        while _may_be_reply(keys) and (more := _wait(keyboard, PAUSE_SECONDS)):
            keys += more
    end = next((at for at, key in enumerate(keys) if key.key in _ENTER), len(keys))
    reply = _REPLIES.get(_word(keys[:end]))
    if reply is not None or end == 0:
        keys = keys[end + 1 :]
    elif keys[0].key in (Keys.ControlC, Keys.ControlD, Keys.Escape):
        keys = keys[1:]
    store_typeahead(keyboard, keys)
    return reply


def _may_be_reply(keys: list[KeyPress]) -> bool:
    return any(reply.startswith(_word(keys)) for reply in _REPLIES)


def _word(keys: list[KeyPress]) -> str:
    return "".join(key.data for key in keys).lower()


def _wait(keyboard: Input, seconds: float | None) -> list[KeyPress]:
    started = time.monotonic()
    while not (keys := _pressed(keyboard)) and not keyboard.closed:
        if seconds is not None and time.monotonic() - started > seconds:
            break
        time.sleep(_POLL_SECONDS)
        if keys := keyboard.flush_keys():  # Escape alone, which might have begun a sequence
            break
    return keys


def _pressed(keyboard: Input) -> list[KeyPress]:
    """The keys that are waiting, without the terminal's own reports."""
    return [key for key in keyboard.read_keys() if key.key != Keys.CPRResponse]
