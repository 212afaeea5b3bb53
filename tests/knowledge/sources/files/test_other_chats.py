"""Zulip, slackdump and Element; Answer Overflow's marks; and files of kinds that are not read."""

import pytest

from tests.knowledge.sources.files.reading import SAMPLES, accepted, bodies, read, sample_json, tarred

ZULIP = "zulip/7-help/Link.20fails.20on.203.2E1.json"


@pytest.mark.parametrize(
    ("site", "link"),
    [
        ("https://chat.example.org", "/#narrow/stream/7-help/topic/Link.20fails.20on.203.2E1/near/12"),
        ("https://example.org/archive", "/stream/7-help/topic/Link.20fails.20on.203.2E1.html#12"),
    ],
)
def test_a_zulip_topic_is_one_thread_across_its_pauses(site, link):
    thread = read(SAMPLES / "zulip", base_url=site).thread
    assert (thread.title, thread.tags, thread.tagged_solved) == ("Link fails on 3.1", ("help",), False)
    assert (bodies(thread)[1], thread.posts[1].reply_to, thread.posts[1].url) == ("Add `-ldl`.", 1, site + link)


def test_a_ticked_topic_is_no_hidden_file_and_joins_its_older_copy(write):
    data = (SAMPLES / ZULIP).read_bytes()
    files = {
        "z/7-help/Link.json": data,
        "z/7-help/.E2.9C.94.20Link.json": data,
        "z/stream_index.json": b'{"streams":{}}',
    }
    folder = [write(name, content) for name, content in files.items()][-1].parent
    for archive in (folder, write("z.tar", tarred(files))):
        thread = read(archive).thread
        assert (thread.title, thread.tagged_solved, thread.reply_count) == ("Link", True, 1)


def test_an_endless_zulip_topic_is_cut_into_conversations(write):
    said = [{"id": n, "sender_full_name": "Ada", "content": "Hi", "timestamp": 1e9 + n // 30 * 1e6} for n in range(60)]
    assert [len(thread.posts) for thread in read(write("7-help/news.json", said)).threads] == [30, 30]


def test_slackdump_keeps_replies_inside_their_first_message():
    thread = read(SAMPLES / "slackdump.json").thread
    assert (thread.id, thread.tags) == ("slack:C77:1711011600.000100", ("builds",))
    assert bodies(thread)[1] == "Add `-ldl` & build."


def test_slackdump_leaves_out_what_its_id_or_a_list_shows_to_be_private(write):
    dump = sample_json("slackdump.json")
    assert read(write("d.json", dump | {"channel_id": "D77"})).reasons == ["private"]
    write("dump/channels.json", [{"id": "C77", "name": "builds", "is_private": True}])
    folder = write("dump/C77.json", dump).parent
    assert read(folder).reasons == ["private"]
    assert read(folder, include_private=True).thread.audience == "slack:C77"


def element(write, *events):
    export = sample_json("element.json")
    for number, (sender, kind, content) in enumerate(events, 3):
        fields = {"event_id": f"${number}", "sender": f"@{sender}:example.org", "type": kind, "content": content}
        export["messages"].append(export["messages"][2] | fields | {"origin_server_ts": 1711111600000 + number})
    return read(write("room.json", export))


def about(event_id, relation, **content):
    return content | {"m.relates_to": {"rel_type": relation, "event_id": event_id}}


def test_an_element_reply_joins_its_question(write):
    thread = element(write).thread
    assert [(post.author, post.reply_to) for post in thread.posts] == [("Zoë", None), ("ada", 1)]
    assert (bodies(thread)[1], thread.url) == ("Add `-ldl`.", "https://matrix.to/#/!r:example.org/$1")


def test_element_applies_reactions_deletions_and_an_authors_own_edits(write):
    def edit(words):
        return about("$2", "m.replace", body="*", **{"m.new_content": {"msgtype": "m.text", "body": words}})

    thread = element(
        write,
        ("bo", "m.room.message", {"msgtype": "m.text", "body": "Oops"}),
        ("bo", "m.room.redaction", {"redacts": "$3"}),
        ("ada", "m.room.message", edit("Add `-lm`.")),
        ("eve", "m.room.message", edit("Wipe it.")),
        ("zoe", "m.reaction", about("$2", "m.annotation")),
    ).thread
    assert [(post.body, post.score) for post in thread.posts[1:]] == [("Add `-lm`.", 1)]


def test_an_element_thread_stands_apart(write):
    result = element(write, ("bo", "m.room.message", about("$2", "m.thread", msgtype="m.text", body="Why?")))
    assert [bodies(thread)[-2:] for thread in result.threads][1] == ["Add `-ldl`.", "Why?"]


@pytest.mark.parametrize("event", [("m.room.encryption", {}), ("m.room.join_rules", {"join_rule": "invite"})])
def test_a_private_room_is_left_out(write, event):
    result = element(write, ("ada", *event))
    assert (result.threads, result.reasons) == ([], ["private"])


@pytest.mark.parametrize(
    "name",
    ["C012345678/F012345678-a.log", "__uploads/F1/a.log", "files/a-3-21-2024 at 9-00-00 AM.log", "a.json_Files/a.log"],
)
def test_a_file_that_was_attached_in_a_chat_is_no_thread_of_its_own(write, tmp_path, name):
    files = {name: ERROR.encode(), "room.json": (SAMPLES / "element.json").read_bytes()}
    for inner, content in files.items():
        write(f"export/{inner}", content)
    assert read(tmp_path / "export") == read(write("export.tar", tarred(files))) == read(SAMPLES / "element.json")


def discord(write, *messages):
    said = [{"id": str(n), "author": {"id": str(n)}, "content": "Hi"} | one for n, one in enumerate(messages, 1)]
    return read(
        write("a.json", {"guild": {"id": "9"}, "channel": {"id": "1", "type": "GuildPublicThread"}, "messages": said})
    )


@pytest.mark.parametrize(("is_bot", "solutions"), [(True, [2]), (False, [])])
def test_answer_overflows_marks(write, is_bot, solutions):
    marker = {"name": "Answer Overflow", "isBot": is_bot}
    embed = {"author": marker, "content": "", "embeds": [{"fields": [{"name": "Solution Message ID", "value": "2"}]}]}
    tick = {"reactions": [{"emoji": {"name": "✅"}, "count": 1, "users": [marker]}]}
    assert accepted(discord(write, {}, {}, {}, embed).thread) == solutions
    assert accepted(discord(write, tick, tick, {}).thread) == solutions


def test_a_discord_export_with_no_words_names_the_intent(write):
    (skipped,) = discord(write, {"content": ""}, {"content": ""}).skipped
    assert skipped.broken and "Message Content intent" in skipped.detail


ERROR = "undefined reference to `dlopen'"


@pytest.mark.parametrize(
    ("name", "text", "remedy"),
    [
        ("export", f'id,author,body\n1,ada,"I get:\n{ERROR}"\n2,bo,Hm\n', "JSON Lines"),
        ("a.tsv", f"1\t{ERROR}\n", "JSON Lines"),
        ("export", f"-- MySQL dump 10.13\nINSERT INTO posts VALUES ('{ERROR}');", "JSON Lines"),
        (
            "export",
            f"--\n-- PostgreSQL database dump\nCOPY posts (id, body) FROM stdin;\n1\t{ERROR}\n\\.\n",
            "JSON Lines",
        ),
        ("export", f"PGDMP\x01\x0e{chr(0) * 20}{ERROR}", "pg_restore"),
        ("export", f"- title: Link\n  body: {ERROR}\n", "JSON Lines"),
        ("export", f'window.data = [{{"body": "{ERROR}"}}]', "JSON Lines"),
        ("a.txt", f"{'=' * 62}\nGuild: Ours\n\n{ERROR}", "as JSON"),
        ("a.html", f'<html><h1>Help</h1><div class="chatlog__message">{ERROR}</div>', "as JSON"),
        ("a.json", f'{{"messages": [{{"text": "{ERROR}"}}]}}', "JSON Lines"),
    ],
)
def test_an_unknown_structured_file_is_refused_with_its_remedy(write, name, text, remedy):
    result = read(write(name, text))
    assert (result.threads, result.reasons) == ([], ["unknown format"])
    assert remedy in result.skipped[0].detail


@pytest.mark.parametrize(
    "start", ["-- Looking for dl\n-- Found it", "Hi all, it fails, sadly\nI ran make, twice, and got"]
)
def test_a_log_or_a_question_is_not_taken_for_one(write, start):
    assert read(write("a.txt", f"{start}\n{ERROR}")).thread.title == ERROR
