"""GitHub issues: replies of the REST API, and the output of `gh issue list --json`."""

import re
from collections.abc import Iterator

from msgspec import Struct

from knowledge.markup import to_draft
from knowledge.markup.quotes import drop_quotes
from knowledge.sources.gathering import Gatherer
from knowledge.sources.model import BadInputError, ReadOptions, Skipped
from knowledge.sources.records import Count, Record, digest, guarded, one_line, shaped
from knowledge.text.addresses import address_key
from knowledge.text.dates import parse_date
from knowledge.threads import Post, Thread

_STAFF = {"OWNER", "MEMBER", "COLLABORATOR"}
_API_URL = re.compile(r"(https?://)(?:api\.([^/]+)|([^/]+)/api/v3)/repos(/[^/]+/[^/]+/(?:issues|pulls)/\d+)")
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
    total_count: Count = 0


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
    reactions: dict[str, Count | str] = {}
    reaction_groups: tuple[_ReactionGroup, ...] = ()
    is_minimized: bool = False

    @property
    def address(self) -> str | None:
        return self.html_url or (web_link(self.url) if self.url else None)


class _Issue(_Comment, kw_only=True):
    title: str
    number: int | None = None
    state: str = ""
    state_reason: str | None = None
    closed: bool = False
    labels: tuple[_Label | str, ...] = ()
    has_body: bool = True
    comment_count: int | None = None


def issue_to_thread(issue: Record, comments: list[Record]) -> Thread | Skipped:
    """An issue with all its comments, oldest first."""
    place = str(issue.get("html_url") or f"issue {issue.get('number')}")
    return guarded(place, lambda: _thread(_issue(issue), [_comment(comment) for comment in comments]))


def _rest_spelling(record: object) -> object:
    return {_REST_NAMES.get(key, key): value for key, value in record.items()} if isinstance(record, dict) else record


def _comment(record: object) -> _Comment:
    return shaped(_rest_spelling(record), _Comment)


def _issue(record: Record) -> _Issue:
    count = record.get("comments")
    known = {
        "has_body": "body" in record,  # `gh` gives only the fields that it is asked for.
        "comment_count": len(count) if isinstance(count, list) else count if isinstance(count, int) else None,
    }
    return shaped(_rest_spelling(record | known), _Issue)


def _thread(issue: _Issue, comments: list[_Comment], partial: bool = False) -> Thread:
    url = issue.address
    given = [issue, *comments] if issue.has_body or comments else []
    posts = drop_quotes(_post(post, number, url) for number, post in enumerate(given, 1) if not post.is_minimized)
    closed = issue.state.lower() == "closed" or issue.closed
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
        self._issues = self.spool(tuple[str, _Issue])
        self._pull_requests = self.spool(bool)
        self._comments = self.spool(tuple[str, _Comment])

    def add_pull_request(self, key: str) -> None:
        """So that its comments, which are left out, are not taken for those of a missing issue."""
        self._pull_requests.put(key, "", True)

    def add(self, record: Record, place: str) -> Thread | Skipped | None:
        if "title" not in record:
            comment = _comment(record)
            if not comment.issue_url:
                raise BadInputError("broken record", "The comment does not name its issue.")
            order = f"{parse_date(comment.created_at)} {comment.id!s:>20}"
            self._comments.put(_issue_key(comment.issue_url), order, (place, comment))
            return None
        issue, listed = _issue(record), record.get("comments")
        if not issue.address and issue.number and self.options.base_url:
            issue.html_url = f"{self.options.base_url.rstrip('/')}/issues/{issue.number}"
        if isinstance(listed, list):
            return _thread(issue, [_comment(comment) for comment in listed])
        if not issue.address:
            return _thread(issue, [], partial=True)
        self._issues.put(_issue_key(issue.address), "", (place, issue))
        return None

    def finish(self) -> Iterator[Thread | Skipped]:
        for key in self._issues.groups():
            for _, issue in self._issues.values(key):
                comments = [comment for _, comment in self._comments.values(key)]
                partial = issue.comment_count is None or len(comments) < issue.comment_count
                yield _thread(issue, comments, partial)
        for key in self._comments.groups():
            if self._issues.get(key, "") is None:
                place, comment = next(self._comments.values(key))
                if "/pull/" in (comment.html_url or "") or self._pull_requests.get(key, ""):
                    yield Skipped(place=place, reason="comments on a pull request", broken=False)
                else:
                    detail = f"These comments belong to {key}. Import them together with the file that holds it."
                    yield Skipped(place=place, reason="comments without their issue", detail=detail)


def _issue_key(url: str) -> str:
    return address_key(web_link(url))


def web_link(url: str) -> str:
    """The page of what an address of the API means. Any other address stays as it is."""
    return _API_URL.sub(r"\1\2\3\4", url)
