-- Published text used to get the masks of a paste. A source that shows one of them is due for a full pass.
UPDATE sources SET reread_at = NULL, rereading = 0 WHERE url IN (
    SELECT source FROM (SELECT source, lower(CAST(record AS TEXT)) AS text FROM threads WHERE NOT removed)
    WHERE instr(text, '[redacted]') OR instr(text, '/user') OR instr(text, '\user')
);
