-- A store as schema 5 holds it, with a made-up row in every table.
PRAGMA user_version = 5;
BEGIN TRANSACTION;
CREATE TABLE claims (digest BLOB PRIMARY KEY, claimed_at TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "claims" VALUES(X'EEE77EF93EE56997930B2A3451519F81','2024-03-02T00:00:00+00:00');
CREATE TABLE forgotten (digest TEXT PRIMARY KEY);
INSERT INTO "forgotten" VALUES('09c230669aa97136a1cc54f2257637b6cff458ea0677068382bc958f62c54377');
INSERT INTO "forgotten" VALUES('6da5bfda7ca6410f0ac58dd905ae0e9ac19325e513002aeac4ffe02bc96cc650');
INSERT INTO "forgotten" VALUES('e1d17b0f6f917dff14a393a85f9b1ced');
CREATE TABLE judgements (
    question_key TEXT NOT NULL,
    answer_key TEXT NOT NULL,
    is_right INTEGER NOT NULL,
    judged_at TEXT NOT NULL,
    PRIMARY KEY (question_key, answer_key)
);
INSERT INTO "judgements" VALUES('slack.com/archives/C1/p1700000000000100','forum.example.org/t/812',1,'2024-03-02T00:00:00+00:00');
CREATE TABLE learned_messages (
    platform TEXT NOT NULL,
    message_id TEXT NOT NULL,
    thread_key TEXT NOT NULL,
    channel TEXT NOT NULL,
    chat_thread TEXT,
    PRIMARY KEY (platform, message_id, thread_key)
) WITHOUT ROWID;
INSERT INTO "learned_messages" VALUES('slack','1700000099.000200','slack.com/archives/C1/p1700000000000100','C1','1700000000.000100');
CREATE TABLE marks (thread_key TEXT PRIMARY KEY, post_number INTEGER, marked_at TEXT NOT NULL);
INSERT INTO "marks" VALUES('forum.example.org/t/812',3,'2024-03-02T00:00:00+00:00');
CREATE TABLE pending_solutions (
    thread_key TEXT PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    message_id TEXT NOT NULL,
    chat_thread TEXT,
    marked_by TEXT NOT NULL,
    marked_at TEXT NOT NULL
);
INSERT INTO "pending_solutions" VALUES('slack.com/archives/C1/p1700000000000100','f780f01dd8a3a324','1700000199.000300','1700000000.000100','b458b905584c502c7e09e3b165a6d8d6','2024-03-02T00:00:00+00:00');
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
INSERT INTO "questions" VALUES(1,'2024-03-02T00:00:00+00:00','slack','slack:C1','undefined reference to dlopen','loader.c:(.text+0x1a): undefined reference to `dlopen''','answer','forum.example.org/t/812');
CREATE TABLE replies (
    token TEXT PRIMARY KEY,
    made_at TEXT NOT NULL,
    question_id INTEGER,
    asker TEXT NOT NULL,
    log_author TEXT,
    outline BLOB NOT NULL
);
INSERT INTO "replies" VALUES('00112233aabbccdd','2024-03-02T00:00:00+00:00',1,'b458b905584c502c7e09e3b165a6d8d6','c798b1424ab7e773763527d665b5f57e',CAST('{"verdict":"answer","error":{"line":1,"text":"loader.c:(.text+0x1a): undefined reference to `dlopen''","message":"loader.c:(.text+0x1a): undefined reference to `dlopen''","tool":"ld","signature":"undefined reference to dlopen","names":["dlopen"],"score":0.95},"shown":[["forum.example.org/t/812",0.9,{"name":"gcc","asked":"13.1","thread":"9.4"}]],"others":[["slack.com/archives/C1/p1700000000000100",0.2,null]]}' AS BLOB));
CREATE TABLE solutions (
    thread_key TEXT PRIMARY KEY,
    message_id TEXT NOT NULL,
    marked_by TEXT NOT NULL,
    marked_at TEXT NOT NULL
);
INSERT INTO "solutions" VALUES('slack.com/archives/C1/p1700000000000100','1700000099.000200','b458b905584c502c7e09e3b165a6d8d6','2024-03-02T00:00:00+00:00');
CREATE TABLE source_entries (
    source TEXT NOT NULL,
    number INTEGER NOT NULL, -- the source's own
    key TEXT, -- null for what is left out, such as a pull request
    stamp TEXT, -- what the list showed when it was last read
    listed INTEGER NOT NULL DEFAULT 0, -- met in the latest walk
    announced_at REAL NOT NULL DEFAULT 0, -- when a webhook last had it read
    PRIMARY KEY (source, number)
) WITHOUT ROWID;
INSERT INTO "source_entries" VALUES('https://forum.example.org',812,'forum.example.org/t/812','three posts',0,1.5);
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
INSERT INTO "sources" VALUES('https://forum.example.org','discourse','2024-03-01T00:00:00Z','listing','2',1,'2024-03-01T00:00:00Z','2024-03-01T00:00:00Z','2024-03-01T00:00:00Z','The forum did not answer.');
CREATE TABLE state (id TEXT NOT NULL, revision INTEGER NOT NULL);
INSERT INTO "state" VALUES('3ada0221473e7f12333c88d9ec378161',8);
CREATE TABLE synced_threads (thread_key TEXT PRIMARY KEY, stamp BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "synced_threads" VALUES('slack.com/archives/C1/p1700000000000100',X'03EFF7D44392A6BAB4FF8BAC1CC557B1');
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
INSERT INTO "threads" VALUES(1,'forum.example.org/t/812','https://forum.example.org','thread','Link fails',6,0,CAST('{"id":"812","title":"Link fails","posts":[{"number":1,"body":"undefined reference to `dlopen''","author":"ada","created_at":"2024-03-01T00:00:00Z"},{"number":2,"body":"Clean the build.","author":"bö","accepted":true,"bot":true},{"number":3,"body":"Add `-ldl`.","author":"cy","url":"https://forum.example.org/t/link-fails/812/3","reply_to":1,"score":2,"staff":true,"source_id":"9003","author_id":"7","licence":"CC BY-SA 4.0"}],"url":"https://forum.example.org/t/link-fails/812","closed":true,"close_reason":"duplicate","duplicate_of":"https://forum.example.org/t/7","tagged_solved":true,"tags":["build"]}' AS BLOB));
INSERT INTO "threads" VALUES(2,'forum.example.org/t/14','https://forum.example.org','thread','',7,1,NULL);
INSERT INTO "threads" VALUES(3,'slack.com/archives/C1/p1700000000000100','slack','thread','The packer hangs',3,0,CAST('{"id":"slack:C1:1","title":"The packer hangs","posts":[{"number":1,"body":"The packer hangs.","author":"ada"}],"url":"https://acme.slack.com/archives/C1/p1700000000000100","fix_rejected":true,"audience":"slack:C1","partial":true}' AS BLOB));
INSERT INTO "threads" VALUES(4,'id:title:1','file','title','Window icon',4,0,CAST('{"id":"title:1","title":"Window icon","kind":"title","listed_at":"2024-03-01T00:00:00Z","listed_replies":4}' AS BLOB));
INSERT INTO "threads" VALUES(5,'id:note:1','file','note','Old cache',5,0,CAST('{"id":"note:1","title":"Old cache","posts":[{"number":1,"body":"The cache is stale."},{"number":2,"body":"Delete it.","accepted":true}],"kind":"note"}' AS BLOB));
CREATE TABLE unprompted (channel TEXT NOT NULL, person TEXT NOT NULL, spoken_at TEXT NOT NULL);
INSERT INTO "unprompted" VALUES('slack:C1','b458b905584c502c7e09e3b165a6d8d6','2024-03-02T00:00:00+00:00');
CREATE TABLE votes (
    signature TEXT NOT NULL,
    thread_key TEXT NOT NULL,
    voter TEXT NOT NULL,
    helpful INTEGER NOT NULL,
    voted_at TEXT NOT NULL,
    PRIMARY KEY (signature, thread_key, voter)
);
INSERT INTO "votes" VALUES('undefined reference to dlopen','forum.example.org/t/812','b458b905584c502c7e09e3b165a6d8d6',1,'2024-03-02T00:00:00+00:00');
CREATE INDEX threads_by_revision ON threads (revision);
CREATE INDEX threads_by_source ON threads (source, removed);
CREATE INDEX questions_by_time ON questions (asked_at);
CREATE INDEX learned_messages_by_thread ON learned_messages (thread_key);
CREATE INDEX source_entries_by_key ON source_entries (key);
CREATE INDEX threads_by_title ON threads (kind, title COLLATE NOCASE);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('threads',5);
INSERT INTO "sqlite_sequence" VALUES('questions',1);
COMMIT;
