"""Who is asking, and from where."""

import re

from aiohttp import web

from bot.web.locality import is_local
from bot.web.refusals import RefusalError
from bot.web.sessions import Sessions
from bot.web.tokens import Role, Tokens
from knowledge.text.addresses import is_loopback
from knowledge.viewer import MAINTAINER, PUBLIC, Viewer

ROLE = web.RequestKey("role", Role)


def role_of(request: web.Request) -> Role:
    return Role(request.get(ROLE, Role.STRANGER))


def is_maintainer(request: web.Request) -> bool:
    return role_of(request) is Role.MAINTAINER


def viewer_of(request: web.Request) -> Viewer:
    return MAINTAINER if is_maintainer(request) else PUBLIC


def identify(request: web.Request, tokens: Tokens, sessions: Sessions, *, public: bool) -> Role:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer" and given.strip():  # a script whose variable is unset sends an empty one
        if not (role := tokens.role_of_token(given)):
            raise RefusalError(401, "That token is not this server's. Check it, and send it again.")
        return role
    if signed_in := sessions.role_of(request.cookies.get(sessions.cookie_name, "")):
        return signed_in
    if not tokens.are_required and is_local(request):
        return Role.READER
    return Role.VISITOR if public else Role.STRANGER


def is_from_another_site(request: web.Request) -> bool:
    """Browsers name the page behind a request, and pages cannot change that. Following a link here is fine."""
    headers = request.headers
    if site := headers.get("Sec-Fetch-Site"):
        follows_link = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
        return site not in ("same-origin", "none") and not follows_link
    # Older browsers, and all of them on plain HTTP beyond loopback, send only Origin.
    if origin := headers.get("Origin"):
        ours = {headers[name].lower() for name in ("Host", "X-Forwarded-Host") if headers.get(name)}
        return origin.lower().partition("://")[2] not in ours
    return False


def page_of(request: web.Request) -> str:
    """Where to come back to after signing in: for a form, the page that it stood on."""
    if request.method == "GET":
        return request.raw_path
    return re.sub(r"^\w+://[^/]*", "", request.headers.get("Referer", "/"))


def client_of(request: web.Request) -> str:
    """The address to count requests by. A proxy on this machine appends its client's to X-Forwarded-For."""
    peer = request.remote or ""
    forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()[:64]
    return forwarded if forwarded and is_loopback(peer) else peer
