"""The style sheet, the scripts and the icon."""

from aiohttp import web

from bot.web.refusals import RefusalError
from bot.web.rendering import asset

routes = web.RouteTableDef()

_TYPES = {
    "style.css": "text/css",
    "paste.js": "text/javascript",
    "progress.js": "text/javascript",
    "sign-in.js": "text/javascript",
    "icon.svg": "image/svg+xml",
}


@routes.get("/static/{name}")
async def static(request: web.Request) -> web.Response:
    name = request.match_info["name"]
    if name not in _TYPES:
        raise RefusalError(404, "There is no such file. Check the address.")
    return web.Response(text=asset(name), content_type=_TYPES[name], headers={"Cache-Control": "max-age=600"})
