"""POST /mcp: the assistants' tools, under this site's tokens and limits."""

from contextvars import ContextVar
from typing import TYPE_CHECKING

from aiohttp import web

from bot.core.sharing import WorkTurn
from bot.mcp import require_sdk
from bot.web.bodies import read_body
from bot.web.refusals import RefusalError
from bot.web.site import SITE, Site
from knowledge.problems import SeenitError

if TYPE_CHECKING:
    from mcp.server import MCPServer

routes = web.RouteTableDef()

_LARGEST = 4 * 2**20  # the SDK parses it on the event loop
_TURN: ContextVar[WorkTurn] = ContextVar("turn")  # of the request that a tool is working for


@routes.post("/mcp")
async def serve(request: web.Request) -> web.Response:
    site = request.app[SITE]
    async with site.question(request) as (turn, take_room):
        body = await read_body(request, min(_LARGEST, site.paste_bytes), take_room)
        if site.mcp is None:
            site.mcp = await site.work(_load, site)
        from bot.mcp.over_http import respond

        turn.weigh(len(body))
        _TURN.set(turn)
        return await respond(site.mcp, request, body)


def _load(site: Site) -> "MCPServer":
    """The SDK takes a second to import, so that waits for the first assistant, and is done off the event loop."""
    try:
        require_sdk()
    except SeenitError as problem:
        raise RefusalError(501, str(problem)) from problem
    from bot.mcp.server import make_server

    return make_server(site.answerer, lambda work: _TURN.get().compute(work))
