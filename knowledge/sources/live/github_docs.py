"""A repository's README and docs, on its default branch."""

import base64
import re
from urllib.parse import quote

from msgspec import Struct
from yarl import URL

from knowledge.sources.limits import MAX_TEXT_SIZE
from knowledge.sources.live.client import Client
from knowledge.sources.live.github import Repository
from knowledge.sources.live.model import BadReplyError, ListedPage, PageList, PageText, RefusedError
from knowledge.sources.pages.names import format_of, is_no_help

KIND = "github-docs"

_DOCS_PATH = re.compile(r"[^/]+|\.github/README\.\w+|(?:(?:website|site|www)/)?(?:docs?|documentation|manual)/.+", re.I)


class _File(Struct):
    path: str
    type: str
    sha: str
    mode: str = ""
    size: int = 0


class _Tree(Struct):
    tree: list[_File]
    truncated: bool = False


class _Blob(Struct):
    content: str


def _is_page(file: _File) -> bool:
    is_plain_file = file.type == "blob" and file.mode != "120000" and file.size <= MAX_TEXT_SIZE  # not a link
    is_shown = format_of(file.path) not in (None, "html")  # Of HTML, GitHub shows the source.
    return is_plain_file and is_shown and bool(_DOCS_PATH.fullmatch(file.path)) and not is_no_help(file.path)


class RepositoryDocs:
    def __init__(self, url: str, client: Client) -> None:
        self.url, self._client = url, client
        self._repository = Repository(URL(url), client)

    async def listing(self) -> PageList:
        facts = await self._repository.facts()
        url = (self._repository.api / "git/trees" / facts.default_branch).with_query(recursive=1)
        try:
            tree = (await self._client.fetch(url)).shaped(_Tree)
        except RefusedError:  # as for a repository with no commits, which only tracks issues
            return PageList([], is_whole=False)
        pages = [
            ListedPage(f"{facts.html_url}/blob/{quote(f'{facts.default_branch}/{file.path}')}", file.path, file.sha)
            for file in tree.tree
            if _is_page(file)
        ]
        return PageList(pages, is_whole=not tree.truncated)

    async def read(self, page: ListedPage) -> PageText | None:
        reply = await self._client.fetch(self._repository.api / "git/blobs" / quote(page.stamp, safe=""))
        try:
            return PageText(base64.b64decode(reply.shaped(_Blob).content), format_of(page.path) or "markdown")
        except ValueError:
            raise BadReplyError("unexpected reply", f"{reply.place} holds no base64. Sync again later.") from None
