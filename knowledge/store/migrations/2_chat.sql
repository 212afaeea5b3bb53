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

CREATE TABLE votes (
    signature TEXT NOT NULL,
    thread_key TEXT NOT NULL,
    voter TEXT NOT NULL,
    helpful INTEGER NOT NULL,
    voted_at TEXT NOT NULL,
    PRIMARY KEY (signature, thread_key, voter)
);
