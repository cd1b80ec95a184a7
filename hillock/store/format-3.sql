-- From format 2 to format 3: one verdict on what replaces what, entries, and the cells of tables.

-- The day from which the stretch no longer holds, or NULL if it was a mistake and never did.
ALTER TABLE replacement ADD COLUMN since TEXT;
ALTER TABLE replacement ADD COLUMN settled INTEGER;  -- 1 if the verdict is the user's own word
-- A fact's retired_at, retired_by and held_until now follow from the verdicts on its sentences.
ALTER TABLE fact ADD COLUMN ends TEXT;  -- the last day that its own words give it
-- The rows that undo puts back gain them too: from held_until unless retired, from at, and from verdict.
UPDATE journal SET old_row = json_insert(old_row, '$[#]',
    iif(json_extract(old_row, '$[8]') ISNULL, json_extract(old_row, '$[6]'), NULL)) WHERE target = 'fact';
UPDATE journal SET old_row = json_insert(old_row, '$[#]', substr(json_extract(old_row, '$[7]'), 1, 10),
    '$[#]', nullif(json_extract(old_row, '$[5]') = 'kept', 0)) WHERE target = 'replacement';

ALTER TABLE parked RENAME TO parked_2;
-- What was done to a sentence that has left its file, kept without its words in case it returns.
-- A row is a replacement if it has a verdict, and otherwise the confirmation of a fact.
CREATE TABLE parked (
    id INTEGER PRIMARY KEY,
    digest INTEGER NOT NULL,  -- of the sentence, salted
    start INTEGER NOT NULL,  -- the stretch, or the fact's value
    end INTEGER NOT NULL,
    new_id INTEGER REFERENCES passage ON DELETE SET NULL,
    verdict TEXT CHECK (verdict IN ('replaced', 'unsure', 'kept')),
    weight REAL NOT NULL,  -- the replacement's confidence, or the fact's strength
    at TEXT NOT NULL,  -- when it was decided, or last confirmed
    since TEXT,
    settled INTEGER
);
INSERT INTO parked SELECT id, digest, start, end, new_id, verdict, weight, at, NULL, NULL
    FROM parked_2 WHERE retired_at ISNULL;
DROP TABLE parked_2;
DELETE FROM journal WHERE target = 'parked';
CREATE INDEX parked_by_digest ON parked (digest);
CREATE INDEX parked_by_note ON parked (new_id) WHERE new_id IS NOT NULL;

-- A part of a note or of a dated file. It starts in its passage, and may run on into the next.
-- A passage that has been read for parts has at least one row, if only of the kind ''.
CREATE TABLE entry (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    passage_id INTEGER NOT NULL REFERENCES passage ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('', 'state', 'event', 'plan', 'task')),
    first_day TEXT,  -- on which it happened, is due, or starts to hold
    last_day TEXT,
    time TEXT,  -- HH:MM
    repeats TEXT,  -- an iCalendar rule
    day_start INTEGER,  -- the words that give its day, if any do
    day_end INTEGER
);
CREATE INDEX entry_by_passage ON entry (passage_id);
CREATE INDEX entry_by_day ON entry (kind, last_day) WHERE kind != '';
CREATE TRIGGER entry_loses AFTER UPDATE OF text ON passage WHEN old.text != new.text BEGIN
    DELETE FROM entry WHERE passage_id = old.id;
END;
DROP INDEX passage_open;
