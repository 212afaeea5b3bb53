"""POST /mcp: the assistants' tools, under this site's tokens and limits."""

from typing import TYPE_CHECKING

from aiohttp import web

from bot.mcp import require_sdk
from bot.web.access import client_of, role_of
from bot.web.bodies import read_body
from bot.web.refusals import RefusalError
from bot.web.site import SITE, Site
from knowledge.problems import SeenitError

if TYPE_CHECKING:
    from mcp.server import MCPServer

routes = web.RouteTableDef()

_LARGEST = 4 * 2**20  # the SDK parses it on the event loop


@routes.post("/mcp")
async def serve(request: web.Request) -> web.Response:
    site = request.app[SITE]
    site.asks.spend((client_of(request), role_of(request)))
    if site.mcp is None:
        site.mcp = await site.work(_load, site)
    from bot.mcp.over_http import respond

    with site.pastes.hold() as take_room:
        return await respond(site.mcp, request, await read_body(request, min(_LARGEST, site.paste_bytes), take_room))


def _load(site: Site) -> "MCPServer":
    """The SDK takes a second to import, so that waits for the first assistant, and is done off the event loop."""
    try:
        require_sdk()
    except SeenitError as problem:
        raise RefusalError(501, str(problem)) from problem
    from bot.mcp.server import make_server

    return make_server(site.answerer, site.work)
