"""How long does a forum's backup take to import, and in how much memory?

    python -m benchmarks.discourse_backup DATA/archives/slicer.jsonl.gz
    python -m benchmarks.discourse_backup DATA/archives/slicer.jsonl.gz --topics 120000 --no-index

The backup is generated from an archive's threads, which repeat if there are too few. Beside the public topics it has
a private message for every four, and each post's text twice more in columns and tables that are not read.
"""

import argparse
import gzip
import resource
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.speed_run.processes import SEENIT, run
from knowledge.sources.files.reading import read_paths
from knowledge.sources.model import ReadOptions
from knowledge.threads import Thread

_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})
_DATE = "2024-03-21 09:00:00.123456"
_STORE_ONLY = """
import sys
from pathlib import Path
from bot.maintenance.importing import store_all
from knowledge.sources.files.reading import read_paths
from knowledge.sources.model import ReadOptions
from knowledge.store import Store
summary = store_all(Store(Path(sys.argv[2])), read_paths([Path(sys.argv[1])], ReadOptions()), print)
print(f"{summary.outcomes.total():,} stored, {summary.skipped.total():,} skipped.")
"""


def _table(name: str, columns: str, rows: Iterable[Iterable[object]]) -> Iterator[str]:
    yield f"COPY public.{name} ({columns}) FROM stdin;\n"
    yield from ("\t".join(str(cell).translate(_ESCAPES) for cell in row) + "\n" for row in rows)
    yield "\\.\n\n"


def _dump(threads: list[Thread], count: int) -> Iterator[str]:
    topics = list(enumerate(islice(cycle(threads), count + count // 4), 1))
    users = {name: number for number, name in enumerate({post.author for one in threads for post in one.posts}, 1)}
    posts = [(topic * 10_000 + post.number, topic, post) for topic, thread in topics for post in thread.posts]
    yield "--\n-- PostgreSQL database dump\n--\n"
    yield from _table("backup_metadata", "name, value", [("base_url", "https://forum.example.org")])
    yield from _table("categories", "id, read_restricted", [(1, "f")])
    yield from _table("discourse_solved_topic_answers", "answer_post_id", ([n * 10_000 + 2] for n, _ in topics[::5]))
    yield from _table("post_search_data", "post_id, raw_data", ((id_, post.body) for id_, _, post in posts))
    yield from _table(
        "posts",
        "id, user_id, topic_id, post_number, raw, cooked, created_at",
        ((id_, users[post.author], n, post.number, post.body, post.body, _DATE) for id_, n, post in posts),
    )
    yield from _table(
        "topics",
        "id, title, category_id, archetype, bumped_at",
        ((n, thread.title, 1, "regular" if n <= count else "private_message", _DATE) for n, thread in topics),
    )
    yield from _table("users", "username, id", users.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--topics", type=int, default=12_000)
    parser.add_argument("--no-index", action="store_true", help="only read and store")
    given = parser.parse_args()
    read = (item for item in read_paths([given.archive], ReadOptions()) if isinstance(item, Thread))
    with tempfile.TemporaryDirectory() as scratch:
        backup, home = Path(scratch, "forum.sql.gz"), Path(scratch, "home")
        with gzip.open(backup, "wt", compresslevel=1, encoding="utf-8") as file:
            size = sum(map(file.write, _dump(list(islice(read, given.topics)), given.topics)))
        store_only = (sys.executable, "-c", _STORE_ONLY, backup, Path(scratch, "store.sqlite"))
        result = run(store_only if given.no_index else (*SEENIT, "import", backup), home)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(result.printed, f"{given.topics:,} topics in {size / 1e6:,.0f} MB of SQL:", sep="", end=" ")
    print(f"{used.ru_utime + used.ru_stime:.0f} s of CPU, {result.seconds:.0f} s in all, {result.peak_mb:.0f} MB.")


if __name__ == "__main__":
    main()
