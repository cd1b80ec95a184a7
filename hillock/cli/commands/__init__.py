"""The commands that follow `hillock`."""

import click

from hillock.cli.commands import asking, installation, learning, searching, serving, upkeep

COMMANDS = [
    command
    for module in (asking, installation, learning, searching, serving, upkeep)
    for command in vars(module).values()
    if isinstance(command, click.Command)
]
