"""A documentation site, or one folder of it, as its sitemap or Sphinx's inventory lists it."""

import re
from contextlib import suppress

from yarl import URL

from knowledge.sources.limits import MAX_TEXT_SIZE
from knowledge.sources.live.client import Client
from knowledge.sources.live.model import ListedPage, MissingError, PageList, PageText
from knowledge.sources.live.sitemaps import MappedSite
from knowledge.sources.pages.names import format_of, is_no_help
from knowledge.text.addresses import address_key

KIND = "docs-site"

_SITEMAP_NAME = re.compile(r"\.xml(?:\.gz)?$")
_NO_PAGE = re.compile(r"\.(?:pdf|zip|t?gz|xz|epub|png|jpe?g|gif|svg|webp|mp4|css|js|json|xml|txt|ipynb)$", re.I)


def is_sitemap(address: URL) -> bool:
    return _SITEMAP_NAME.search(address.path) is not None


async def find(address: URL, client: Client) -> str:
    """Raises MissingError if no sitemap lists a page there."""
    pages = (await DocsSite(str(address), client).listing()).pages
    if sum(bool(re.search(r"/t/\d+$", address_key(page.url))) for page in pages) > len(pages) / 2:
        raise MissingError("no sitemap", "Its sitemap lists the topics of a forum.")
    return str(address).rstrip("/")


class DocsSite:
    def __init__(self, url: str, client: Client) -> None:
        self.url, self._client = url, client
        self._listed: set[str] = set()

    async def listing(self) -> PageList:
        address = URL(self.url)
        self._site = await MappedSite.visit(address, self._client)
        self._client.slow_down(address.origin(), self._site.crawl_delay)
        if is_sitemap(address):
            sitemap = await self._site.sitemap([address], address.parent)
        else:
            sitemap = await self._site.pages_under(address)
        if not sitemap.changed:
            raise MissingError(
                "no sitemap", f"{address} lists no page of its own host and folder that seenit may read."
            )
        folder = (address.parent if is_sitemap(address) else address).path.rstrip("/")
        pages = [
            ListedPage(str(url), path, changed)
            for url, changed in sitemap.changed.items()
            if not _NO_PAGE.search(path := url.path.removeprefix(folder)) and not is_no_help(path)
        ]
        self._listed = {address_key(page.url) for page in pages}
        return PageList(pages, sitemap.is_whole)

    async def read(self, page: ListedPage) -> PageText | None:
        with suppress(MissingError):
            reply = await self._site.fetch(URL(page.url), MAX_TEXT_SIZE)
            landed = address_key(str(reply.url))
            has_moved = landed != address_key(page.url) and landed in self._listed
            format = "html" if "html" in reply.headers.get("content-type", "") else format_of(page.path)
            if format and not has_moved:
                return PageText(reply.body, format)
        return None
