"""A Stack Exchange data dump: Posts.xml, with PostLinks.xml and Users.xml where they stand beside it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from knowledge.markup import to_draft
from knowledge.markup.quotes import drop_quotes
from knowledge.sources.files.containers import PlainFile
from knowledge.sources.files.xml_rows import Row, xml_rows
from knowledge.sources.gathering import Gatherer
from knowledge.sources.model import BadInputError, ReadOptions, Skipped
from knowledge.sources.records import Count, digest, guarded, one_line, shaped
from knowledge.text.dates import parse_date
from knowledge.threads import Post, Thread

_QUESTION, _ANSWER, _DUPLICATE_LINK = "1", "2", "3"
_SITE_FOLDER = re.compile(
    r"(?:[a-z0-9-]+\.)*(?:(?:stackexchange|stackoverflow|serverfault|superuser|askubuntu)\.com|mathoverflow\.net)"
)
_QUESTION_LINK = re.compile(r'href="https?://([\w.-]+)/questions/(\d{1,12})/([a-z0-9-]{12,})')
_LINKS_KEPT = 500


class _DumpedPost(Struct, rename="pascal"):
    id: int
    post_type_id: str
    body: str = ""
    title: str = ""
    tags: str = ""
    parent_id: int | None = None
    accepted_answer_id: int | None = None
    creation_date: str | None = None
    closed_date: str | None = None
    score: Count = 0
    owner_user_id: str | None = None
    owner_display_name: str | None = None
    content_license: str | None = None

    @property
    def tag_names(self) -> tuple[str, ...]:
        return tuple(re.findall(r"[^<>|]+", self.tags))


class StackExchangeDump(Gatherer):
    """Everything is kept by folder, since each site's dump counts its ids from 1."""

    def __init__(self, options: ReadOptions) -> None:
        super().__init__(options)
        self._questions = self.spool(tuple[str, _DumpedPost])
        self._answers = self.spool(_DumpedPost)
        self._originals = self.spool(str)
        self._names = self.spool(str)
        self._links: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        self._tables: dict[str, dict[str, str]] = defaultdict(dict)  # folder, table, place
        self._wanted = {tag.casefold() for tag in options.tags}

    def read(self, entry: PlainFile, table: str) -> Iterator[Skipped]:
        self._tables[entry.folder][table] = entry.place
        for line, row in xml_rows(entry.text(), table):
            place = f"{entry.place}, line {line}"
            if isinstance(row, BadInputError):
                yield row.at(place)
            elif table == "users":
                self._names.put(entry.folder, row.get("Id", ""), row.get("DisplayName", ""))
            elif table == "postlinks":
                if row.get("LinkTypeId") == _DUPLICATE_LINK and row.get("RelatedPostId", "").isdecimal():
                    self._originals.put(entry.folder, row.get("PostId", ""), row["RelatedPostId"])
            elif skipped := guarded(place, self._add_post, row, entry.folder, place):
                yield skipped

    def _add_post(self, row: Row, folder: str, place: str) -> Skipped | None:
        post = shaped(row, _DumpedPost)
        if len(self._links[folder]) < _LINKS_KEPT:
            self._links[folder] += _QUESTION_LINK.findall(post.body)
        if post.post_type_id == _ANSWER:
            self._answers.put(f"{folder}/{post.parent_id}", f"{post.id:012}", post)
        elif post.post_type_id == _QUESTION:
            if self._wanted and self._wanted.isdisjoint(tag.casefold() for tag in post.tag_names):
                return Skipped(place=place, reason="other tags", broken=False)
            self._questions.put(folder, f"{post.id:012}", (place, post))
        return None

    def finish(self) -> Iterator[Thread | Skipped]:
        for folder, tables in self._tables.items():
            if "posts" not in tables:
                detail = "It adds to a Posts.xml. Import the two together, from one folder."
                for place in tables.values():
                    yield Skipped(place=place, reason="no Posts.xml beside it", detail=detail, broken=False)
                continue
            site = self._site(folder)
            for place, question in self._questions.values(folder):
                yield guarded(place, self._thread, question, folder, site)

    def _site(self, folder: str) -> str | None:
        """A dump does not name its site, but its folder may, and so does a link to one of its own questions."""
        if self.options.base_url:
            return self.options.base_url.rstrip("/")
        for host, number, slug in self._links[folder]:
            found = self._questions.get(folder, f"{int(number):012}")
            if found and re.sub(r"[^a-z0-9]", "", found[1].title.lower()).startswith(slug.replace("-", "")):
                return f"https://{host}"
        named = _SITE_FOLDER.match(folder.rpartition("/")[2])
        return f"https://{named[0]}" if named else None

    def _thread(self, question: _DumpedPost, folder: str, site: str | None) -> Thread:
        url = f"{site}/q/{question.id}" if site else None
        posts = []
        for number, post in enumerate([question, *self._answers.values(f"{folder}/{question.id}")], 1):
            written = parse_date(post.creation_date)
            posts.append(
                Post(
                    number=number,
                    body=to_draft(post.body, "html", url).text,
                    author=self._author(post, folder),
                    author_id=post.owner_user_id,
                    created_at=written,
                    accepted=post.id == question.accepted_answer_id,
                    url=f"{site}/a/{post.id}" if site and number > 1 else url,
                    score=post.score,
                    source_id=str(post.id),
                    licence=post.content_license or _licence_at(written),
                )
            )
        original = self._originals.get(folder, str(question.id))
        return Thread(
            id=str(question.id) if site else f"stackexchange:{question.id}:{digest(str(posts[0].created_at))[:8]}",
            url=url,
            title=one_line(question.title),
            posts=drop_quotes(posts),
            closed=bool(question.closed_date),
            close_reason="duplicate" if original else None,
            duplicate_of=f"{site}/q/{original}" if site and original else None,
            tags=question.tag_names,
        )

    def _author(self, post: _DumpedPost, folder: str) -> str | None:
        """The licence asks for the author. "user123" is how the sites themselves show one with no name."""
        if not post.owner_user_id:
            return post.owner_display_name
        return self._names.get(folder, post.owner_user_id) or post.owner_display_name or f"user{post.owner_user_id}"


def _licence_at(written: datetime | None) -> str:
    day = written.date().isoformat() if written else "9999"
    return "CC BY-SA " + ("2.5" if day < "2011-04-08" else "3.0" if day < "2018-05-02" else "4.0")
