"""The checks that every request passes. A new route needs a token, and its POST the maintainer's, by default."""

import logging

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.core.sharing import QueueFullError
from bot.web.access import ROLE, client_of, identify, is_from_another_site
from bot.web.note_form import read_draft
from bot.web.refusals import RefusalError
from bot.web.site import SITE, json_response
from bot.web.tokens import Role
from knowledge.problems import BusyError, SeenitError, TooLargeError

log = logging.getLogger(__name__)

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_OPEN_TO_STRANGERS = ("/sign-in", "/sign-out", "/static/{name}")
_OPEN_TO_VISITORS = ("/", "/api/ask", "/thread", "/mcp", "")  # "" is no route


async def add_safety_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["Server"] = "seenit"


def _route(request: web.Request) -> str:
    """The matched route's own pattern, which no spelling of the path can disguise."""
    resource = request.match_info.route.resource
    return resource.canonical if resource else ""


def _guards_itself(route: str) -> bool:
    """Health checks carry no token, and webhooks carry a signature."""
    return route == "/healthz" or route.startswith("/webhooks/")


def _role_needed(request: web.Request, route: str) -> Role:
    if route in _OPEN_TO_STRANGERS:
        return Role.STRANGER
    if route in _OPEN_TO_VISITORS:
        return Role.VISITOR
    return Role.READER if request.method in ("GET", "HEAD") else Role.MAINTAINER


def _admit(request: web.Request, route: str) -> None:
    site = request.app[SITE]
    if is_from_another_site(request):
        raise RefusalError(403, "Requests from other sites' pages are refused. Open this site's own page instead.")
    role = Role.STRANGER
    try:
        role = request[ROLE] = identify(request, site.tokens, site.sessions, public=site.settings.public)
    finally:
        # By role too, so that strangers behind the same proxy cannot use up a maintainer's allowance.
        site.requests.spend((client_of(request), role))
    needed = _role_needed(request, route)
    if role < needed:
        what = "A change needs the maintainer's token" if needed is Role.MAINTAINER else "This address needs a token"
        how = "Send it as `Authorization: Bearer TOKEN`" if _wants_json(request) else "Sign in with it"
        raise RefusalError(401, f"{what}. {how}.")


def _wants_json(request: web.Request) -> bool:
    return request.path.startswith(("/api/", "/webhooks/", "/mcp", "/metrics", "/healthz"))


def _as_refusal(problem: Exception) -> RefusalError:
    match problem:
        case RefusalError():
            return problem
        case web.HTTPNotFound():
            return RefusalError(404, "There is no such page. Check the address.")
        case web.HTTPMethodNotAllowed():
            return RefusalError(405, f"This address takes {' or '.join(sorted(problem.allowed_methods))}.")
        case QueueFullError():
            return RefusalError(429, "Too many logs are being read right now. Try again in a moment.", retry_after=2)
        case TooLargeError():
            return RefusalError(413, str(problem))
        case BusyError():
            return RefusalError(503, "The archive is being written to. Try again in a moment.", retry_after=5)
        case SeenitError():
            log.error("%s", problem)  # may name this machine's paths, so it goes to the log only
        case _:
            log.error("A web request failed.", exc_info=problem)
    return RefusalError(500, "That failed on the server, whose log has the cause.")


async def _refuse(request: web.Request, refusal: RefusalError) -> web.Response:
    if _wants_json(request):
        response = json_response({"error": str(refusal)}, refusal.status)
    else:
        response = await _refusal_page(request, refusal)
    if refusal.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if refusal.retry_after:
        response.headers["Retry-After"] = str(refusal.retry_after)
    return response


async def _refusal_page(request: web.Request, refusal: RefusalError) -> web.Response:
    site = request.app[SITE]
    if refusal.status != 401:
        return site.render(request, "refusal.html", refusal.status, problem=str(refusal))
    draft = await read_draft(request) if (request.method, _route(request)) == ("POST", "/note") else ""
    return site.render(request, "sign_in.html", 401, problem=str(refusal), back=None, draft=draft)


@web.middleware
async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    route = _route(request)
    try:
        if not _guards_itself(route):
            _admit(request, route)
        return await handler(request)
    except Exception as problem:
        if isinstance(problem, web.HTTPException) and problem is not request.match_info.http_exception:
            raise
        response = await _refuse(request, _as_refusal(problem))
        if isinstance(problem, web.HTTPMethodNotAllowed):
            response.headers["Allow"] = problem.headers["Allow"]
        return response
