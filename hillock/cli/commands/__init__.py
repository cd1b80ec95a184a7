"""The commands that follow `hillock`."""

import click

from hillock.cli.commands import (
    asking,
    installation,
    learning,
    planning,
    searching,
    serving,
    upkeep,
)

COMMANDS = [
    command
    for module in (asking, installation, learning, planning, searching, serving, upkeep)
    for command in vars(module).values()
    if isinstance(command, click.Command)
]
