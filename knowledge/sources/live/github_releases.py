"""A repository's releases, and the branches that its pull requests were merged into."""

import logging
from asyncio import to_thread

from msgspec import Struct

from knowledge.pull_requests import Release
from knowledge.sources.github_changes import read_release
from knowledge.sources.live.github import Repository
from knowledge.sources.live.model import ForbiddenError, MissingError
from knowledge.sources.live.saving import Step
from knowledge.sources.records import Record, guarded
from knowledge.store import Store

log = logging.getLogger(__name__)


class _Branch(Struct):
    ref: str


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
    """The list is newest first, so a sync that is not full stops at the first page that holds a known one."""
    known = await to_thread(store.changes.release_tags, url)
    releases: list[Release] = []
    async for reply in repository.pages((repository.api / "releases").with_query(per_page=100)):
        read = (guarded(url, read_release, record) for record in reply.shaped(list[Record]))
        releases += [release for release in read if isinstance(release, Release)]
        if not full and not known.isdisjoint(release.tag for release in releases):
            break

    def save() -> None:
        with store.database.transaction():
            store.sources.get(url)
            (store.changes.replace_releases if full else store.changes.put)(releases, url)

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
