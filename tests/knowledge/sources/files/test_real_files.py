"""Real archives, with counts taken from the files by other means than the readers'."""

import json
import mailbox
import re
import tarfile
import zipfile
from xml.etree import ElementTree

import pytest

from tests.knowledge.sources.files.reading import accepted, read


@pytest.fixture
def formats(shared):
    return shared / "data" / "formats"


def posts(threads):
    return [post for thread in threads for post in thread.posts]


def test_the_stack_exchange_dump(formats):
    threads, skipped = read(formats / "stackexchange")
    kinds = [row.get("PostTypeId") for row in ElementTree.parse(formats / "stackexchange" / "Posts.xml").getroot()]
    assert (len(threads), sum(bool(accepted(thread)) for thread in threads), skipped) == (612, 389, [])
    assert len(posts(threads)) == kinds.count("1") + kinds.count("2")
    links = ElementTree.parse(formats / "stackexchange" / "PostLinks.xml").getroot()
    duplicates = {link.get("PostId") for link in links if link.get("LinkTypeId") == "3"}
    assert {thread.id for thread in threads if thread.duplicate_of} == duplicates & {thread.id for thread in threads}
    assert all(post.url.startswith("https://quantumcomputing.") and post.licence for post in posts(threads))


@pytest.mark.parametrize(("name", "count"), [("httpd-users-2020-07.asf.mbox", 38), ("nexus-html-only.mbox", 3)])
def test_the_mailboxes(formats, write, name, count):
    threads, skipped = read(formats / name)
    assert (len(threads), skipped) == (count, [])
    box = mailbox.mbox(write(name, (formats / name).read_bytes()))
    assert len(posts(threads)) == len(box)
    box.close()
    assert all(post.body and post.author and post.created_at for post in posts(threads))
    text = "\n".join(f"{post.author}\n{post.body}" for post in posts(threads))
    assert re.findall(r"(?im)\w@[\w.-]+\.[a-z]{2,}|unsubscribe|^>|wrote:$|</(?:div|td)>|PGP SIG", text) == []


def test_the_slack_export(formats):
    threads, skipped = read(formats / "slack-export.zip")
    with zipfile.ZipFile(formats / "slack-export.zip") as export:
        days = [json.loads(export.read(name)) for name in export.namelist() if re.search(r"/.*json$", name)]
    written = [said for day in days for said in day if said.get("subtype") in (None, "file_share")]
    by_people = sorted(said["ts"] for said in written if not said.get("bot_id"))
    assert (sorted(post.source_id for post in posts(threads)), skipped) == (by_people, [])


def test_the_discord_export(formats):
    messages = json.loads((formats / "discord-chat-exporter.json").read_bytes())["messages"]
    thread = read(formats / "discord-chat-exporter.json").thread
    assert {post.source_id for post in thread.posts} == {said["id"] for said in messages if not said["author"]["isBot"]}


def test_the_github_replies(formats):
    issues = [json.loads(file.read_bytes()) for file in sorted((formats / "github").glob("*-main.json"))]
    threads, skipped = read(formats / "github")
    assert [(thread.url, thread.reply_count) for thread in threads] == [(i["html_url"], i["comments"]) for i in issues]
    assert (len(threads), skipped) == (2, [])


def test_the_tvm_pages(shared):
    threads, skipped = read(shared / "data" / "tvm")
    titles = [thread for thread in threads if thread.kind == "title"]
    assert (len(titles), len(threads), skipped) == (30, 34, [])
    assert all(title.created_at.year == 2021 and title.listed_replies is not None for title in titles)
    (mailed,) = [thread for thread in threads if thread.url]
    assert [post.number for post in mailed.posts] == [1, 2, 3, 4, 5]
    assert "/pull/6549" in mailed.post(3).body
    assert re.findall("unsubscribe|Visit Topic|Posted by|@discuss", repr(mailed)) == []


def test_the_saved_forum_pages(formats):
    threads, skipped = read(formats / "discourse-saved-pages.tar.gz")
    assert (len(threads), len(posts(threads)), skipped) == (40, 144, [])
    assert all(post.author and post.created_at and "discuss.redash.io/t/" in post.url for post in posts(threads))


def test_the_zulip_archive(formats):
    threads, skipped = read(formats / "zulip-archive.tar.gz")
    with tarfile.open(formats / "zulip-archive.tar.gz") as archive:
        files = [json.load(archive.extractfile(file)) for file in archive if re.search(r"/\d+-.*json$", file.name)]
    written = {str(said["id"]) for topic in files for said in topic if said["sender_full_name"] != "Notification Bot"}
    assert ({post.source_id for post in posts(threads)}, skipped) == (written, [])
