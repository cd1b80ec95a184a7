-- From format 2 to format 3: one verdict on what replaces what, entries, the cells of tables, and
-- a vector for each section.

-- The SimHash of a section or a note. It is NULL from when that changes until the embedder has run.
CREATE TABLE section_vector (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    key INTEGER NOT NULL UNIQUE,
    vector BLOB
);
CREATE INDEX section_waiting ON section_vector (serial) WHERE vector IS NULL;
INSERT INTO section_vector (key, vector) SELECT source_id << 32 | section, max(note)
    FROM search_vector CROSS JOIN passage ON id = passage_id WHERE section NOTNULL GROUP BY 1;
CREATE TRIGGER section_waits AFTER INSERT ON section_changed BEGIN
    UPDATE search_state SET generation = random()
        WHERE EXISTS (SELECT 1 FROM section_vector WHERE key = new.key AND vector NOTNULL);
    DELETE FROM section_vector WHERE key = new.key;
    INSERT INTO section_vector (key) VALUES (new.key);
END;
CREATE TRIGGER section_alters AFTER UPDATE OF text, glosses ON passage
WHEN new.section NOTNULL AND (old.text != new.text OR old.glosses IS NOT new.glosses) BEGIN
    INSERT OR IGNORE INTO section_changed VALUES (new.source_id << 32 | new.section);
END;
-- The passages that a search or a reader may see.
ALTER TABLE search_vector RENAME TO searchable;
ALTER TABLE searchable DROP COLUMN signs;
ALTER TABLE searchable DROP COLUMN note;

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

-- The rows that share a source, a heading and a header. This and the next two are an index.
CREATE TABLE grid (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL REFERENCES source ON DELETE CASCADE,
    heading TEXT NOT NULL,
    labels TEXT NOT NULL,  -- equal for tables that may continue each other
    columns TEXT NOT NULL,  -- JSON: each one's label, and what it holds
    totals TEXT NOT NULL,  -- JSON: the rows that add up others
    erased INTEGER NOT NULL  -- how many rows are blacked out in part
);
CREATE INDEX grid_by_source ON grid (source_id);
CREATE INDEX grid_by_labels ON grid (labels);
CREATE TABLE cell (
    grid_id INTEGER NOT NULL REFERENCES grid ON DELETE CASCADE,
    col INTEGER NOT NULL,
    row INTEGER NOT NULL,  -- its source's id in the high 32 bits, and its passage's position in the low
    text TEXT NOT NULL,
    key TEXT NOT NULL,  -- its stems; empty if it gives no value
    amount TEXT,  -- a decimal, as text so that it stays exact
    unit TEXT,
    first_day TEXT,
    last_day TEXT,
    PRIMARY KEY (grid_id, col, row)
) WITHOUT ROWID;
CREATE TABLE grid_word (
    grid_id INTEGER NOT NULL REFERENCES grid ON DELETE CASCADE,
    word TEXT NOT NULL,  -- a stem
    col INTEGER NOT NULL,  -- -1 for a word of the title or the header
    PRIMARY KEY (grid_id, word, col)
) WITHOUT ROWID;
CREATE INDEX grid_by_word ON grid_word (word);

-- The sources whose rows a write has changed. Their tables are drawn again before it commits.
CREATE TABLE grid_changed (source_id INTEGER PRIMARY KEY);
INSERT INTO grid_changed SELECT DISTINCT source_id FROM passage WHERE kind = 'row';
CREATE TRIGGER grid_loses AFTER DELETE ON passage WHEN old.kind = 'row' BEGIN
    INSERT OR IGNORE INTO grid_changed VALUES (old.source_id);
END;
CREATE TRIGGER grid_alters AFTER UPDATE OF text, glosses, heading, position, kind ON passage
WHEN 'row' IN (old.kind, new.kind) BEGIN
    INSERT OR IGNORE INTO grid_changed VALUES (old.source_id);
END;
CREATE TRIGGER grid_renamed AFTER UPDATE OF name, format ON source
WHEN old.name != new.name OR old.format IS NOT new.format BEGIN
    INSERT OR IGNORE INTO grid_changed SELECT source_id FROM grid WHERE source_id = old.id;
END;
CREATE TRIGGER grid_shows AFTER INSERT ON searchable BEGIN
    INSERT OR IGNORE INTO grid_changed SELECT source_id FROM passage WHERE id = new.passage_id AND kind = 'row';
END;
CREATE TRIGGER grid_hides AFTER DELETE ON searchable BEGIN
    INSERT OR IGNORE INTO grid_changed SELECT source_id FROM passage WHERE id = old.passage_id AND kind = 'row';
END;
