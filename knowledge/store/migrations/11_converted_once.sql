-- A vote has one signature. Where its message alone reads differently from its paste, that is the paste's.
UPDATE OR REPLACE votes SET signature = cast_as, error = NULL WHERE signature != cast_as AND EXISTS (
    SELECT 1 FROM questions WHERE signature = cast_as AND asked_at >= (SELECT changed_at FROM signing)
);
DROP INDEX votes_by_first_signature;
ALTER TABLE votes DROP COLUMN cast_as;

-- The votes from before this time may be signed with only a part of their error. The next signing completes them.
ALTER TABLE signing RENAME COLUMN changed_at TO partial_before;
UPDATE signing SET reader = 0, partial_before = iif(partial_before = '', '9999', partial_before);

-- A fix's id was `KEY POST.PART`, and is now `KEY POST`. That of a built-in text is its key, and stays.
UPDATE judgements SET fix_id = rtrim(rtrim(fix_id, '0123456789'), '.')
WHERE fix_id != answer_key AND fix_id GLOB '* [0-9]*.[0-9]*';

UPDATE replies SET outline = CAST(outline AS TEXT);
CREATE TEMP TABLE offered (token TEXT, list TEXT, place INTEGER, id TEXT, key TEXT, PRIMARY KEY (token, list, place));
INSERT INTO offered
SELECT token, lists.key, item.key,
       iif(lists.key = 'tried', item.value, json_extract(item.value, '$[0]')),
       iif(lists.key = 'tried', NULL, json_extract(item.value, '$[1]'))
FROM replies, json_each(outline) AS lists, json_each(outline, lists.fullkey) AS item
WHERE lists.key IN ('fixes', 'alternatives', 'tried');
UPDATE offered SET id = rtrim(rtrim(id, '0123456789'), '.') WHERE id IS NOT key AND id GLOB '* [0-9]*.[0-9]*';
-- Two parts of one post are now one fix. Those that were shown keep their places, since buttons count them.
DELETE FROM offered WHERE list = 'alternatives' AND EXISTS (
    SELECT 1 FROM offered AS other WHERE other.token = offered.token AND other.id = offered.id
    AND (other.list != 'alternatives' OR other.place < offered.place)
);
UPDATE replies SET outline = json_set(
    outline,
    '$.fixes', json((SELECT json_group_array(json_array(id, key)) FROM (
        SELECT id, key FROM offered WHERE token = replies.token AND list = 'fixes' ORDER BY place))),
    '$.alternatives', json((SELECT json_group_array(json_array(id, key)) FROM (
        SELECT id, key FROM offered WHERE token = replies.token AND list = 'alternatives' ORDER BY place))),
    '$.tried', json((SELECT json_group_array(id) FROM (
        SELECT id FROM offered WHERE token = replies.token AND list = 'tried' ORDER BY place)))
);
DROP TABLE offered;

-- Before fixes had ids, the quoted thread was the first one `shown` by an answer, or else the `note`.
UPDATE replies SET outline = json_set(json_remove(outline, '$.shown[0]'), '$.note', json_extract(outline, '$.shown[0]'))
WHERE json_extract(outline, '$.verdict') = 'answer' AND json_array_length(outline, '$.fixes') = 0
AND json_array_length(outline, '$.shown') > 0;
UPDATE replies SET outline = json_set(
    outline, '$.fixes', json_array(json_array(json_extract(outline, '$.note[0]'), json_extract(outline, '$.note[0]')))
) WHERE json_array_length(outline, '$.fixes') = 0 AND json_type(outline, '$.note') = 'array';
UPDATE replies SET outline = CAST(json_remove(outline, '$.note') AS BLOB);
