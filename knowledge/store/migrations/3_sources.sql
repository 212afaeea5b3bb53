-- The live sources, and how far each sync has come.
CREATE TABLE sources (
    url TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    newest_change TEXT, -- by the source's own clock; everything older has been seen
    phase TEXT NOT NULL DEFAULT 'idle', -- of the walk through the whole list: idle, listing or checking
    position TEXT, -- the next page of that walk
    rereading INTEGER NOT NULL DEFAULT 0, -- the walk under way is a full pass
    walked_at TEXT,
    reread_at TEXT,
    synced_at TEXT,
    problem TEXT -- why the last sync failed
);

CREATE TABLE source_entries (
    source TEXT NOT NULL,
    number INTEGER NOT NULL, -- the source's own
    key TEXT, -- null for what is left out, such as a pull request
    stamp TEXT, -- what the list showed when it was last read
    listed INTEGER NOT NULL DEFAULT 0, -- met in the latest walk
    announced_at REAL NOT NULL DEFAULT 0, -- when a webhook last had it read
    PRIMARY KEY (source, number)
) WITHOUT ROWID;
CREATE INDEX source_entries_by_key ON source_entries (key);
