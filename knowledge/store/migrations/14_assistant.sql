-- Today's calls to the language model, for its caps.
CREATE TABLE model_calls (day TEXT NOT NULL, person TEXT);
CREATE TABLE model_checks (subject TEXT PRIMARY KEY, outcome BLOB NOT NULL);
CREATE TABLE suggestions (
    key TEXT NOT NULL, text TEXT NOT NULL, title TEXT NOT NULL, url TEXT, audience TEXT,
    error TEXT NOT NULL, person TEXT NOT NULL, made_at TEXT NOT NULL, confirmed_at TEXT, PRIMARY KEY (key, person)
);
