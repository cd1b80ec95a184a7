"""Give notes the vectors by which the gate knows what they mean."""

from __future__ import annotations

from hillock.answer.layout import Layout
from hillock.store import sections, vector_index
from hillock.store.database import Database
from hillock.vsa.meaning import close_vector

_AT_ONCE = 200  # notes to a transaction


def fill(db: Database) -> None:
    """Until then, notes from an export or an older format are found by their words alone."""
    with db.read() as c:
        keys = vector_index.notes_without_vector(c)
    for start in range(0, len(keys), _AT_ONCE):
        with db.read() as c:
            notes = sections.load(c, keys[start : start + _AT_ONCE])
        vectors = [close_vector(Layout(note.passages).searchable) for note in notes]
        with db.write() as c:
            for note, vector in zip(notes, vectors, strict=True):
                if sections.load(c, [note.key]) == [note]:  # it may have been erased meanwhile
                    vector_index.set_note(c, note.passages[0].id, vector.tobytes())
            vector_index.mark_changed(c)
