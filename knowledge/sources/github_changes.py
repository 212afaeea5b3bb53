"""GitHub's pull requests and releases, as the REST API and `gh` spell them."""

import re
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec import Struct

from knowledge.markup import to_draft
from knowledge.pull_requests import PullRequest, Release
from knowledge.sources.github import web_link
from knowledge.sources.limits import MAX_TEXT_SIZE
from knowledge.sources.model import BadInputError, Skipped
from knowledge.sources.quoted_errors import quoted_errors
from knowledge.sources.records import Count, Record, one_line, shaped
from knowledge.text.addresses import is_web_address
from knowledge.text.dates import parse_date
from knowledge.threads import Post, Thread

_PULL_URL = re.compile(r"https?://[^/\s]+/[^/\s]+/[^/\s]+/pull/(\d{1,9})")
_PULL_FIELDS = {"merged_at", "mergedAt", "baseRefName"}
_PRE_RELEASE = re.compile(
    r"(?<![a-z])(?:rc|alpha|beta|pre(?:view)?|dev|nightly|snapshot|canary)(?![a-z])|\d[ab]\d", re.I
)
_REST_NAMES = {"author": "user", "mergedAt": "merged_at", "tagName": "tag_name", "publishedAt": "published_at"}
_REST_NAMES |= {"isDraft": "draft", "isPrerelease": "prerelease", "targetCommitish": "target_commitish"}


class _Contributor(Struct):
    login: str | None = None
    type: str = ""
    is_bot: bool = False


class _Base(Struct):
    ref: str | None = None


class _Merge(Struct):
    merged_at: str | None = None


class _Pull(Struct, rename={"base_name": "baseRefName"}):
    title: str
    number: Count | None = None
    html_url: str | None = None
    url: str | None = None
    body: str | None = None
    state: str = "open"
    merged_at: str | None = None
    pull_request: _Merge | None = None  # where the list of issues gives it
    user: _Contributor | None = None
    base: _Base | None = None
    base_name: str | None = None


class _Release(Struct):
    tag_name: str
    name: str | None = None
    html_url: str | None = None
    url: str | None = None
    published_at: str | None = None
    draft: bool = False
    prerelease: bool = False
    target_commitish: str | None = None


def is_pull_request(record: Record) -> bool:
    if "title" not in record:
        return False
    is_marked = record.get("pull_request") is not None or not _PULL_FIELDS.isdisjoint(record)
    return is_marked or _PULL_URL.fullmatch(str(record.get("html_url") or record.get("url"))) is not None


def is_release(record: Record) -> bool:
    return "tag_name" in record or "tagName" in record


def _rest_spelling(record: Record) -> Record:
    return {_REST_NAMES.get(name, name): value for name, value in record.items()}


def _without_link(what: str) -> BadInputError:
    return BadInputError("broken record", f"The {what} has no link. Give the repository's address as --base-url.")


def read_pull_request(record: Record, base_url: str | None = None) -> tuple[PullRequest, Thread | None]:
    """With the thread of one that is merged and quotes an error. Raises what `records.guarded` catches."""
    given = shaped(_rest_spelling(record), _Pull)
    own = re.sub(r"/(?:issues|pulls)/(?=\d+$)", "/pull/", web_link(given.html_url or given.url or ""))
    links = (own, base_url and f"{base_url.rstrip('/')}/pull/{given.number}")
    if not (link := next(filter(None, (_PULL_URL.fullmatch(url or "") for url in links)), None)):
        raise _without_link("pull request")
    merged_at = parse_date(given.merged_at or (given.pull_request and given.pull_request.merged_at))
    state, user = given.state.lower(), given.user or _Contributor()
    pull = PullRequest(
        url=link[0],
        number=int(link[1]),
        title=one_line(given.title),
        state="merged" if merged_at or state == "merged" else "closed" if state == "closed" else "open",
        merged_at=merged_at,
        author=user.login,
        branch=given.base_name or (given.base.ref if given.base else None),
    )
    # A bot's description quotes another project's change log.
    if pull.state != "merged" or user.type == "Bot" or user.is_bot or (user.login or "").endswith("[bot]"):
        return pull, None
    return pull, _thread(pull, to_draft((given.body or "")[:MAX_TEXT_SIZE], "markdown", pull.url).text)


def _thread(pull: PullRequest, body: str) -> Thread | None:
    if not quoted_errors(body):
        if not quoted_errors(pull.title):
            return None
        body = f"{pull.title}\n\n{body}".strip()
    post = Post(number=1, body=body, author=pull.author, created_at=pull.merged_at, url=pull.url)
    return Thread(
        id=str(pull.number),
        kind="change",
        url=pull.url,
        title=pull.title,
        posts=(post,),
        closed=True,
        close_reason="completed",
    )


def read_release(record: Record, base_url: str | None = None) -> Release | Skipped:
    """Raises what `records.guarded` catches."""
    given = shaped(_rest_spelling(record), _Release)
    tag = one_line(given.tag_name)
    if given.draft or given.prerelease or _PRE_RELEASE.search(tag):
        return Skipped(place=given.html_url or tag, reason="draft or pre-release", broken=False)
    links = (given.html_url, given.url, base_url and f"{base_url.rstrip('/')}/releases/tag/{quote(tag)}")
    if not (url := next((url for url in links if url and is_web_address(url) and "/releases/tag/" in url), None)):
        raise _without_link("release")
    if not (date := parse_date(given.published_at)):
        raise BadInputError("broken record", 'The release has no date in "published_at".')
    return Release(url=url, tag=tag, name=one_line(given.name or "") or tag, date=date, branch=given.target_commitish)


def to_rest_record(change: PullRequest | Release) -> dict[str, Any]:
    """What `seenit export --changes` prints, and `seenit import` reads back."""
    fields = msgspec.to_builtins(change)
    if isinstance(change, Release):
        named = {"tag_name": change.tag, "name": change.name, "published_at": fields["date"]}
        return {"html_url": change.url, **named, "target_commitish": change.branch}
    return {name: fields[name] for name in ("number", "title", "state", "merged_at")} | {
        "html_url": change.url,
        "user": {"login": change.author},
        "base": {"ref": change.branch},
    }
