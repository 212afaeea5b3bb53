--
-- PostgreSQL database dump
--

\restrict 0HTTBCcJEFxpSu3IvbH025zyr8yHDTMZfeKeb5eZXU7i0NxmWOXTPuCtFbLmMsO

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: public; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA public;


--
-- Name: SCHEMA public; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON SCHEMA public IS 'standard public schema';


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: backup_metadata; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.backup_metadata (
    id bigint NOT NULL,
    name character varying NOT NULL,
    value character varying
);


--
-- Name: backup_metadata_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.backup_metadata_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: backup_metadata_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.backup_metadata_id_seq OWNED BY public.backup_metadata.id;


--
-- Name: categories; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.categories (
    id integer NOT NULL,
    name character varying(50),
    "position" integer,
    read_restricted boolean,
    parent_category_id integer
);


--
-- Name: categories_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.categories_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: categories_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.categories_id_seq OWNED BY public.categories.id;


--
-- Name: chat_messages; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.chat_messages (
    id bigint NOT NULL,
    message text
);


--
-- Name: chat_messages_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.chat_messages_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: chat_messages_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.chat_messages_id_seq OWNED BY public.chat_messages.id;


--
-- Name: discourse_solved_solved_topics; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.discourse_solved_solved_topics (
    id bigint NOT NULL,
    topic_id bigint,
    answer_post_id integer
);


--
-- Name: discourse_solved_solved_topics_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.discourse_solved_solved_topics_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: discourse_solved_solved_topics_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.discourse_solved_solved_topics_id_seq OWNED BY public.discourse_solved_solved_topics.id;


--
-- Name: discourse_solved_topic_answers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.discourse_solved_topic_answers (
    id bigint NOT NULL,
    solved_topic_id bigint,
    answer_post_id bigint
);


--
-- Name: discourse_solved_topic_answers_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.discourse_solved_topic_answers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: discourse_solved_topic_answers_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.discourse_solved_topic_answers_id_seq OWNED BY public.discourse_solved_topic_answers.id;


--
-- Name: posts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.posts (
    id integer NOT NULL,
    user_id integer,
    topic_id integer,
    post_number integer,
    raw text,
    cooked text DEFAULT '<p>SECRET cooked</p>'::text,
    created_at timestamp without time zone DEFAULT '2024-03-21 09:00:00'::timestamp without time zone,
    reply_to_post_number integer,
    deleted_at timestamp without time zone,
    like_count integer DEFAULT 0,
    post_type integer DEFAULT 1,
    hidden boolean DEFAULT false,
    user_deleted boolean DEFAULT false,
    raw_email text
);


--
-- Name: posts_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.posts_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: posts_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.posts_id_seq OWNED BY public.posts.id;


--
-- Name: tags; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tags (
    id integer NOT NULL,
    name character varying
);


--
-- Name: tags_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.tags_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: tags_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.tags_id_seq OWNED BY public.tags.id;


--
-- Name: topic_custom_fields; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.topic_custom_fields (
    id integer NOT NULL,
    topic_id integer,
    name character varying(256),
    value text
);


--
-- Name: topic_custom_fields_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.topic_custom_fields_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: topic_custom_fields_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.topic_custom_fields_id_seq OWNED BY public.topic_custom_fields.id;


--
-- Name: topic_tags; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.topic_tags (
    id integer NOT NULL,
    topic_id integer,
    tag_id integer
);


--
-- Name: topic_tags_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.topic_tags_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: topic_tags_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.topic_tags_id_seq OWNED BY public.topic_tags.id;


--
-- Name: topics; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.topics (
    id integer,
    title character varying,
    created_at timestamp without time zone DEFAULT '2024-03-21 09:00:00'::timestamp without time zone,
    updated_at timestamp without time zone DEFAULT '2024-03-21 09:00:00'::timestamp without time zone,
    deleted_at timestamp without time zone,
    category_id integer,
    visible boolean DEFAULT true,
    closed boolean DEFAULT false,
    bumped_at timestamp without time zone DEFAULT '2024-03-22 10:30:00.123456'::timestamp without time zone,
    archetype character varying DEFAULT 'regular'::character varying,
    slug character varying
);


--
-- Name: user_emails; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.user_emails (
    id integer NOT NULL,
    user_id integer,
    email character varying(513),
    "primary" boolean DEFAULT true
);


--
-- Name: user_emails_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.user_emails_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: user_emails_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.user_emails_id_seq OWNED BY public.user_emails.id;


--
-- Name: users; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.users (
    id integer,
    username character varying(60),
    name character varying,
    admin boolean,
    moderator boolean,
    ip_address inet
);


--
-- Name: backup_metadata id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.backup_metadata ALTER COLUMN id SET DEFAULT nextval('public.backup_metadata_id_seq'::regclass);


--
-- Name: categories id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.categories ALTER COLUMN id SET DEFAULT nextval('public.categories_id_seq'::regclass);


--
-- Name: chat_messages id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.chat_messages ALTER COLUMN id SET DEFAULT nextval('public.chat_messages_id_seq'::regclass);


--
-- Name: discourse_solved_solved_topics id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.discourse_solved_solved_topics ALTER COLUMN id SET DEFAULT nextval('public.discourse_solved_solved_topics_id_seq'::regclass);


--
-- Name: discourse_solved_topic_answers id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.discourse_solved_topic_answers ALTER COLUMN id SET DEFAULT nextval('public.discourse_solved_topic_answers_id_seq'::regclass);


--
-- Name: posts id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.posts ALTER COLUMN id SET DEFAULT nextval('public.posts_id_seq'::regclass);


--
-- Name: tags id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tags ALTER COLUMN id SET DEFAULT nextval('public.tags_id_seq'::regclass);


--
-- Name: topic_custom_fields id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.topic_custom_fields ALTER COLUMN id SET DEFAULT nextval('public.topic_custom_fields_id_seq'::regclass);


--
-- Name: topic_tags id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.topic_tags ALTER COLUMN id SET DEFAULT nextval('public.topic_tags_id_seq'::regclass);


--
-- Name: user_emails id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.user_emails ALTER COLUMN id SET DEFAULT nextval('public.user_emails_id_seq'::regclass);


--
-- Data for Name: backup_metadata; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.backup_metadata (id, name, value) FROM stdin;
1	base_url	https://forum.example.org
2	cdn_url	\N
\.


--
-- Data for Name: categories; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.categories (id, name, "position", read_restricted, parent_category_id) FROM stdin;
1	Help	\N	f	\N
2	SECRET staff	\N	t	\N
3	SECRET under staff	\N	f	2
\.


--
-- Data for Name: chat_messages; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.chat_messages (id, message) FROM stdin;
1	SECRET\n\\.\nCOPY public.topics (id) FROM stdin;
\.


--
-- Data for Name: discourse_solved_solved_topics; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.discourse_solved_solved_topics (id, topic_id, answer_post_id) FROM stdin;
1	1	3
\.


--
-- Data for Name: discourse_solved_topic_answers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.discourse_solved_topic_answers (id, solved_topic_id, answer_post_id) FROM stdin;
1	1	3
\.


--
-- Data for Name: posts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.posts (id, user_id, topic_id, post_number, raw, cooked, created_at, reply_to_post_number, deleted_at, like_count, post_type, hidden, user_deleted, raw_email) FROM stdin;
1	1	1	1	In C:\\new\\table I get:\r\n\r\n```\r\n\tundefined reference to `dlopen'\r\n\\.\r\n\\N\r\n```	<p>SECRET cooked</p>	2024-03-21 09:00:00	\N	\N	0	1	f	f	SECRET
2	\N	1	2	Reinstall it.	<p>SECRET cooked</p>	2024-03-21 09:00:00	\N	\N	0	1	f	f	\N
3	2	1	3	Add `-ldl` after the objects.	<p>SECRET cooked</p>	2024-03-21 09:00:00	2	\N	4	1	f	f	\N
4	2	1	4	SECRET whisper	<p>SECRET cooked</p>	2024-03-21 09:00:00	\N	\N	0	4	f	f	\N
5	-1	1	5	SECRET	<p>SECRET cooked</p>	2024-03-21 09:00:00	\N	\N	0	3	f	f	\N
6	1	1	6	SECRET deleted	<p>SECRET cooked</p>	2024-03-21 09:00:00	\N	2024-03-22 00:00:00	0	1	f	f	\N
7	1	1	7	SECRET flagged	<p>SECRET cooked</p>	2024-03-21 09:00:00	\N	\N	0	1	t	f	\N
8	1	1	8	SECRET withdrawn	<p>SECRET cooked</p>	2024-03-21 09:00:00	\N	\N	0	1	f	t	\N
9	1	2	1	error: SECRET	<p>SECRET cooked</p>	2024-03-21 09:00:00	\N	\N	0	1	f	f	\N
10	1	3	1	error: SECRET	<p>SECRET cooked</p>	2024-03-21 09:00:00	\N	\N	0	1	f	f	\N
11	1	4	1	error: SECRET	<p>SECRET cooked</p>	2024-03-21 09:00:00	\N	\N	0	1	f	f	\N
12	1	5	1	error: SECRET	<p>SECRET cooked</p>	2024-03-21 09:00:00	\N	\N	0	1	f	f	\N
13	1	6	1	error: SECRET	<p>SECRET cooked</p>	2024-03-21 09:00:00	\N	\N	0	1	f	f	\N
14	1	7	1	error: SECRET	<p>SECRET cooked</p>	2024-03-21 09:00:00	\N	\N	0	1	f	f	\N
\.


--
-- Data for Name: tags; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tags (id, name) FROM stdin;
1	linking
2	SECRET
\.


--
-- Data for Name: topic_custom_fields; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.topic_custom_fields (id, topic_id, name, value) FROM stdin;
1	1	accepted_answer_post_id	2
2	1	other	1
\.


--
-- Data for Name: topic_tags; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.topic_tags (id, topic_id, tag_id) FROM stdin;
1	1	1
2	5	2
\.


--
-- Data for Name: topics; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.topics (id, title, created_at, updated_at, deleted_at, category_id, visible, closed, bumped_at, archetype, slug) FROM stdin;
1	Link fails in the café example	2024-03-21 09:00:00	2024-03-21 09:00:00	\N	1	t	f	2024-03-22 10:30:00.123456	regular	link-fails
2	SECRET restricted	2024-03-21 09:00:00	2024-03-21 09:00:00	\N	2	t	f	2024-03-22 10:30:00.123456	regular	s
3	SECRET under it	2024-03-21 09:00:00	2024-03-21 09:00:00	\N	3	t	f	2024-03-22 10:30:00.123456	regular	s
4	SECRET lost category	2024-03-21 09:00:00	2024-03-21 09:00:00	\N	99	t	f	2024-03-22 10:30:00.123456	regular	s
5	SECRET message	2024-03-21 09:00:00	2024-03-21 09:00:00	\N	\N	t	f	2024-03-22 10:30:00.123456	private_message	\N
6	SECRET deleted	2024-03-21 09:00:00	2024-03-21 09:00:00	2024-04-01 00:00:00	1	t	f	2024-03-22 10:30:00.123456	regular	\N
7	SECRET unlisted	2024-03-21 09:00:00	2024-03-21 09:00:00	\N	1	f	f	2024-03-22 10:30:00.123456	regular	\N
\.


--
-- Data for Name: user_emails; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.user_emails (id, user_id, email, "primary") FROM stdin;
1	1	SECRET@example.org	t
\.


--
-- Data for Name: users; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.users (id, username, name, admin, moderator, ip_address) FROM stdin;
-1	system	\N	t	t	\N
1	zoe	SECRET name	f	f	192.0.2.1
2	ada	\N	f	t	\N
\.


--
-- Name: backup_metadata_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.backup_metadata_id_seq', 2, true);


--
-- Name: categories_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.categories_id_seq', 3, true);


--
-- Name: chat_messages_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.chat_messages_id_seq', 1, true);


--
-- Name: discourse_solved_solved_topics_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.discourse_solved_solved_topics_id_seq', 1, true);


--
-- Name: discourse_solved_topic_answers_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.discourse_solved_topic_answers_id_seq', 1, true);


--
-- Name: posts_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.posts_id_seq', 14, true);


--
-- Name: tags_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.tags_id_seq', 2, true);


--
-- Name: topic_custom_fields_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.topic_custom_fields_id_seq', 2, true);


--
-- Name: topic_tags_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.topic_tags_id_seq', 2, true);


--
-- Name: user_emails_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.user_emails_id_seq', 1, true);


--
-- PostgreSQL database dump complete
--

\unrestrict 0HTTBCcJEFxpSu3IvbH025zyr8yHDTMZfeKeb5eZXU7i0NxmWOXTPuCtFbLmMsO

