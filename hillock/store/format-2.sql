-- From format 1 to format 2: sections, notes, and what notes replace.

-- The format that a file was last read for. `sync` reads one of an older format again.
ALTER TABLE source ADD COLUMN format INTEGER;
-- For a file with speakers, a digest of the setting that said which of them is the user.
ALTER TABLE source ADD COLUMN voice TEXT;

-- The kind of its block: 'prose', 'item', 'list', 'row', 'field', 'code', 'task' for an open one,
-- 'turn', or 'own turn' for the user's. A turn's speaker is its first gloss, so that forgetting a
-- name finds it there.
ALTER TABLE passage ADD COLUMN kind TEXT;
ALTER TABLE passage ADD COLUMN line INTEGER;  -- where it starts in a text file, from 1
-- Equal for the passages of one section or note. The rows of an import have none.
ALTER TABLE passage ADD COLUMN section INTEGER;
ALTER TABLE passage ADD COLUMN said TEXT;  -- the day of a turn
ALTER TABLE passage ADD COLUMN scanned INTEGER;  -- 1 if it was recognised in a picture
UPDATE journal SET old_row = json_insert(old_row, '$[#]', NULL) WHERE target = 'source';
UPDATE journal SET old_row = json_insert(old_row, '$[#]', NULL, '$[#]', NULL)
    WHERE target = 'passage';
CREATE INDEX passage_open ON passage (source_id, section) WHERE kind = 'task';
CREATE INDEX passage_by_section ON passage (source_id, section) WHERE section IS NOT NULL;

-- One thing that was told. Its text, its time and its teller are those of its passages, whose
-- `added_at` keeps the teller's offset from UTC, so that it begins with the teller's own day.
CREATE TABLE note (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    spacing TEXT  -- JSON {start: the white space before that sentence}, where it is not one space
);
ALTER TABLE passage ADD COLUMN note_id INTEGER REFERENCES note;
CREATE INDEX passage_by_note ON passage (note_id) WHERE note_id IS NOT NULL;

UPDATE journal SET old_row = json_insert(old_row, '$[#]', NULL) WHERE target IN ('source', 'passage');
UPDATE journal SET old_row = json_insert(old_row, '$[#]', NULL, '$[#]', NULL, '$[#]', NULL)
    WHERE target = 'passage';

-- A stretch of a passage that a later note replaces or ends. Erasing that note revives nothing.
CREATE TABLE replacement (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    old_id INTEGER NOT NULL REFERENCES passage ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    new_id INTEGER REFERENCES passage ON DELETE SET NULL,
    -- 'unsure' only links the two; 'kept' is the user's word that the old one still holds.
    verdict TEXT NOT NULL CHECK (verdict IN ('replaced', 'unsure', 'kept')),
    confidence REAL NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX replacement_by_old ON replacement (old_id);
CREATE INDEX replacement_by_new ON replacement (new_id);

-- A file that `sync` found deleted, and reads again if it returns.
CREATE TABLE missing (path TEXT PRIMARY KEY) WITHOUT ROWID;

-- What notes had done to a sentence that has left its file, kept without its words in case it
-- returns. A row is a replacement if it has a verdict, and otherwise the state of a fact.
CREATE TABLE parked (
    id INTEGER PRIMARY KEY,
    digest INTEGER NOT NULL,  -- of the sentence, salted
    start INTEGER NOT NULL,  -- the stretch, or the fact's value
    end INTEGER NOT NULL,
    new_id INTEGER REFERENCES passage ON DELETE SET NULL,
    verdict TEXT CHECK (verdict IN ('replaced', 'unsure', 'kept')),
    weight REAL NOT NULL,  -- the replacement's confidence, or the fact's strength
    at TEXT NOT NULL,  -- when it was decided, or last confirmed
    held_until TEXT,
    retired_at TEXT,
    retired_by INTEGER REFERENCES fact ON DELETE SET NULL
);
CREATE INDEX parked_by_digest ON parked (digest);
CREATE INDEX parked_by_note ON parked (new_id) WHERE new_id IS NOT NULL;
CREATE INDEX parked_by_fact ON parked (retired_by) WHERE retired_by IS NOT NULL;

-- The index of words holds stems, already split, so its tokenizer only has to cut at spaces.
-- A section's rowid is its key: its source's id in the high 32 bits, and its number in the low.
CREATE VIRTUAL TABLE section_text USING fts5(body, heading, tokenize = "ascii tokenchars '.,:+#'");
CREATE VIRTUAL TABLE section_term USING fts5vocab(section_text, 'row');
DROP TRIGGER search_removal;
DROP TABLE search_term;
DROP TABLE search_text;
ALTER TABLE search_state RENAME COLUMN passages TO sections;
UPDATE search_state SET sections = 0;

-- For a note's first passage, the SimHash of the whole note. `sync` fills in any that is missing.
ALTER TABLE search_vector ADD COLUMN note BLOB;

-- The sections that a write has changed. They are indexed again before it commits.
CREATE TABLE section_changed (key INTEGER PRIMARY KEY);
CREATE TRIGGER section_loses AFTER DELETE ON passage WHEN old.section IS NOT NULL BEGIN
    INSERT OR IGNORE INTO section_changed VALUES (old.source_id << 32 | old.section);
END;
CREATE TRIGGER section_regroups AFTER UPDATE OF section, heading ON passage
WHEN old.section IS NOT new.section OR old.heading != new.heading BEGIN
    INSERT OR IGNORE INTO section_changed SELECT old.source_id << 32 | number
        FROM (SELECT old.section AS number UNION SELECT new.section) WHERE number IS NOT NULL;
    UPDATE search_state SET generation = random();
END;
CREATE TRIGGER section_shows AFTER INSERT ON search_vector BEGIN
    INSERT OR IGNORE INTO section_changed
        SELECT source_id << 32 | section FROM passage WHERE id = new.passage_id AND section NOTNULL;
END;
CREATE TRIGGER section_hides AFTER DELETE ON search_vector BEGIN
    UPDATE search_state SET generation = random();
    INSERT OR IGNORE INTO section_changed
        SELECT source_id << 32 | section FROM passage WHERE id = old.passage_id AND section NOTNULL;
END;

-- A value that has changed thousands of times is found without reading its history.
CREATE INDEX fact_history ON fact (subject_id, predicate_id, retired_at);
