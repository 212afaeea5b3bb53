"""Trading the token for a cookie."""

from aiohttp import web
from msgspec import Struct

from bot.web.access import client_of
from bot.web.bodies import read_form
from bot.web.site import SITE, redirect
from bot.web.tokens import SESSION_SECONDS

routes = web.RouteTableDef()


class _SignIn(Struct):
    token: str
    back: str = "/"


@routes.get("/sign-in")
async def form(request: web.Request) -> web.Response:
    return request.app[SITE].render(request, "sign_in.html", problem=None, back=request.query.get("back", "/"))


@routes.post("/sign-in")
async def sign_in(request: web.Request) -> web.Response:
    site = request.app[SITE]
    site.sign_ins.spend(client_of(request))
    given = await read_form(request, _SignIn)
    if not (role := site.tokens.role_of_token(given.token)):
        problem = "That token is not this server's. Copy it again."
        return site.render(request, "sign_in.html", 403, problem=problem, back=given.back)
    response = redirect(given.back)
    response.set_cookie(
        site.tokens.cookie_name,
        site.tokens.new_session(role),
        max_age=SESSION_SECONDS,
        httponly=True,
        samesite="Lax",
        secure=request.headers.get("Origin", "").startswith("https://"),
    )
    return response


@routes.post("/sign-out")
async def sign_out(request: web.Request) -> web.Response:
    response = redirect("/")
    response.del_cookie(request.app[SITE].tokens.cookie_name)
    return response
