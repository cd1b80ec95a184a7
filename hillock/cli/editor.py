"""Open a cited file in the user's editor. No shell sees its name."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click

from hillock.cli.screen import Screen, at_terminal
from hillock.errors import InputError
from hillock.results import Citation, Hit

_VIEWED = (
    *(".pdf", ".docx", ".xlsx", ".pptx", ".odt", ".ods", ".epub", ".eml"),
    *(".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp"),
)
# An editor that is not here gets the file alone, since it might take "+41" for a second file.
_LINE_SYNTAX = {
    ("+{line}", "{file}"): "vi vim nvim gvim mvim view vis nano pico emacs emacsclient mg joe jed "
    "micro kak ne mcedit gedit pluma xed geany bbedit editor sensible-editor",
    ("--goto", "{file}:{line}"): "code code-insiders code-oss codium cursor windsurf",
    ("{file}:{line}",): "subl sublime_text zed zeditor hx helix",
    ("--line", "{line}", "{file}"): "kate kwrite mate idea pycharm webstorm goland clion",
    ("-n{line}", "{file}"): "notepad++",
}
_AT_LINE = {name: syntax for syntax, names in _LINE_SYNTAX.items() for name in names.split()}


def open_file(screen: Screen, cited: Citation | Hit) -> None:
    path = Path(cited.source)
    if not path.is_absolute():  # so no name that is passed on can look like an option
        raise InputError("That is a note, so there is no file to open. /more shows it.")
    if not path.is_file():
        raise InputError(f"{path} is no longer there. /sync follows a move; /more shows its text.")
    if path.suffix.lower() in _VIEWED:
        _view(screen, path, cited.page)
        return
    program, *options = _editor()
    if Path(program).suffix.lower() in (".bat", ".cmd") and re.search(r'[&|<>^%!"]', str(path)):
        raise InputError(f"{program} would read part of the name {path} as a command. Rename it.")
    syntax = _AT_LINE.get(Path(program).stem.lower()) if cited.line else None
    if cited.line and not syntax:
        screen.notice(f"The passage is at line {cited.line}.")
    place = [part.format(file=path, line=cited.line) for part in syntax or ["{file}"]]
    before = path.stat().st_mtime_ns
    # An editor would take a script's remaining lines for its own keys.
    keys = None if at_terminal() else subprocess.DEVNULL
    done = subprocess.run([program, *options, *place], stdin=keys)
    if done.returncode:
        raise InputError(
            f"{program} ended with status {done.returncode}. Check $VISUAL or $EDITOR."
        )
    if path.exists() and path.stat().st_mtime_ns != before:
        screen.notice("The file has changed. /sync reads it again.")


def _editor() -> list[str]:
    """The editor's full path, and the options that the user gave it."""
    for variable in ("VISUAL", "EDITOR"):
        if not (value := os.environ.get(variable, "").strip()):
            continue
        if program := shutil.which(value):  # a path with spaces, which nobody quoted
            return [program]
        try:
            name, *options = shlex.split(value, posix=os.name == "posix")
        except ValueError as error:
            raise InputError(f"${variable} is {value!r}, which has an open quote.") from error
        if program := shutil.which(os.path.expanduser(name.strip('"'))):  # noqa: PTH111
            return [program, *options]
        raise InputError(f"${variable} names {name!r}, which is not a program here. Change it.")
    raise InputError("No editor is set. Set $VISUAL or $EDITOR, as in `export EDITOR=nano`.")


def _view(screen: Screen, path: Path, page: int | None) -> None:
    where = f"{path}, page {page}" if page else str(path)
    # Without a desktop, xdg-open starts a text browser that fights the prompt for the terminal.
    desktop = sys.platform != "linux" or os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")
    if not desktop or click.launch(str(path)):
        raise InputError(f"No viewer could be started. Open {where} yourself, or use /more.")
    screen.line(f"Opening {where}.")
