"""What each slash command does with its argument."""

from __future__ import annotations

import os.path
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from importlib import resources
from typing import cast, get_args

from hillock.cli import actions, editor, forgetting
from hillock.cli.display import answers, fact_lists, hits, inventory, reasons
from hillock.cli.display.labels import count
from hillock.cli.model_choice import local_model, model_names
from hillock.cli.repl.arguments import flagged, option, pair, paths, unquoted, with_days
from hillock.cli.repl.state import Repl
from hillock.cli.session import Session
from hillock.cli.typed import checked
from hillock.conversation import Conversation
from hillock.english import periods
from hillock.english.text import terms
from hillock.english.utterance import opens_with_chatter, to_forget
from hillock.errors import InputError
from hillock.results import Answer, Citation, Hit
from hillock.settings import Gate, Mode, data_folder, default_db

HITS_SHOWN = 5  # more would scroll the best one off the screen
SETTLE_KEYS = "  y replaces it, n keeps both, Enter decides later"
DEMO_QUESTIONS = (
    "Who runs the Fennick Ferry?",
    "Where does she live?",
    "What does a day ticket cost?",
)


def ask(repl: Repl, argument: str) -> Answer:
    question, source = option(argument, "--source")
    within = source and actions.expand(source)
    reply = actions.ask(repl.session, question, in_talk=True, llm=repl.session.llm, source=within)
    repl.last, repl.last_source, repl.numbered = reply, source, reply.evidence or reply.near_misses
    return reply


def ask_or_keep(repl: Repl, line: str) -> None:
    """For a line that could be a question or a note. It is a question only if it is answered."""
    if periods.closing(line) and not _is_asking(_tried(repl, line), line):
        _tell(repl, line)
        return
    reply = ask(repl, line)
    if not reply.refused and _is_asking(reply, line):
        repl.reader.remember(line)
    elif (
        reply.reason == "not a question"
        or (keep := repl.reader.offer("Keep the line as a note?")) is None
    ):
        repl.session.screen.notice(f"Not kept. This keeps it: /tell {line}")
    elif keep:
        _tell(repl, line)


def search(repl: Repl, argument: str) -> None:
    words, exact, limit, source = argument, False, None, None
    for _ in range(3):  # each option may stand behind the others
        words, exact = (words, exact) if exact else flagged(words, "--exact")
        words, limit = (words, limit) if limit else option(words, "--limit")
        words, source = (words, source) if source else option(words, "--source")
    most = HITS_SHOWN if limit is None else _number(limit, actions.MAX_HITS)
    source = source and actions.expand(source)
    found = actions.search(repl.session, unquoted(words), source, most, exact=exact)
    repl.numbered = found
    actions.show_hits(repl.session, found)


def more(repl: Repl, number: str) -> None:
    cited = _numbered(repl, number)
    sections = [] if cited.passage is None else repl.session.memory.around(cited.passage)
    # After a /sync or an /undo, the id may have gone to a passage from somewhere else.
    if not any(section.source == cited.source for section in sections):
        raise InputError("No text is stored around that. /open opens its file, if it has one.")
    hits.around(repl.session.screen, sections, cited)


def open_file(repl: Repl, number: str) -> None:
    editor.open_file(repl.session.screen, _numbered(repl, number))


def tell(repl: Repl, argument: str) -> None:
    """`--date` counts only at the start, since a note may well end in "git log --date short"."""
    dated = argument.startswith("--date")
    statement, typed = option(argument, "--date") if dated else (argument, None)
    day = None if typed is None else actions.one_day(typed)
    tell_or_forget(repl, statement, day)


def tell_or_forget(repl: Repl, line: str, day: date | None = None) -> None:
    if (matter := to_forget(line)) is None:
        _tell(repl, line, day)
    elif actions.forget_as_told(repl.session, matter, ask=True):
        repl.start_afresh()


def tell_unless_chat(repl: Repl, line: str) -> None:
    """Only the reader can tell that "Thanks, that helps." is no statement."""
    may_be_chat = opens_with_chatter(line) and to_forget(line) is None
    if may_be_chat and _tried(repl, line).reason == "not a question":
        answers.pointer(repl.session.screen)
        repl.session.screen.notice(f"Not kept. This keeps it: /tell {line}")
    else:
        tell_or_forget(repl, line)


def list_notes(repl: Repl, argument: str) -> None:
    words, since, until = with_days(argument)
    actions.list_notes(repl.session, words or None, since, until)


def agenda(repl: Repl, argument: str) -> None:
    """`/agenda next week` gives the first day and the last at once."""
    period, since, until = with_days(argument)
    actions.show_agenda(repl.session, since or period or None, until or period or None)


def todo(repl: Repl, _: str) -> None:
    actions.list_tasks(repl.session)


def done(repl: Repl, argument: str) -> None:
    if not (given := re.fullmatch(r"(?:task\s+)?(\d{1,18})", argument)):
        raise InputError(f"{argument!r} is not a task's id. /todo shows the ids.")
    actions.done(repl.session, int(given[1]))


def edit(repl: Repl, argument: str) -> None:
    session = repl.session
    given = re.fullmatch(r"(?:note\s+)?(\d{1,18})(?:\s+(.+))?", argument, re.DOTALL)
    note = (
        next((n for n in session.memory.notes() if n.id == int(given[1])), None) if given else None
    )
    if given is None or note is None:
        raise InputError(f"There is no note {argument.split()[0]}. /notes shows each note's id.")
    text = (given[2] or repl.reader.revise(note.text)).strip()
    if text in ("", note.text):
        session.screen.line(f"Note {note.id} is unchanged. `/forget note {note.id}` erases it.")
        return
    session.need_models()
    learned = session.memory.edit(note.id, checked(text))
    repl.start_afresh()
    session.screen.line((f"Edited note {note.id}.", "green"))
    decide = partial(repl.reader.keystroke, SETTLE_KEYS)
    actions.show_learned(session, replace(learned, note=None), decide, "/settle")


def settle(repl: Repl, argument: str) -> None:
    given = re.fullmatch(r"(\d{1,18})\s+(yes|y|no|n)", argument.lower())
    if given is None:
        raise InputError("Give a replacement's number and then yes or no, as in: /settle 3 yes")
    actions.settle(repl.session, int(given[1]), given[2].startswith("y"))


def ingest(repl: Repl, argument: str) -> None:
    rest, restore = flagged(argument, "--restore")
    actions.ingest(repl.session, paths(rest), restore=restore)


def import_file(repl: Repl, argument: str) -> None:
    rest, restore = flagged(argument, "--restore")
    for path in paths(rest):
        actions.import_file(repl.session, path, restore=restore)


def sync(repl: Repl, _: str) -> None:
    actions.sync(repl.session)


def demo(repl: Repl, _: str) -> None:
    with resources.as_file(resources.files("hillock") / "data" / "demo.md") as path:
        actions.ingest(repl.session, [str(path)], restore=True)
    repl.session.screen.line("Try:  " + "  ".join(DEMO_QUESTIONS))
    repl.session.screen.line(("`/forget demo.md` takes the sample out again.", "dim"))


def why(repl: Repl, _: str) -> None:
    if repl.last is None:
        raise InputError("There is no verdict to explain. Ask a question first.")
    reasons.why(repl.session.screen, repl.last, repl.last_source)


def list_facts(repl: Repl, entity: str) -> None:
    actions.list_facts(repl.session, unquoted(entity) or None)


def show_history(repl: Repl, entity: str) -> None:
    actions.show_history(repl.session, unquoted(entity))


def graph(repl: Repl, entity: str) -> None:
    actions.show_tree(repl.session, unquoted(entity))


def recall(repl: Repl, entity: str) -> None:
    with repl.session.screen.busy("Building the trace"):
        guesses = repl.session.memory.recall(unquoted(entity))
    fact_lists.guesses(repl.session.screen, guesses)


def sources(repl: Repl, _: str) -> None:
    inventory.sources(repl.session.screen, repl.session.memory.sources())


def stats(repl: Repl, _: str) -> None:
    from hillock.models.runtime import device

    actions.show_stats(repl.session, device())


def undo(repl: Repl, _: str) -> None:
    repl.session.screen.line(repl.session.memory.undo())


def forget(repl: Repl, argument: str) -> None:
    """A fact's id is that fact, a source's name is that source, and anything else is words."""
    session = repl.session
    explicit = re.fullmatch(r"(?:--)?(fact|entity|source|words|note(?=\s+\d+$))\s+(.+)", argument)
    kind, target = explicit.groups() if explicit else ("", argument)
    target = unquoted(target)
    number = re.fullmatch(r"(#?)(\d{1,18})", target)
    if number and kind == "note":
        erased = forgetting.forget(session, note=int(number[2]))
    elif number and (
        kind == "fact" or (not kind and (number[1] or _is_fact(session, int(target))))
    ):
        if not (kind or number[1]):
            session.screen.notice(f"This is fact {target}. A note is `/forget note {target}`.")
        erased = forgetting.forget(session, fact=int(number[2]))
    elif kind in ("fact", "note"):
        raise InputError(f"{target!r} is not a {kind}'s id. /{kind}s shows the ids.")
    elif kind == "entity":
        erased = forgetting.forget(session, entity=target)
    elif kind != "words" and ((source := _source(session, target)) or kind):
        erased = forgetting.forget(session, source=source or actions.expand(target))
    else:
        erased = forgetting.forget(session, words=target)
    if erased:
        repl.start_afresh()


def faded(repl: Repl, _: str) -> None:
    session = repl.session
    found = session.memory.faded()
    session.screen.line(f"{count(len(found), 'faded fact')}.")
    for fact in found:
        age = f" strength {fact.strength:.2f}, last confirmed {fact.confirmed[:10]}"
        fact_lists.listed(session.screen, fact, (age, "dim"))
        choice = session.reply("(c)onfirm, (f)orget, (s)kip or (q)uit?").strip().lower()
        if choice in ("q", "quit"):
            return
        if choice in ("c", "confirm"):
            session.screen.line(("Confirmed: ", "green"), session.memory.confirm(fact.id).text)
        elif choice in ("f", "forget") and forgetting.forget(session, fact=fact.id):
            repl.start_afresh()


def merge(repl: Repl, argument: str) -> None:
    name, into = pair(argument, "into")
    repl.session.memory.merge(name, into)
    repl.session.screen.line(f"Merged {name} into {into}.")


def alias(repl: Repl, argument: str) -> None:
    name, other = pair(argument, "as")
    repl.session.memory.alias(name, other)
    repl.session.screen.line(f"{other} now names {name} too.")


def predicate(repl: Repl, argument: str) -> None:
    words, _, number = argument.rpartition(" ")
    if not words or number not in ("one", "many"):
        raise InputError("Give a predicate and then one or many, as in: /predicate works at many")
    repl.session.memory.set_many(unquoted(words.strip()), number == "many")
    holds = "many values" if number == "many" else "one value, so a newer one replaces it"
    repl.session.screen.line(f'"{unquoted(words.strip())}" now holds {holds}.')


def use(repl: Repl, name: str) -> None:
    session = repl.session
    if name:
        path = default_db(name)
        new = not path.exists()
        session.switch(path)
        repl.start_afresh()
        session.screen.line(f"{'Created' if new else 'Using'} the memory {name}.")
    else:
        session.screen.line(f"In use: {session.path}")
        session.screen.line(f"Named memories: {', '.join(memory_names(session)) or 'none'}")


def reset(repl: Repl, _: str) -> None:
    session = repl.session
    held = session.memory.stats()
    everything = (
        f"{count(held.facts + held.retired, 'fact')} and {count(held.sentences, 'sentence')}"
    )
    session.screen.line(
        (f"This erases all {everything} in {held.path}, and cannot be undone.", "bold")
    )
    if not session.agrees("Erase?"):
        session.screen.line("Nothing was erased.")
        return
    session.memory.reset()
    repl.start_afresh()
    session.screen.line("The memory is empty.")


def gate(repl: Repl, name: str) -> None:
    session = repl.session
    if name:
        session.change(replace(session.settings, gate=cast(Gate, name)))
    _show_choice(session, "Gate", session.settings.gate, get_args(Gate))


def mode(repl: Repl, name: str) -> None:
    session = repl.session
    if name:
        session.change(replace(session.settings, mode=cast(Mode, name)))
    _show_choice(session, "Mode", session.settings.mode, get_args(Mode))


def model(repl: Repl, name: str) -> None:
    session = repl.session
    chosen = local_model(session, name or session.settings.model)
    if name:
        session.change(replace(session.settings, model=chosen))
    _show_choice(session, "Model", chosen, model_names(session))


def leave(repl: Repl, _: str) -> None:
    raise EOFError


def memory_names(_: Session) -> list[str]:
    return sorted(path.stem for path in data_folder().glob("*.db"))


def source_names(session: Session) -> list[str]:
    return [source.name for source in session.memory.sources() if source.kind in ("file", "import")]


def _tell(repl: Repl, statement: str, day: date | None = None) -> None:
    decide = partial(repl.reader.keystroke, SETTLE_KEYS)
    actions.tell(repl.session, statement, decide, "/settle", day)


def _tried(repl: Repl, line: str) -> Answer:
    """What a line would get as a question. Nothing is shown, and it leaves no trace."""
    repl.session.need_models()
    with repl.session.screen.busy("Reading"):
        return repl.session.memory.ask(
            line, conversation=Conversation(), llm=False, associate=False
        )


def _is_asking(reply: Answer, line: str) -> bool:
    """ "wifi pw sunflower" may well be answered, with the old password, so that is not enough."""
    known = set(terms(" ".join(f"{each.heading} {each.quote}" for each in reply.evidence)))
    is_listing = any(each.route == "computed" for each in reply.candidates[:1])
    return is_listing or (bool(known) and known.issuperset(terms(line)))


def _is_fact(session: Session, fact_id: int) -> bool:
    try:
        return bool(session.memory.forget(fact=fact_id, dry_run=True).facts)
    except InputError:
        return False


def _numbered(repl: Repl, typed: str) -> Citation | Hit:
    if not repl.numbered:
        raise InputError("There is no passage to show. Ask a question or /search first.")
    return repl.numbered[_number(typed or "1", len(repl.numbered)) - 1]


def _number(typed: str, most: int) -> int:
    if not re.fullmatch(r"\d{1,18}", typed) or not 1 <= int(typed) <= most:
        choices = f"a number from 1 to {most:,}" if most > 1 else "1, or no number"
        raise InputError(f"{typed!r} is not one of the choices. Give {choices}.")
    return int(typed)


def _source(session: Session, typed: str) -> str | None:
    """The file or folder that was meant: by its path, or by a name as citations show it."""
    names = source_names(session)
    path = os.path.realpath(actions.expand(typed))
    if path in names or (os.sep in typed and any(n.startswith(path + os.sep) for n in names)):
        return path
    named = [name for name in names if name.endswith(os.sep + typed)]
    if len(named) > 1:
        raise InputError(f"Several sources are called {typed}. Give one of: {', '.join(named)}.")
    return named[0] if named else None


def _show_choice(session: Session, label: str, chosen: str, choices: Sequence[str]) -> None:
    session.screen.line(
        f"{label}: ", (chosen, "bold"), (f" (of {', '.join(choices) or 'none'})", "dim")
    )
