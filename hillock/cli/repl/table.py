"""The REPL's commands. This one table drives dispatch, help and completion."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from hillock.cli.model_choice import model_names
from hillock.cli.repl import handlers as do
from hillock.cli.repl.state import Repl
from hillock.cli.session import Session
from hillock.settings import Gate, Mode


@dataclass(frozen=True)
class Command:
    usage: str  # the name, then its arguments, in brackets if they may be left out
    help: str
    run: Callable[[Repl, str], object]
    takes: Literal["path", "entity", ""] = ""  # what Tab completes
    choices: Callable[[Session], Iterable[str]] = lambda _: ()  # words that Tab completes too
    remembered: bool = True  # whether the line goes into the history file

    @property
    def name(self) -> str:
        return self.usage.split()[0]

    def accepts(self, argument: str) -> bool:
        wanted = self.usage.removeprefix(self.name).strip()
        return wanted.startswith("[") or bool(wanted) == bool(argument)


def _help(repl: Repl, _: str) -> None:
    screen = repl.session.screen
    screen.line("Type a statement to store it, or a question to ask it.")
    screen.line("--source PATH, before or after a question or a search, narrows it.")
    screen.table(((command.usage, "bold"), command.help) for command in COMMANDS.values())


_TABLE = (
    Command("/ask QUESTION", "Ask, whatever it looks like", do.ask, "entity"),
    Command("/tell TEXT", "Store, whatever it looks like", do.tell, "entity", remembered=False),
    Command("/notes [WORDS]", "List your notes; --since and --until take a date", do.list_notes),
    Command("/edit ID [TEXT]", "Mend a note", do.edit, remembered=False),
    Command("/agenda [DAYS]", "List what is planned or due", do.agenda),
    Command("/todo", "List the open tasks", do.todo),
    Command("/done ID", "Close a task", do.done),
    Command("/search WORDS", "Find the sections and notes with some words", do.search, "entity"),
    Command("/more [N]", "Show the text around a citation or a hit", do.more),
    Command("/open [N]", "Open a citation or a hit in your editor", do.open_file),
    Command("/settle ID yes|no", "Say whether a statement replaces a value", do.settle),
    Command("/ingest PATH...", "Read files, folders and globs", do.ingest, "path"),
    Command("/import FILE", "Load a table of triples, or an export", do.import_file, "path"),
    Command("/sync", "Follow edits, renames and deletions of files", do.sync),
    Command("/demo", "Load a small sample", do.demo),
    Command("/why", "Explain the last answer or refusal", do.why),
    Command("/facts [ENTITY]", "List the current facts", do.list_facts, "entity"),
    Command(
        "/history ENTITY", "List an entity's facts, past and present", do.show_history, "entity"
    ),
    Command("/graph ENTITY", "Draw an entity's neighbourhood", do.graph, "entity"),
    Command("/recall ENTITY", "Show the holographic trace's guesses", do.recall, "entity"),
    Command("/sources", "List where the sentences came from", do.sources),
    Command("/stats", "Show counts, the device and memory use", do.stats),
    Command("/undo", "Take back the last change", do.undo),
    Command(
        "/forget WORDS|note ID|ID|PATH",
        "Erase what holds some words, a note, a fact or a file",
        do.forget,
        "entity",
        do.source_names,
        remembered=False,
    ),
    Command("/faded", "Confirm or forget facts that have faded", do.faded),
    Command("/merge ENTITY into ENTITY", "Make two entities one", do.merge, "entity"),
    Command("/alias ENTITY as NAME", "Give an entity another name", do.alias, "entity"),
    Command("/predicate WORDS one|many", "Set how many values a predicate holds", do.predicate),
    Command("/use [NAME]", "List the named memories, or switch", do.use, choices=do.memory_names),
    Command("/reset", "Erase everything in this memory", do.reset),
    Command(
        "/gate [NAME]",
        "Show or set how sure an answer must be",
        do.gate,
        choices=lambda _: get_args(Gate),
    ),
    Command(
        "/mode [NAME]",
        "Show or set how freely answers are worded",
        do.mode,
        choices=lambda _: get_args(Mode),
    ),
    Command(
        "/model [NAME]", "List Ollama's local models, or switch", do.model, choices=model_names
    ),
    Command("/help", "List these commands", _help),
    Command("/exit", "Leave, as do exit and Ctrl-D", do.leave, remembered=False),
)
COMMANDS = {command.name: command for command in _TABLE}
