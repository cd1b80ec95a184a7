-- Format 1. Times are ISO 8601 text in UTC; days are YYYY-MM-DD.

CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- A folder that `sync` follows.
CREATE TABLE folder (path TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE source (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('file', 'import', 'user', 'agent')),
    name TEXT NOT NULL UNIQUE,  -- an absolute path, 'user' or 'agent:NAME'
    title TEXT NOT NULL DEFAULT '',
    digest TEXT,  -- of the file's bytes
    signature TEXT,  -- device, inode, size and times: while they hold, the file is not opened
    dated TEXT,
    added_at TEXT NOT NULL
);
CREATE INDEX source_by_digest ON source (digest);

-- One sentence, table row or imported line.
CREATE TABLE passage (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL REFERENCES source ON DELETE CASCADE,
    position INTEGER NOT NULL,  -- order in its source
    text TEXT NOT NULL,
    added_at TEXT NOT NULL,
    unit TEXT,  -- digest of the run of blocks that was parsed together
    unit_block INTEGER,  -- which block of that run holds it
    reading TEXT,  -- digest of the sentence with its claims: an edit nearby leaves it in place
    block INTEGER,  -- equal for the sentences of one paragraph or statement
    start INTEGER,  -- offset in that block
    heading TEXT NOT NULL DEFAULT '',  -- title and heading path, joined by ' > '
    page INTEGER,
    glosses TEXT,  -- JSON [[start, end, text]]: resolved pronouns and column headers
    doubts TEXT  -- JSON [[start, end, why]]: denied, hedged or former stretches
);
CREATE INDEX passage_by_source ON passage (source_id, position);

-- Ids are never reused, because a conversation may still hold a forgotten entity's.
CREATE TABLE entity (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    kind TEXT NOT NULL DEFAULT '',
    proper INTEGER NOT NULL DEFAULT 1,
    role TEXT NOT NULL DEFAULT ''
);

-- A folded spelling. A short one ("curie", "key") may belong to several entities.
CREATE TABLE alias (
    key TEXT NOT NULL,
    entity_id INTEGER NOT NULL REFERENCES entity ON DELETE CASCADE,
    short INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (key, entity_id)
) WITHOUT ROWID;
CREATE INDEX alias_by_entity ON alias (entity_id);

-- The registry: what a relation means, however it is worded.
CREATE TABLE relation (
    name TEXT PRIMARY KEY,
    definition TEXT NOT NULL  -- JSON: wordings, inverses, symmetry, value kinds, one or many
) WITHOUT ROWID;

-- A wording that some fact uses, and the relation that it stands for.
CREATE TABLE predicate (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    relation TEXT NOT NULL,  -- a registry name, or the wording's own stem when it is open
    inverted INTEGER NOT NULL DEFAULT 0,  -- its subject is the relation's object
    many INTEGER,  -- set by the user: 1 for many values, 0 for one
    label TEXT NOT NULL DEFAULT '',  -- as an imported table spelt it
    UNIQUE (name, relation, label)
);
CREATE INDEX predicate_by_relation ON predicate (relation);

CREATE TABLE fact (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    subject_id INTEGER NOT NULL REFERENCES entity,
    predicate_id INTEGER NOT NULL REFERENCES predicate,
    object_id INTEGER REFERENCES entity,
    stance TEXT NOT NULL DEFAULT 'affirmed' CHECK (stance IN ('affirmed', 'denied', 'hedged')),
    held_from TEXT,
    held_until TEXT,
    recorded_at TEXT NOT NULL,
    retired_at TEXT,
    retired_by INTEGER REFERENCES fact ON DELETE SET NULL,
    strength REAL NOT NULL DEFAULT 1.0,  -- as of confirmed_at
    confirmed_at TEXT NOT NULL
);
CREATE INDEX fact_by_subject ON fact (subject_id, predicate_id, object_id);
CREATE INDEX fact_by_object ON fact (object_id, predicate_id);
CREATE INDEX fact_by_successor ON fact (retired_by) WHERE retired_by IS NOT NULL;
CREATE INDEX fact_retired ON fact (subject_id, object_id) WHERE retired_at IS NOT NULL;

CREATE TABLE qualifier (
    fact_id INTEGER NOT NULL REFERENCES fact ON DELETE CASCADE,
    position INTEGER NOT NULL,
    marker TEXT NOT NULL,  -- a preposition, or empty
    entity_id INTEGER NOT NULL REFERENCES entity,
    PRIMARY KEY (fact_id, position)
) WITHOUT ROWID;
CREATE INDEX qualifier_by_entity ON qualifier (entity_id);

CREATE TABLE support (
    fact_id INTEGER NOT NULL REFERENCES fact ON DELETE CASCADE,
    passage_id INTEGER NOT NULL REFERENCES passage ON DELETE CASCADE,
    start INTEGER NOT NULL,  -- the clause that states the fact
    end INTEGER NOT NULL,
    value_start INTEGER NOT NULL,  -- its object
    value_end INTEGER NOT NULL,
    cue TEXT NOT NULL DEFAULT '',  -- 'corrects', 'updates', 'adds', 'ends', 'former' or empty
    extractor TEXT NOT NULL,
    confidence REAL NOT NULL,
    PRIMARY KEY (fact_id, passage_id)
) WITHOUT ROWID;
CREATE INDEX support_by_passage ON support (passage_id);

-- One row a pair, with a < b.
CREATE TABLE association (
    a INTEGER NOT NULL REFERENCES entity ON DELETE CASCADE,
    b INTEGER NOT NULL REFERENCES entity ON DELETE CASCADE,
    weight REAL NOT NULL,  -- as of `turn`
    turn INTEGER NOT NULL,
    expiry REAL NOT NULL,  -- the turn at which it will have decayed away; sorts as weight does
    PRIMARY KEY (a, b)
) WITHOUT ROWID;
CREATE INDEX association_by_a ON association (a, expiry);
CREATE INDEX association_by_b ON association (b, expiry);
CREATE INDEX association_by_expiry ON association (expiry);

-- A recent change. The events of one batch are undone together.
CREATE TABLE event (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('rows', 'source', 'barrier')),
    summary TEXT NOT NULL,
    batch TEXT NOT NULL,
    source_id INTEGER  -- the source that a 'source' event added
);

-- A row that a 'rows' event changed, as JSON arrays of its columns.
CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    event_id INTEGER NOT NULL REFERENCES event ON DELETE CASCADE,
    target TEXT NOT NULL,  -- its table
    old_row TEXT,  -- NULL for an insert
    new_key TEXT  -- NULL for a delete
);
CREATE INDEX journal_by_event ON journal (event_id);

-- Salted digests of what was forgotten, so that an ingest cannot bring it back.
CREATE TABLE erased (digest INTEGER PRIMARY KEY);

CREATE VIRTUAL TABLE search_text USING fts5(body, heading, tokenize = "ascii tokenchars '.,:+#'");
CREATE VIRTUAL TABLE search_term USING fts5vocab(search_text, 'row');
CREATE TABLE search_vector (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    passage_id INTEGER NOT NULL UNIQUE REFERENCES passage ON DELETE CASCADE,
    signs BLOB NOT NULL
);
-- `generation` changes with every deletion, which tells each process to reload its vectors.
CREATE TABLE search_state (generation INTEGER NOT NULL, passages INTEGER NOT NULL);
INSERT INTO search_state VALUES (random(), 0);
CREATE TRIGGER search_removal AFTER DELETE ON search_vector BEGIN
    DELETE FROM search_text WHERE rowid = old.passage_id;
    UPDATE search_state SET generation = random(), passages = passages - 1;
END;
