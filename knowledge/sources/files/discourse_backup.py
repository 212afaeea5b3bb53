"""A Discourse backup's SQL dump. Only what an anonymous visitor could read comes out of it."""

from collections.abc import Iterator
from contextlib import closing

from msgspec.structs import replace

from knowledge.sources.discourse import LIKE, topic_to_thread
from knowledge.sources.files.containers import PlainFile
from knowledge.sources.files.spool import Spool
from knowledge.sources.files.sql_dump import Row, rows
from knowledge.sources.model import BadInputError, Skipped
from knowledge.sources.records import Record
from knowledge.text.addresses import is_web_address
from knowledge.text.dates import parse_date
from knowledge.threads import Thread

_COLUMNS = {
    "backup_metadata": "name value",
    "categories": "id parent_category_id read_restricted",
    "topics": "id title slug archetype category_id visible closed created_at bumped_at updated_at deleted_at",
    "posts": "id topic_id post_number post_type user_id raw created_at reply_to_post_number like_count hidden "
    "user_deleted deleted_at",
    "users": "id username admin moderator",
    "tags": "id name",
    "topic_tags": "topic_id tag_id",
    # The Solved plugin has kept its marks in three places, and left the old ones behind. The newest comes first.
    "discourse_solved_topic_answers": "answer_post_id",
    "discourse_solved_solved_topics": "answer_post_id",
    "topic_custom_fields": "name value",
}
_SOLUTIONS = list(_COLUMNS)[-3:]
_FLAGS = ("closed", "hidden", "user_deleted", "admin", "moderator")


def read_backup(entry: PlainFile, base_url: str | None) -> Iterator[Thread | Skipped]:
    """Raises BadInputError before any thread: in part of a dump, the tables that say what is private may be missing."""
    with closing(Spool(Row)) as spool:
        backup = _Backup(spool)
        for table, row in rows(entry, {table: names.split() for table, names in _COLUMNS.items()}):
            backup.add(table, row)
        if not {"topics", "posts"} <= backup.tables:
            detail = (
                "It is an SQL dump with no Discourse topics and posts in COPY blocks. Import the backup that Discourse "
                "made, or convert the threads to JSON Lines, as docs/json.md shows."
            )
            raise BadInputError("unknown format", detail)
        yield from backup.threads(base_url or backup.site, entry.place)


class _Backup:
    def __init__(self, spool: Spool[Row]) -> None:
        self._spool = spool
        self._categories: dict[str | None, Row] = {}
        self._solutions: dict[str, set[str | None]] = {}  # post ids, by table
        self.tables: set[str] = set()
        self.site: str | None = None

    def add(self, table: str, row: Row) -> None:
        if table == "backup_metadata":
            if row.get("name") == "base_url" and is_web_address(row.get("value")):
                self.site = row["value"]
        elif table == "categories":
            self._categories[row.get("id")] = row
        elif table in _SOLUTIONS:
            is_mark = row.get("name") == "accepted_answer_post_id"
            if post_id := row.get("value") if is_mark else row.get("answer_post_id"):
                self._solutions.setdefault(table, set()).add(post_id)
        elif key := row.get("id") or row.get("tag_id"):
            self._spool.put(table + row.get("topic_id", ""), key.zfill(12), row)
            if row.keys() & {"raw", "archetype"}:  # Other programs have tables of these names too.
                self.tables.add(table)

    def threads(self, site: str | None, place: str) -> Iterator[Thread | Skipped]:
        solutions = next(filter(None, map(self._solutions.get, _SOLUTIONS)), set[str | None]())
        for topic in self._spool.values("topics"):
            topic_place = f"{place}, topic {topic['id']}"
            if reason := self._reason_to_leave_out(topic):
                yield Skipped(place=topic_place, reason=reason, broken=False)
                continue
            posts = list(self._spool.values(f"posts{topic['id']}"))
            tags = (self._named("tags", row["tag_id"]) for row in self._spool.values(f"topic_tags{topic['id']}"))
            record = _typed(topic) | {
                "tags": [tag["name"] for tag in tags if "name" in tag],
                "post_stream": {"posts": [self._post(post, post["id"] in solutions) for post in posts]},
            }
            thread = topic_to_thread(record, site)
            if isinstance(thread, Skipped):
                yield replace(thread, place=topic_place)
            else:
                changes = [topic.get("bumped_at"), topic.get("updated_at"), *(post.get("deleted_at") for post in posts)]
                yield replace(thread, listed_at=parse_date(max(filter(None, changes), default=None)))

    def _reason_to_leave_out(self, topic: Row) -> str | None:
        category_id, seen = topic.get("category_id"), set()
        while category_id and category_id not in seen:
            seen.add(category_id)
            category = self._categories.get(category_id, {})
            if category.get("read_restricted") != "f":
                return "private"
            category_id = category.get("parent_category_id")
        return "private" if "archetype" not in topic else "unlisted" if topic.get("visible") == "f" else None

    def _named(self, table: str, row_id: str) -> Row:
        return self._spool.get(table, row_id.zfill(12)) or {}

    def _post(self, post: Row, accepted: bool) -> Record:
        """As the forum's JSON has it."""
        likes = [{"id": LIKE, "count": post.get("like_count", 0)}]
        user = self._named("users", post.get("user_id", ""))
        return _typed(user | post) | {"accepted_answer": accepted, "actions_summary": likes}


def _typed(row: Row) -> Record:
    return {name: value == "t" if name in _FLAGS else value for name, value in row.items()}
