CREATE TABLE judgements (
    question_key TEXT NOT NULL,
    answer_key TEXT NOT NULL,
    is_right INTEGER NOT NULL,
    PRIMARY KEY (question_key, answer_key)
);
