"""After any mix of changes, each kept note is listed and found, and nothing erased is anywhere.

Each note and each line of a file has a word of its own, by which it is traced.
"""

import random
from datetime import timedelta
from itertools import count

import pytest

from hillock import InputError

PEOPLE = ("Orla", "Pim", "Sefa")
SHAPES = (
    "{who} lives in {word}.",
    "{who} likes {word}.",
    "{who} owns {word}. The roof leaks.",
    "ask {who} about {word}",
    "locker code {word}",
)


class World:
    """A memory, and a plain model of what it must and must not hold."""

    def __init__(self, memory, folder, clock, seed):
        self.memory, self.folder, self.clock = memory, folder, clock
        self.chance, self.numbers = random.Random(seed), count()
        self.notes = {}  # id: (text, its word, its agent)
        self.files = {"stays.txt": {"Zqkeepx": "Ivo owns Zqkeepx."}}  # name: {word: line}
        self.away, self.stored, self.erased = {}, set(), set()
        self.undoable = []  # the notes that `undo` would take back, or None for anything else
        self.write("stays.txt")
        self.ingest()

    def line(self):
        word = "Zq" + "".join("bcdfghjklm"[int(d)] for d in f"{next(self.numbers):03}") + "x"
        return self.chance.choice(SHAPES).format(who=self.chance.choice(PEOPLE), word=word), word

    def write(self, name):
        (self.folder / name).write_text("\n\n".join(self.files[name].values()))

    def pick(self, wanted=lambda agent: True):
        ids = [id_ for id_, note in self.notes.items() if wanted(note[2])]
        return self.chance.choice(ids) if ids else None

    def drop(self, *ids):
        self.erased.update(self.notes.pop(id_)[1] for id_ in ids)
        self.undoable = [id_ for id_ in self.undoable if id_ not in ids]

    def tell(self, agent=None):
        text, word = self.line()
        day = self.clock().date() - timedelta(self.chance.choice((0, 0, 0, 30)))
        id_ = self.memory.tell(text, agent=agent, day=day).note
        self.notes[id_] = text, word, agent
        self.undoable.append(id_)

    def agent_tells(self):
        self.tell(self.chance.choice(("ann", "bot")))

    def edit(self):
        if id_ := self.pick():
            agent, (text, word) = self.notes[id_][2], self.line()
            self.memory.edit(id_, text)
            self.drop(id_)
            self.notes[id_], self.undoable = (text, word, agent), []

    def undo(self):
        if self.undoable:
            self.memory.undo()
            self.drop(self.undoable[-1])

    def forget_note(self):
        if id_ := self.pick():
            self.memory.forget(note=id_)
            self.drop(id_)
            self.undoable = []

    def agent_forgets(self):
        if id_ := self.pick(bool):
            self.memory.forget(note=id_, agent=self.notes[id_][2])
            self.drop(id_)

    def forget_agent(self):
        if id_ := self.pick(bool):
            agent = self.notes[id_][2]
            self.memory.forget(source=f"agent:{agent}")
            self.drop(*(other for other, note in self.notes.items() if note[2] == agent))
            self.undoable = []

    def forget_words(self):
        """Of a file's line, which stays in the file, or of a note of one sentence."""
        told = {word: id_ for id_, (text, word, _) in self.notes.items() if ". " not in text}
        lines = {
            w for lines in self.files.values() for w, text in lines.items() if ". " not in text
        }
        if known := sorted({*told, *(lines & self.stored)} - {"Zqkeepx"}):
            word = self.chance.choice(known)
            self.memory.forget(words=self.chance.choice((word, word.lower())))
            self.drop(*filter(None, [told.get(word)]))
            self.stored.discard(word)
            for lines in self.files.values():
                if word in lines:  # under another key, so that it never counts as stored again
                    lines[f"-{word}"] = lines.pop(word)
            self.erased.add(word)
            self.undoable = []

    def change_file(self):
        name = self.chance.choice(("a.txt", "b.txt"))
        if name in self.away:
            self.files[name] = self.away.pop(name)
        elif name in self.files and self.chance.random() < 0.3:
            self.away[name] = self.files.pop(name)
            (self.folder / name).unlink()
            return
        else:
            lines = self.files.setdefault(name, {})
            if len(lines) > 1:
                del lines[self.chance.choice(sorted(lines))]
            lines.update(self.line()[::-1] for _ in range(2))
        self.write(name)

    def ingest(self):
        self.memory.ingest(self.folder)
        self.sync()

    def sync(self):
        assert not self.memory.sync().failed
        now = {word for lines in self.files.values() for word in lines if word[0] != "-"}
        self.erased = (self.erased | self.stored) - now
        self.stored, self.undoable = now, []


WEIGHTS = {
    "tell": 7,
    "agent_tells": 4,
    "edit": 2,
    "undo": 3,
    "forget_note": 1,
    "agent_forgets": 3,
    "forget_agent": 0.5,
    "forget_words": 1.5,
    "change_file": 4,
    "ingest": 0.5,
    "sync": 2,
}


@pytest.mark.parametrize("seed", range(3))
def test_kept_notes_are_found_and_erased_words_are_nowhere(
    memory, tmp_path, clock, scripted, in_bytes, seed
):
    world, story = World(memory, tmp_path, clock, seed), []
    for step in range(1, 41):
        clock.advance(hours=world.chance.choice((0, 0, 30)))
        story += world.chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
        getattr(world, story[-1])()

        listed = {note.id: note.text for note in memory.notes()}
        assert listed == {id_: note[0] for id_, note in world.notes.items()}, story
        assert in_bytes(memory, *world.erased) == [], story
        exported = "".join(memory.export())
        assert [word for word in world.erased if word in exported] == [], story
        assert [word for word in world.stored if word not in exported] == [], story
        if step % 20:
            continue
        for id_, (text, word, _) in world.notes.items():
            assert [note.id for note in memory.notes(word)] == [id_], story
            assert memory.search(word, limit=1)[0].text == text, story
        questions = ["locker code", "What did I note this year?"]
        questions += [f"Where does {who} live?" for who in PEOPLE]
        said = repr([memory.ask(question, llm=False) for question in questions])
        assert [word for word in world.erased if word in said] == [], story
        assert memory.check() == [], story
    with pytest.raises(InputError):  # whatever is left in the log can be taken back
        while memory.undo():
            assert memory.check() == [], story
