"""GitHub issues: replies of the REST API, and the output of `gh issue list --json`."""

import re
from collections.abc import Iterator

from msgspec import Struct

from knowledge.addresses import address_key
from knowledge.dates import parse_date
from knowledge.markup import to_draft
from knowledge.markup.quotes import drop_quotes
from knowledge.sources.gathering import Gatherer
from knowledge.sources.model import BadInputError, ReadOptions, Skipped
from knowledge.sources.records import Record, digest, guarded, one_line, shaped
from knowledge.threads import Post, Thread

_STAFF = {"OWNER", "MEMBER", "COLLABORATOR"}
_API_URL = re.compile(r"(https?://)(?:api\.([^/]+)|([^/]+)/api/v3)/repos(/[^/]+/[^/]+/issues/\d+)")
_DUPLICATE = re.compile(r"^Duplicate of (?:#(\d+)|(https?://\S+/issues/\d+))", re.MULTILINE | re.IGNORECASE)
_PRAISE = ("+1", "heart", "hooray", "rocket", "THUMBS_UP", "HEART", "HOORAY", "ROCKET")
# `gh` and GraphQL spell in camel case what REST spells with underscores.
_REST_NAMES = {"author": "user", "createdAt": "created_at", "authorAssociation": "author_association"}
_REST_NAMES |= {"stateReason": "state_reason"}


class _User(Struct):
    login: str | None = None
    type: str = ""
    is_bot: bool = False


class _Total(Struct, rename="camel"):
    total_count: int = 0


class _ReactionGroup(Struct):
    content: str = ""
    users: _Total | None = None


class _Label(Struct):
    name: str


class _Comment(Struct, kw_only=True, rename={"reaction_groups": "reactionGroups", "is_minimized": "isMinimized"}):
    id: int | str | None = None
    body: str | None = None
    url: str | None = None
    html_url: str | None = None
    issue_url: str | None = None
    user: _User | None = None
    created_at: str | None = None
    author_association: str = ""
    reactions: dict[str, int | str] = {}
    reaction_groups: tuple[_ReactionGroup, ...] = ()
    is_minimized: bool = False

    @property
    def address(self) -> str | None:
        return self.html_url or (_API_URL.sub(r"\1\2\3\4", self.url) if self.url else None)


class _Issue(_Comment, kw_only=True):
    title: str
    number: int | None = None
    state: str = ""
    state_reason: str | None = None
    labels: tuple[_Label | str, ...] = ()


def issue_to_thread(issue: Record, comments: list[Record]) -> Thread | Skipped:
    """An issue with all its comments, oldest first. A pull request is skipped."""
    place = str(issue.get("html_url") or f"issue {issue.get('number')}")
    return guarded(place, _thread, issue, comments, place, None, False)


def _rest_spelling(record: object) -> object:
    return {_REST_NAMES.get(key, key): value for key, value in record.items()} if isinstance(record, dict) else record


def _thread(
    record: Record, comments: list[Record], place: str, repository: str | None, partial: bool
) -> Thread | Skipped:
    issue = shaped(_rest_spelling(record), _Issue)
    url = issue.address or (f"{repository.rstrip('/')}/issues/{issue.number}" if repository and issue.number else None)
    if record.get("pull_request") is not None or re.search(r"/pull/\d+$", url or ""):
        return Skipped(place=place, reason="pull request", broken=False)
    if "body" not in record and not comments:  # `gh` was not asked for it.
        given = []
    else:
        replies = (shaped(_rest_spelling(comment), _Comment) for comment in comments)
        given = [issue, *replies]
    posts = drop_quotes(_post(post, number, url) for number, post in enumerate(given, 1) if not post.is_minimized)
    closed = issue.state.lower() == "closed" or record.get("closed") is True
    reason = (issue.state_reason or "").lower()
    original = _original(posts, url) if closed else None
    return Thread(
        id=str(issue.number) if url and issue.number else url or f"github:{issue.number}:{digest(issue.title)[:8]}",
        url=url,
        title=one_line(issue.title),
        posts=posts,
        kind="thread" if posts else "title",
        closed=closed,
        close_reason="duplicate" if original else reason if closed and reason not in ("", "reopened") else None,
        duplicate_of=original,
        tags=tuple(label if isinstance(label, str) else label.name for label in issue.labels),
        partial=partial and bool(posts),
        listed_at=None if posts else parse_date(issue.created_at),
    )


def _post(comment: _Comment, number: int, issue_url: str | None) -> Post:
    user = comment.user or _User()
    counts = [comment.reactions.get(name) for name in _PRAISE]
    counts += [group.users.total_count for group in comment.reaction_groups if group.users and group.content in _PRAISE]
    url = comment.html_url or (comment.url if "#" in (comment.url or "") else None) or issue_url
    anchor = re.search(r"#issuecomment-(\d+)", url or "")  # `gh` gives another kind of id, but the same link.
    return Post(
        number=number,
        body=to_draft(comment.body or "", "markdown", issue_url).text,
        author=user.login,
        created_at=parse_date(comment.created_at),
        url=url,
        score=sum(count for count in counts if isinstance(count, int)),
        staff=comment.author_association in _STAFF,
        bot=user.type == "Bot" or user.is_bot or (user.login or "").endswith(("[bot]", "github-actions")),
        source_id=anchor[1] if anchor else None if comment.id is None else str(comment.id),
    )


def _original(posts: tuple[Post, ...], url: str | None) -> str | None:
    """GitHub marks a duplicate when a comment starts with "Duplicate of #12"."""
    for post in reversed(posts[1:]):
        if (found := _DUPLICATE.search(post.body)) and (found[2] or url):
            original = found[2] or f"{str(url).rpartition('/')[0]}/{found[1]}"
            return None if original == url else original
    return None


class GitHubFiles(Gatherer):
    """REST replies keep issues and comments apart, in any number of files and in any order."""

    def __init__(self, options: ReadOptions) -> None:
        super().__init__(options)
        self._issues = self.spool(tuple[str, Record])
        self._comments = self.spool(tuple[str, Record])

    def add(self, record: Record, place: str) -> Thread | Skipped | None:
        if "title" not in record:
            comment = shaped(record, _Comment)
            if not comment.issue_url:
                raise BadInputError("broken record", "The comment does not name its issue.")
            order = f"{parse_date(comment.created_at)} {comment.id!s:>20}"
            self._comments.put(_issue_key(comment.issue_url), order, (place, record))
            return None
        comments = record.get("comments")
        address = shaped(_rest_spelling(record), _Issue).address
        if isinstance(comments, list) or not address:
            listed = comments if isinstance(comments, list) else []
            return _thread(record, listed, place, self.options.base_url, comments is None)
        self._issues.put(_issue_key(address), "", (place, record))
        return None

    def finish(self) -> Iterator[Thread | Skipped]:
        for key in self._issues.groups():
            for place, issue in self._issues.values(key):
                comments = [comment for _, comment in self._comments.values(key)]
                expected = issue.get("comments")
                partial = not isinstance(expected, int) or len(comments) < expected
                yield guarded(place, _thread, issue, comments, place, None, partial)
        for key in self._comments.groups():
            if self._issues.get(key, "") is None:
                place, comment = next(self._comments.values(key))
                if "/pull/" in str(comment.get("html_url")):
                    yield Skipped(place=place, reason="pull request", broken=False)
                else:
                    detail = f"These comments belong to {key}. Import them together with the file that holds it."
                    yield Skipped(place=place, reason="comments without their issue", detail=detail)


def _issue_key(url: str) -> str:
    return address_key(_API_URL.sub(r"\1\2\3\4", url))
