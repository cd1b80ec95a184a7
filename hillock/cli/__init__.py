"""The terminal front end: the `hillock` command and its REPL."""

from hillock.cli.app import main

__all__ = ["main"]
