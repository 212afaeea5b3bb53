"""Which kind of source an address is."""

import logging
from collections.abc import Callable

from knowledge.problems import SeenitError
from knowledge.sources.live import discourse, github_discussions, github_issues
from knowledge.sources.live.access import web_address
from knowledge.sources.live.client import Client
from knowledge.sources.live.github import Repository, is_github
from knowledge.sources.live.model import LiveSource
from knowledge.store.sources import Source

log = logging.getLogger(__name__)

_KINDS: dict[str, Callable[[str, Client], LiveSource]] = {
    discourse.KIND: discourse.Forum,
    github_issues.KIND: github_issues.Issues,
    github_discussions.KIND: github_discussions.Discussions,
}


def open_source(source: Source, client: Client) -> LiveSource:
    if source.kind not in _KINDS:
        raise SeenitError(f"{source.url} is a source of a kind that this seenit does not know. Upgrade seenit.")
    return _KINDS[source.kind](source.url, client)


async def find_sources(typed: str, client: Client) -> list[Source]:
    """Asks the site, so that a mistyped address is never stored. A repository gives up to two sources."""
    address = web_address(typed)
    if not is_github(address, client.access):
        return [Source(url=await discourse.find(address, client), kind=discourse.KIND)]
    repository = Repository(address, client)
    facts = await repository.facts()
    sources = []
    if facts.has_issues and repository.section != "discussions":
        sources.append(Source(url=f"{facts.html_url}/issues", kind=github_issues.KIND))
    if facts.has_discussions and repository.section != "issues":
        advice = f"GitHub shows the discussions of {facts.html_url} only to a token. Set GITHUB_TOKEN to add them."
        if repository.has_token:
            sources.append(Source(url=f"{facts.html_url}/discussions", kind=github_discussions.KIND))
        elif sources:
            log.warning("%s", advice)
        else:
            raise SeenitError(advice)
    if not sources:
        raise SeenitError(
            f"{facts.html_url} has no {repository.section or 'issues or discussions'}. Check the address."
        )
    return sources
