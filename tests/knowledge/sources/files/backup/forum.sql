-- A small forum in Discourse's tables, with some of their columns. dump.sql is what PostgreSQL 15 makes of it:
--   createdb forum && psql -f forum.sql forum && pg_dump --schema=public --no-owner --no-privileges forum >dump.sql
CREATE TABLE backup_metadata (id bigserial, name varchar NOT NULL, value varchar);
CREATE TABLE categories (id serial, name varchar(50), "position" int, read_restricted bool, parent_category_id int);
CREATE TABLE users (id int, username varchar(60), name varchar, admin bool, moderator bool, ip_address inet);
CREATE TABLE user_emails (id serial, user_id int, email varchar(513), "primary" bool DEFAULT true);
CREATE TABLE topics (
    id int, title varchar, created_at timestamp DEFAULT '2024-03-21 09:00', updated_at timestamp DEFAULT '2024-03-21 09:00',
    deleted_at timestamp, category_id int, visible bool DEFAULT true, closed bool DEFAULT false,
    bumped_at timestamp DEFAULT '2024-03-22 10:30:00.123456', archetype varchar DEFAULT 'regular', slug varchar
);
CREATE TABLE posts (
    id serial, user_id int, topic_id int, post_number int, raw text, cooked text DEFAULT '<p>SECRET cooked</p>',
    created_at timestamp DEFAULT '2024-03-21 09:00', reply_to_post_number int, deleted_at timestamp,
    like_count int DEFAULT 0, post_type int DEFAULT 1, hidden bool DEFAULT false, user_deleted bool DEFAULT false,
    raw_email text
);
CREATE TABLE tags (id serial, name varchar);
CREATE TABLE topic_tags (id serial, topic_id int, tag_id int);
CREATE TABLE topic_custom_fields (id serial, topic_id int, name varchar(256), value text);
CREATE TABLE discourse_solved_solved_topics (id bigserial, topic_id bigint, answer_post_id int);
CREATE TABLE discourse_solved_topic_answers (id bigserial, solved_topic_id bigint, answer_post_id bigint);
CREATE TABLE chat_messages (id bigserial, message text);

INSERT INTO backup_metadata (name, value) VALUES ('base_url', 'https://forum.example.org'), ('cdn_url', NULL);
INSERT INTO categories (name, read_restricted, parent_category_id)
VALUES ('Help', false, NULL), ('SECRET staff', true, NULL), ('SECRET under staff', false, 2);
INSERT INTO users VALUES (-1, 'system', NULL, true, true, NULL), (1, 'zoe', 'SECRET name', false, false, '192.0.2.1'),
    (2, 'ada', NULL, false, true, NULL);
INSERT INTO user_emails (user_id, email) VALUES (1, 'SECRET@example.org');
INSERT INTO chat_messages (message) VALUES (E'SECRET\n\\.\nCOPY public.topics (id) FROM stdin;');
INSERT INTO topics (id, title, slug, category_id) VALUES (1, 'Link fails in the café example', 'link-fails', 1),
    (2, 'SECRET restricted', 's', 2), (3, 'SECRET under it', 's', 3), (4, 'SECRET lost category', 's', 99);
INSERT INTO topics (id, title, archetype) VALUES (5, 'SECRET message', 'private_message');
INSERT INTO topics (id, title, category_id, deleted_at) VALUES (6, 'SECRET deleted', 1, '2024-04-01');
INSERT INTO topics (id, title, category_id, visible) VALUES (7, 'SECRET unlisted', 1, false);
INSERT INTO posts (user_id, topic_id, post_number, raw, raw_email)
VALUES (1, 1, 1, E'In C:\\new\\table I get:\r\n\r\n```\r\n\tundefined reference to `dlopen''\r\n\\.\r\n\\N\r\n```', 'SECRET');
INSERT INTO posts (user_id, topic_id, post_number, raw) VALUES (NULL, 1, 2, 'Reinstall it.');
INSERT INTO posts (user_id, topic_id, post_number, raw, like_count, reply_to_post_number)
VALUES (2, 1, 3, 'Add `-ldl` after the objects.', 4, 2);
INSERT INTO posts (user_id, topic_id, post_number, raw, post_type) VALUES (2, 1, 4, 'SECRET whisper', 4), (-1, 1, 5, 'SECRET', 3);
INSERT INTO posts (user_id, topic_id, post_number, raw, deleted_at, hidden, user_deleted)
VALUES (1, 1, 6, 'SECRET deleted', '2024-03-22', false, false), (1, 1, 7, 'SECRET flagged', NULL, true, false),
    (1, 1, 8, 'SECRET withdrawn', NULL, false, true);
INSERT INTO posts (user_id, topic_id, post_number, raw) SELECT 1, id, 1, 'error: SECRET' FROM topics WHERE id > 1;
INSERT INTO tags (name) VALUES ('linking'), ('SECRET');
INSERT INTO topic_tags (topic_id, tag_id) VALUES (1, 1), (5, 2);
-- The mark moved to post 3 after the plugin had left its custom field behind.
INSERT INTO topic_custom_fields (topic_id, name, value) VALUES (1, 'accepted_answer_post_id', '2'), (1, 'other', '1');
INSERT INTO discourse_solved_solved_topics (topic_id, answer_post_id) VALUES (1, 3);
INSERT INTO discourse_solved_topic_answers (solved_topic_id, answer_post_id) VALUES (1, 3);
