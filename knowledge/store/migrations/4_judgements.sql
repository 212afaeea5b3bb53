-- A maintainer's word on a replayed answer: would this thread have solved that question?
CREATE TABLE judgements (
    question_key TEXT NOT NULL,
    answer_key TEXT NOT NULL,
    is_right INTEGER NOT NULL,
    judged_at TEXT NOT NULL,
    PRIMARY KEY (question_key, answer_key)
);
