-- What came from a chat's open channels had no audience, and was shown to anyone. It now stays in its workspace or
-- server. The bot opens it again for the channels in `public_channels`.
UPDATE threads SET revision = (SELECT revision FROM state) + number, record = CAST(json_set(
    CAST(record AS TEXT), '$.audience', CASE
        WHEN key GLOB 'discord.com/channels/@me/*' THEN 'discord:@me'
        WHEN key GLOB 'discord.com/*' THEN 'open:discord:' || substr(key, 22, instr(substr(key, 22), '/') - 1)
        ELSE 'open:slack/' || substr(key, 20, instr(substr(key, 20), '/') - 1)
    END
) AS BLOB)
WHERE (key GLOB 'discord.com/channels/*/*' OR key GLOB 'slack.com/archives/*/*') AND kind IN ('thread', 'title')
AND NOT removed AND json_extract(CAST(record AS TEXT), '$.audience') IS NULL;
UPDATE state SET revision = max(revision, (SELECT coalesce(max(revision), 0) FROM threads));

UPDATE questions SET audience = 'open:' || platform || CASE
    WHEN platform = 'slack' THEN coalesce('/' || channel, '')
    WHEN message_url GLOB 'https://discord.com/channels/*/*'
        THEN ':' || substr(message_url, 30, instr(substr(message_url, 30), '/') - 1)
    ELSE ''
END WHERE audience IS NULL AND platform IN ('discord', 'slack');
