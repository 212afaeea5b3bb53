from datetime import UTC, datetime

import pytest

from tests.knowledge.sources.files.reading import SAMPLES, SITE, accepted, bodies, read

ERROR = "```\nld: cannot find -lz\n```"


def test_a_lone_post_is_an_unanswered_thread_titled_by_its_error():
    thread = read(SAMPLES / "lone-post.txt").thread
    assert "snappy-c.h: No such file or directory" in thread.title
    assert (thread.reply_count, thread.url, thread.created_at, thread.posts[0].author) == (0, None, None, None)


@pytest.mark.parametrize("start", ["From the log:\nerror: it failed", "<stdin>:1:1: error: expected ';'", "[ 50%] CC"])
def test_a_log_that_starts_like_another_format_is_still_a_post(write, start):
    text = f"{start}\nld: cannot find -lz"
    assert bodies(read(write("a.txt", text + "\n")).thread) == [text]


def test_a_stray_zero_byte_does_not_make_a_log_binary(write):
    assert bodies(read(write("a.txt", "ld: cannot\0 find -lz")).thread) == ["ld: cannot find -lz"]


@pytest.mark.parametrize(
    "text",
    [
        "Link fails\t4\t1.2k\tApril 30, 2021\n",
        "| Topic | Replies | Views | Activity |\n|---|---|---|---|\n| Link fails | 4 | 1,200 | 30 Apr 2021 |\n",
        "|\nLink fails\nTroubleshooting\n|\n|\n4\n|\n1200\n|\n2021-04-30\n|\n",
        "Example Forum\nLatest\nTopic\tReplies\tViews\tActivity\nLink fails\t4\t12\tApr 30, 2021\n",
        "Link fails\n\n4\n\n1200\n\n4/30/2021\n",
    ],
)
def test_a_topic_list_however_the_browser_copied_it(write, text):
    thread = read(write("list.txt", text)).thread
    assert (thread.kind, thread.title, thread.reply_count, thread.posts) == ("title", "Link fails", 4, ())
    assert thread.created_at == datetime(2021, 4, 30, tzinfo=UTC)


def test_a_broken_row_and_an_unclear_date_cost_no_other_row(write):
    rows = ["One\t1\t10\t3d", "Two\t2\tMay 1, 2021", "Three\t3\t30\t03/04/2021", "Four\t4\t40\tMay 1, 2021"]
    result = read(write("list.txt", "\n".join(rows)))
    assert [(thread.title, bool(thread.created_at)) for thread in result.threads] == [
        ("One", False),
        ("Three", False),
        ("Four", True),
    ]
    assert result.reasons == ["broken record", "unclear date"]


def test_a_note_is_an_error_with_an_accepted_fix():
    note = read(SAMPLES / "notes").thread
    assert (note.kind, note.title, note.tags) == ("note", "Link fails on old glibc", ("build", "linux"))
    assert bodies(note) == ["```\nundefined reference to `dlopen'\n```", "Add `-ldl` after the objects."]
    assert (accepted(note), note.posts[1].author, note.created_at.year) == ([2], "Zoë", 2024)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (f"# No zlib\n## Error\n{ERROR}\n## Fix\nInstall zlib.", ERROR),
        ("# No zlib\n**Problem:** the window stays black\n\n**Solution:** Install zlib.", "the window stays black"),
        ("# No zlib\nld: cannot find -lz\n\nInstall zlib.", "ld: cannot find -lz"),
        ("# `ld: cannot find -lz`\nInstall zlib.", "`ld: cannot find -lz`"),
    ],
)
def test_ways_to_write_a_note(write, text, error):
    assert bodies(read(write("zlib.md", text)).thread) == [error, "Install zlib."]


def test_a_troubleshooting_page_gives_a_note_for_each_heading(write):
    page = f"---\nurl: https://docs.example.org/faq\n---\n# FAQ\n## No zlib\n{ERROR}\nInstall zlib.\n"
    page += "## No size\n```\nKeyError: 'size'\n```\nSet it.\n## Contact\nWrite to us."
    assert [(note.url, note.posts[1].body) for note in read(write("faq.md", page)).threads] == [
        ("https://docs.example.org/faq#no-zlib", "Install zlib."),
        ("https://docs.example.org/faq#no-size", "Set it."),
    ]


@pytest.mark.parametrize("url", ["https://docs.example.org/faq", f"{SITE}/t/link-fails/812"])
def test_notes_that_cite_one_address_replace_neither_each_other_nor_the_topic_there(write, url):
    notes = [write(f"{name}.md", f"---\nurl: {url}\n---\n# {name}\n{ERROR}\nInstall zlib.") for name in "AB"]
    topic, _, first, second = read(SAMPLES / "threads.jsonl", *notes).threads
    assert len({first.key, second.key, topic.key}) == 3
    assert first.posts[1].url.startswith(url)


def test_an_edited_note_is_the_same_thread_and_with_an_id_so_is_a_renamed_one(write):
    def key(front, title, fix):
        return read(write("zlib.md", f"{front}# {title}\n{ERROR}\n{fix}")).thread.key

    assert key("", "No zlib", "Install it.") == key("", "No zlib", "Install zlib-dev.")
    assert key("---\nid: z\n---\n", "No zlib", "Install it.") == key("---\nid: z\n---\n", "Zlib", "Install it.")


def test_an_unfinished_note_is_named_and_a_readme_is_no_fault(write):
    files = write("README.md", "# Our notes"), write("a.md", "# Ideas\nSome."), write("b.md", f"# No zlib\n{ERROR}")
    assert [(skipped.reason, skipped.broken) for skipped in read(*files).skipped] == [
        ("note without an error", False),
        ("note without an error", True),
        ("note without a fix", True),
    ]
