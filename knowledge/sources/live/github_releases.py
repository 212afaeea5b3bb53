"""A repository's releases, and the branches that its pull requests were merged into."""

import logging
from asyncio import to_thread

from msgspec import Struct

from knowledge.pull_requests import Release
from knowledge.sources.github_changes import read_release
from knowledge.sources.live.github import Repository
from knowledge.sources.live.model import ForbiddenError, MissingError, RefusedError
from knowledge.sources.live.saving import Step
from knowledge.sources.records import Record, guarded
from knowledge.store import Store
from knowledge.text.dates import parse_date

log = logging.getLogger(__name__)

_MOST_RELEASE_PAGES = 10  # GitHub lists 1,000 releases, and answers 422 after that.


class _Branch(Struct):
    ref: str


class _ListedRelease(Struct):
    published_at: str | None = None


class _ListedPull(Struct):
    number: int
    base: _Branch


async def sync_releases(store: Store, url: str, repository: Repository, *, full: bool) -> Step:
    """With nothing new, it costs one request."""
    try:
        step = await _releases(store, url, repository, full)
        if await to_thread(store.changes.release_tags, url):
            await _branches(store, url, repository)
    except (ForbiddenError, MissingError) as problem:  # A token may be good for the issues alone.
        log.warning("Replies cannot name the release that holds a fix. %s", problem)
        return Step()
    return step


async def _releases(store: Store, url: str, repository: Repository, full: bool) -> Step:
    """The list is newest first, so a sync that is not full stops at the first page that it has met before."""
    known = await to_thread(store.changes.release_tags, url)
    last_sync = (await to_thread(store.sources.get, url)).synced_at
    releases: list[Release] = []
    pages, is_whole = 0, False
    try:
        async for reply in repository.pages((repository.api / "releases").with_query(per_page=100)):
            read = (guarded(url, read_release, record) for record in reply.shaped(list[Record]))
            releases += (page := [release for release in read if isinstance(release, Release)])
            pages, is_whole = pages + 1, not (reply.next_link and reply.data)
            if page:
                is_met = not known.isdisjoint(release.tag for release in page)
            else:  # Pre-releases are not stored, so only their dates tell.
                dates = (parse_date(listed.published_at) for listed in reply.shaped(list[_ListedRelease]))
                is_met = any(date and last_sync and date < last_sync for date in dates)
            if pages == _MOST_RELEASE_PAGES or (is_met and not full):
                break
    except RefusedError:
        if not pages:
            raise

    def save() -> None:
        with store.database.transaction():
            store.sources.get(url)
            (store.changes.replace_releases if full and is_whole else store.changes.put)(releases, url)

    await to_thread(save)
    return Step(changes=[release for release in releases if release.tag not in known])


async def _branches(store: Store, url: str, repository: Repository) -> None:
    """The list of issues, which brings the pull requests, does not name their branches."""
    if not (wanted := await to_thread(store.changes.merged_without_branch, url)):
        return
    first = (repository.api / "pulls").with_query(state="closed", sort="updated", direction="desc", per_page=100)
    async for reply in repository.pages(first):
        branches = {pull.number: pull.base.ref for pull in reply.shaped(list[_ListedPull]) if pull.number in wanted}
        await to_thread(store.changes.set_branches, url, branches)
        if not (wanted := wanted - branches.keys()):
            return
    await to_thread(store.changes.set_branches, url, dict.fromkeys(wanted, ""))
