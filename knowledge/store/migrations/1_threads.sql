-- `revision` rises with every change to a thread, so that the index can ask what is new.
CREATE TABLE state (id TEXT NOT NULL, revision INTEGER NOT NULL);
INSERT INTO state VALUES (lower(hex(randomblob(16))), 0);

CREATE TABLE threads (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    revision INTEGER NOT NULL,
    removed INTEGER NOT NULL DEFAULT 0,
    record BLOB -- the thread as JSON; null once removed
);
CREATE INDEX threads_by_revision ON threads (revision);
CREATE INDEX threads_by_source ON threads (source, removed);
CREATE INDEX threads_by_title ON threads (title COLLATE NOCASE);

-- A maintainer's word on which post is the fix. Null: none is.
CREATE TABLE marks (thread_key TEXT PRIMARY KEY, post_number INTEGER, marked_at TEXT NOT NULL);

-- Only hashes, so that the list does not keep what it was told to forget.
CREATE TABLE forgotten (digest TEXT PRIMARY KEY);
