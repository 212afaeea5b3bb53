-- Of a question only the masked error is kept. `audience` names the private channel or direct message that it
-- came from; such a row must not be shown anywhere else.
CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    asked_at TEXT NOT NULL,
    platform TEXT NOT NULL,
    audience TEXT,
    signature TEXT,
    error TEXT,
    verdict TEXT NOT NULL,
    thread_key TEXT
);
CREATE INDEX questions_by_time ON questions (asked_at);

-- Here and below, a person is a hash of their user id. `signature` is empty for a question with no error.
CREATE TABLE votes (
    signature TEXT NOT NULL,
    thread_key TEXT NOT NULL,
    voter TEXT NOT NULL,
    helpful INTEGER NOT NULL,
    voted_at TEXT NOT NULL,
    PRIMARY KEY (signature, thread_key, voter)
);

-- What the buttons of a reply need. `outline` is JSON: the masked error and the keys of the matches.
CREATE TABLE replies (
    token TEXT PRIMARY KEY,
    made_at TEXT NOT NULL,
    question_id INTEGER,
    asker TEXT NOT NULL,
    log_author TEXT,
    outline BLOB NOT NULL
);

-- Hashes of what has been said once and must not be said again.
CREATE TABLE claims (digest BLOB PRIMARY KEY, claimed_at TEXT NOT NULL) WITHOUT ROWID;

-- The last hour's unprompted answers, for the rate caps.
CREATE TABLE unprompted (channel TEXT NOT NULL, person TEXT NOT NULL, spoken_at TEXT NOT NULL);

-- "Mark as solution". A mark that waits for a moderator has a token, which its buttons carry.
CREATE TABLE solutions (
    thread_key TEXT PRIMARY KEY,
    message_id TEXT NOT NULL,
    marked_by TEXT NOT NULL,
    marked_at TEXT NOT NULL
);
CREATE TABLE pending_solutions (
    thread_key TEXT PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    message_id TEXT NOT NULL,
    chat_thread TEXT,
    marked_by TEXT NOT NULL,
    marked_at TEXT NOT NULL
);

-- Which stored thread a chat message went into, so that its edit or deletion can follow.
-- The key's columns come first, or the integrity check of SQLite 3.40 finds nulls that are not there.
CREATE TABLE learned_messages (
    platform TEXT NOT NULL,
    message_id TEXT NOT NULL,
    thread_key TEXT NOT NULL,
    channel TEXT NOT NULL,
    chat_thread TEXT,
    PRIMARY KEY (platform, message_id, thread_key)
) WITHOUT ROWID;
CREATE INDEX learned_messages_by_thread ON learned_messages (thread_key);

-- A hash of how a chat thread stood in its channel's listing when a sync last read it.
CREATE TABLE synced_threads (thread_key TEXT PRIMARY KEY, stamp BLOB NOT NULL) WITHOUT ROWID;
