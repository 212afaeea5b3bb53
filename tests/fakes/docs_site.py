"""A static documentation site with a robots.txt and a sitemap."""

from aiohttp import web

from tests.fakes.sites import FakeSite, sitemap


class FakeDocsSite(FakeSite):
    def __init__(self):
        super().__init__()
        self.pages, self.changed = {}, {}  # by path. A path in `changed` alone is listed, but gone.
        self.robots = None
        self.sitemap_path = "/sitemap.xml"
        self._edits = 0

    def publish(self, path, html):
        self._edits += 1
        self.pages[path], self.changed[path] = html, f"2024-01-01T00:00:00.{self._edits:03}Z"

    def withdraw(self, path):
        del self.pages[path], self.changed[path]

    def routes(self):
        return [web.get("/{path:.*}", self._file)]

    async def _file(self, request):
        if request.path == "/robots.txt" and self.robots is not None:
            return web.Response(text=self.robots)
        if request.path == self.sitemap_path:
            return sitemap({path if "://" in path else self.origin + path: at for path, at in self.changed.items()})
        status, html = (200, self.pages[request.path]) if request.path in self.pages else (404, "<h1>Not found</h1>")
        if isinstance(html, bytes):
            return web.Response(body=html)
        return web.Response(status=status, text=html, content_type="text/html")
