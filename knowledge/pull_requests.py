"""A project's pull requests and releases, which say whether and where a fix has arrived."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Literal

from msgspec import Struct

from knowledge.text.addresses import address_key

Version = tuple[int, ...]

_VERSION = re.compile(r"(?<!\d)\d{1,9}(?:[._]\d{1,9})*")
_RELEASE_BRANCH = re.compile(
    r"(?:(?:releases?|rel|stable|maint(?:enance)?|support|branch|lts)[-_/ ]?)?v?"
    r"(\d{1,9}(?:[._]\d{1,9})*)(?:\.x)?(?:[-_/](?:stable|release|branch|maint(?:enance)?|lts))?",
    re.I,
)
_TITLE_TAG = re.compile(r"\[(?:backport(?: to)? )?([^\[\]]*\d\.[\dx][^\[\]]*)\]", re.I)

_TITLE_LENGTH = 100
_PLAIN_LABEL = str.maketrans("[]`", "()'")


class Release(Struct, frozen=True, kw_only=True):
    """Never a draft or a pre-release."""

    url: str
    tag: str  # such as "v0.18.1"
    name: str  # the tag, where the release has no name. Many names do not hold the version.
    date: datetime
    branch: str | None = None

    @property
    def repository(self) -> str:
        return address_key(self.url.partition("/releases/")[0]).lower()

    @property
    def version(self) -> Version:
        return _numbers(found[0]) if (found := _VERSION.search(self.tag)) else ()


class PullRequest(Struct, frozen=True, kw_only=True):
    url: str
    number: int
    title: str
    state: Literal["open", "closed", "merged"]
    merged_at: datetime | None = None
    author: str | None = None
    branch: str | None = None  # the one that it is merged into, where the source says
    release: Release | None = None  # the first that holds it. Only `store.changes.describe` fills it in.

    @property
    def key(self) -> str:
        return address_key(self.url)

    @property
    def repository(self) -> str:
        return self.key.rpartition("/issues/")[0]


def _numbers(version: str) -> Version:
    return tuple(map(int, re.split(r"[._]", version)))


def _series_of(branch: str | None) -> Version:
    """(0, 18) for "release-v0.18". Empty for any branch that is not a release's."""
    return _numbers(found[1]) if (found := _RELEASE_BRANCH.fullmatch(branch or "")) else ()


def _is_in(release: Release, series: Version) -> bool:
    return release.version[: len(series)] == series


def first_release(
    pull: PullRequest, releases: Iterable[Release], first_merges: Mapping[str, datetime]
) -> Release | None:
    """`releases` are oldest first. `first_merges` says when each branch got its first pull request."""
    if not (merged := pull.merged_at):
        return None
    earlier: list[Release] = []
    later: list[Release] = []
    for release in releases:
        (later if release.date > merged else earlier).append(release)
    tagged = _TITLE_TAG.search(pull.title)
    if series := _series_of(pull.branch or (tagged and tagged[1])):
        return next((release for release in later if _is_in(release, series)), None)
    # Once a series has its own branch, or a newer series is out, its releases take nothing more from the main branch.
    branches = [branch for branch, first in first_merges.items() if first < merged] if pull.branch else []
    branched_off = {
        series for branch in [*branches, *(one.branch for one in earlier)] if (series := _series_of(branch))
    }
    newest = max((release.version[:2] for release in earlier[-5:]), default=())
    open_to_it = [release for release in later if not any(_is_in(release, series) for series in branched_off)]
    return next((release for release in open_to_it if release.version[:2] >= newest or not release.version), None)


def fate_of(pull: PullRequest) -> str:
    """In a sentence that tells the asker which version to get."""
    title = " ".join(pull.title.translate(_PLAIN_LABEL).split())[:_TITLE_LENGTH]
    named = f"[Pull request #{pull.number}, “{title}”,]({pull.url})"
    if pull.merged_at is None:
        return f"{named} {'is not merged yet' if pull.state == 'open' else 'was closed without being merged'}."
    merged = f"{named} was merged on {pull.merged_at.day} {pull.merged_at:%b %Y}"
    if pull.release is None:
        return f"{merged}."
    return f"{merged}. The first release after that is `{pull.release.tag.translate(_PLAIN_LABEL)}`."
