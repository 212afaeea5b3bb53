import gzip
import random
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from knowledge.store import Store
from tests.knowledge.sources.files.reading import SITE, accepted, bodies, read, tarred
from tests.knowledge.sources.files.test_saved_differently import SAVINGS

FILE = Path(__file__).parent / "backup" / "dump.sql"
DUMP = FILE.read_text(encoding="utf-8")


def without(*tables):
    return re.sub(rf"(?ms)^COPY public\.(?:{'|'.join(tables)}) .*?^\\\.\n", "", DUMP)


def test_a_topic_has_its_posts_solution_staff_likes_and_tags():
    (thread,) = read(FILE).threads
    assert (thread.title, thread.tags) == ("Link fails in the café example", ("linking",))
    assert (thread.url, thread.created_at) == (f"{SITE}/t/link-fails/1", datetime(2024, 3, 21, 9, tzinfo=UTC))
    assert bodies(thread)[0] == "In C:\\new\\table I get:\n\n```\n\tundefined reference to `dlopen'\n\\.\n\\N\n```"
    assert [(post.author, post.staff, post.score, post.reply_to, post.accepted) for post in thread.posts] == [
        ("zoe", False, 0, None, False),
        (None, False, 0, None, False),
        ("ada", True, 4, 2, True),
    ]


@pytest.mark.parametrize("include_private", [False, True])
def test_nothing_that_the_public_cannot_read_comes_out(write, include_private):
    upload = b"error: SECRET attachment"
    files = {"dump.sql.gz": gzip.compress(DUMP.encode()), "uploads/default/original/1X/a.log": upload}
    write("unpacked/uploads/default/original/1X/a.log", upload)
    unpacked = write("unpacked/dump.sql.gz", files["dump.sql.gz"]).parent
    for backup in (write("forum.tar.gz", gzip.compress(tarred(files))), unpacked):
        result = read(backup, include_private=include_private)
        assert (len(result.threads), result.reasons) == (1, [*["private"] * 4, "deleted", "unlisted"])
        assert "SECRET" not in repr(result)


def test_with_no_table_of_categories_none_is_taken_to_be_public(write):
    assert read(write("dump.sql", without("categories"))).threads == []


@pytest.mark.parametrize(("gone", "solution"), [("topic_answers", 3), ("solved_topics", 3), (r"\w+", 2)])
def test_each_age_of_the_solved_plugin(write, gone, solution):
    assert accepted(read(write("dump.sql", without(f"discourse_solved_{gone}"))).threads[0]) == [solution]


@pytest.mark.parametrize("saving", SAVINGS)
def test_it_reads_alike_however_it_was_saved(write, saving):
    assert read(write("download", SAVINGS[saving](DUMP))).threads == read(FILE).threads


def test_a_dump_that_is_cut_off_anywhere_gives_nothing(write):
    for end in random.Random(1).sample(range(300, DUMP.index("dump complete")), 40):
        result = read(write("dump.sql", DUMP[:end]))
        assert (result.threads, result.reasons) == ([], ["cut off"])


def test_a_later_backup_takes_out_a_post_that_was_deleted(write, tmp_path):
    later = DUMP.replace("\\N\t\\N\t0\t1\tf\tf\t\\N\n3\t", "\\N\t2024-05-01 00:00:00\t0\t1\tf\tf\t\\N\n3\t")
    store = Store(tmp_path / "store.sqlite")
    for backup in (FILE, write("later.sql", later), FILE):
        store.threads.put(read(backup).threads)
    assert [[post.number for post in thread.posts] for thread in store.threads] == [[1, 3]]
    store.close()
