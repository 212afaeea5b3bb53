"""A site's robots.txt, sitemaps and Sphinx inventory. Nothing here leaves the site's own origin."""

import re
import zlib
from asyncio import to_thread
from contextlib import suppress
from dataclasses import dataclass
from xml.etree import ElementTree

from protego import Protego
from yarl import URL

from knowledge.sources.limits import MAX_RECORD_SIZE, MAX_ROBOTS_SIZE, MAX_SITEMAPS, MEGABYTE
from knowledge.sources.live.access import same_origin
from knowledge.sources.live.client import Client
from knowledge.sources.live.model import BadReplyError, MissingError, RefusedError
from knowledge.sources.live.replies import HttpReply
from knowledge.text.decoding import decode_text

_AGENT = "seenit"
_VERSION_ROOT = re.compile(r"(?:/[\w.-]+)*/(?:latest|stable|main|master|dev|v\d+|v?\d+\.[\dx][\w.-]*)/")
_INVENTORY_PAGE = re.compile(r"^(\S+) std:doc -?\d+ (\S*) ", re.MULTILINE)
_FOLDERS_UP = 3  # where an inventory is looked for


@dataclass
class Sitemap:
    changed: dict[URL, str]  # each page's `lastmod`, or ""
    is_whole: bool = True


class MappedSite:
    def __init__(self, origin: URL, client: Client, robots: str) -> None:
        self._origin, self._client, self._robots = origin, client, Protego.parse(robots)
        self.crawl_delay = self._robots.crawl_delay(_AGENT) or 0

    @classmethod
    async def visit(cls, url: URL, client: Client) -> "MappedSite":
        """No robots.txt allows everything. One that fails to load allows nothing, so that raises."""
        site = cls(url.origin(), client, "")
        with suppress(RefusedError):
            body = (await site.fetch(url.origin() / "robots.txt")).body
            return await to_thread(lambda: cls(url.origin(), client, decode_text(body[:MAX_ROBOTS_SIZE])))
        return site

    def allows(self, url: URL) -> bool:
        return same_origin(url, self._origin) and self._robots.can_fetch(str(url), _AGENT)

    async def fetch(self, url: URL, most_bytes: int = MAX_RECORD_SIZE) -> HttpReply:
        return await self._client.fetch_file(url, self.allows, most_bytes)

    def own(self, link: str) -> URL | None:
        """Sitemaps often keep http:// after a site has moved to https://."""
        with suppress(ValueError, IndexError):
            url = self._origin.join(URL(link.strip())).with_fragment(None).with_user(None)
            if url.scheme == "http" and url.is_default_port():
                url = url.with_scheme(self._origin.scheme)
            return url if self.allows(url) else None
        return None

    async def pages_under(self, folder: URL) -> Sitemap:
        """Read the Docs' sitemap lists only versions, and many a Sphinx site has none. Raises MissingError."""
        try:
            found = await self.sitemap_for(folder)
        except MissingError:
            if pages := await self._inventory(folder, ""):
                return pages
            raise
        versions = [url for url in found.changed if _VERSION_ROOT.fullmatch(url.path)]
        if len(versions) < len(found.changed) / 2:
            return found
        root = min(versions, key=lambda url: not url.path.rstrip("/").endswith("/stable"))
        if root.path.rstrip("/") != folder.path.rstrip("/"):
            with suppress(MissingError):
                if len((own := await self.sitemap([root / "sitemap.xml"], root)).changed) > 1:
                    return own
        return await self._inventory(root, found.changed[root]) or found

    async def _inventory(self, folder: URL, changed: str) -> Sitemap | None:
        """Sphinx lists every page in objects.inv, at the root of the docs."""
        path = folder.path.rstrip("/").split("/")
        for depth in range(len(path), max(len(path) - _FOLDERS_UP, 0), -1):
            root = self._origin.with_path("/".join(path[:depth]) + "/")
            with suppress(RefusedError, MissingError, zlib.error):
                packed = (await self.fetch(root / "objects.inv")).body.split(b"\n", 4)[-1]
                listed = await to_thread(self._inventory_pages, packed, root)
                if pages := [url for url in listed if f"{url.path}/".startswith("/".join(path) + "/")]:
                    return Sitemap(dict.fromkeys(pages, changed))
        return None

    def _inventory_pages(self, packed: bytes, root: URL) -> list[URL]:
        lines = zlib.decompressobj().decompress(packed, MAX_RECORD_SIZE).decode(errors="replace")
        links = (f"{root}{link.replace('$', name)}" for name, link in _INVENTORY_PAGE.findall(lines))
        return list(filter(None, map(self.own, links)))

    async def sitemap_for(self, folder: URL) -> Sitemap:
        """The pages under `folder`, from its own sitemap or else the site's. Raises MissingError if none lists any."""
        named = [url for link in self._robots.sitemaps if (url := self.own(link))]
        for starts in ([folder / "sitemap.xml"], named, [self._origin / "sitemap.xml"] * (folder.path != "/")):
            with suppress(MissingError):
                if (found := await self.sitemap(starts, folder)).changed:
                    return found
        raise MissingError("no sitemap", f"No sitemap lists a page under {folder} that robots.txt lets seenit read.")

    async def sitemap(self, starts: list[URL], folder: URL) -> Sitemap:
        found, waiting, prefix = Sitemap({}), list(dict.fromkeys(starts)), folder.path.rstrip("/") + "/"
        for position, url in enumerate(waiting):  # An index adds to the list.
            if position == MAX_SITEMAPS:
                return Sitemap(found.changed, is_whole=False)
            try:
                is_index, entries = await to_thread(self._entries, await self.fetch(url))
            except RefusedError as problem:
                if len(waiting) == 1:
                    raise MissingError("no sitemap", str(problem)) from None
                found.is_whole = False
                continue
            if is_index:
                known = set(waiting)
                waiting += [link for link in entries if link not in known]
            else:
                found.changed |= {link: when for link, when in entries.items() if f"{link.path}/".startswith(prefix)}
        return found

    def _entries(self, reply: HttpReply) -> tuple[bool, dict[URL, str]]:
        try:
            text = decode_text(_unpacked(reply)).lstrip()
            if "<urlset" not in text[:5000] and "<sitemapindex" not in text[:5000]:
                raise MissingError("no sitemap", f"{reply.place} is not a sitemap.")
            if "<!ENTITY" in text:
                raise ElementTree.ParseError("it declares entities")
            root = ElementTree.fromstring(text)
        except (ElementTree.ParseError, zlib.error) as problem:
            message = f"The sitemap {reply.place} is cut off or broken ({problem}). Sync again when it is mended."
            raise BadReplyError("broken sitemap", message) from None
        links = ((entry.findtext("{*}loc"), entry.findtext("{*}lastmod", "")) for entry in root)
        return root.tag.endswith("sitemapindex"), {
            url: when for link, when in links if link and (url := self.own(link))
        }


def _unpacked(reply: HttpReply) -> bytes:
    if not reply.body.startswith(b"\x1f\x8b"):
        return reply.body
    data = zlib.decompressobj(wbits=31).decompress(reply.body, MAX_RECORD_SIZE + 1)
    if len(data) > MAX_RECORD_SIZE:
        raise BadReplyError("too large", f"The sitemap {reply.place} unpacks to over {MAX_RECORD_SIZE // MEGABYTE} MB.")
    return data
