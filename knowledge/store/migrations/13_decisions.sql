-- Why a post is not taken at its word. See `Post.doubt`.
CREATE TABLE doubts (
    thread_key TEXT NOT NULL,
    post_number INTEGER NOT NULL,
    doubt TEXT NOT NULL,
    noted_at TEXT NOT NULL,
    PRIMARY KEY (thread_key, post_number)
);

-- `approved`: a moderator made or approved the mark. `words` is the digest of the text that was proposed.
ALTER TABLE solutions ADD COLUMN approved INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pending_solutions ADD COLUMN words TEXT;

-- A vote is on one text, by an asker, a bystander or a moderator. The votes so far stay on their whole thread.
DROP TRIGGER votes_lose_a_deleted_text;
ALTER TABLE votes RENAME TO thread_votes;
CREATE TABLE votes (
    signature TEXT NOT NULL,
    thread_key TEXT NOT NULL,
    voter TEXT NOT NULL,
    helpful INTEGER NOT NULL,
    voted_at TEXT NOT NULL,
    error TEXT,
    fix_id TEXT NOT NULL DEFAULT '',
    role TEXT NOT NULL DEFAULT 'asker',
    PRIMARY KEY (signature, thread_key, fix_id, voter)
);
INSERT INTO votes (signature, thread_key, voter, helpful, voted_at, error)
SELECT signature, thread_key, voter, helpful, voted_at, error FROM thread_votes;
DROP TABLE thread_votes;
CREATE TRIGGER votes_lose_a_deleted_text AFTER DELETE ON questions BEGIN
    UPDATE votes SET error = NULL WHERE signature = old.signature AND instr(error, old.error)
    AND NOT EXISTS (SELECT 1 FROM questions WHERE signature = old.signature AND error = old.error);
END;
