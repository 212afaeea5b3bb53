"""Who controls an address: a domain's owner, or one account on a host that many share."""

import re
from urllib.parse import unquote

# The first part of the path names the owner.
_FORGES = {
    **{host: host for host in ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "huggingface.co")},
    **dict.fromkeys(("raw.githubusercontent.com", "raw.github.com", "codeload.github.com", "ghcr.io"), "github.com"),
    **dict.fromkeys(("gist.github.com", "gist.githubusercontent.com"), "github.com"),
}
# Anyone can have a name under these.
_LANDLORDS = frozenset(
    "readthedocs.io gitlab.io netlify.app vercel.app pages.dev workers.dev herokuapp.com web.app firebaseapp.com "
    "blogspot.com wordpress.com gitbook.io discourse.group trydiscourse.com sourceforge.io sourceforge.net surge.sh "
    "cloudfront.net azurewebsites.net appspot.com onrender.com fly.dev ngrok.io duckdns.org r-universe.dev".split()
)
# Anyone can put a file on these, so no address there says whose it is.
_OPEN_HOSTS = re.compile(
    r"(?:^|\.)(?:(?:discord|discordapp|slack|zulipchat|dropbox|dropboxusercontent|mediafire|amazonaws|imgur|tinyurl"
    r"|googleusercontent|githubusercontent|wetransfer|sharepoint|box|reddit|twitter|youtube|stackoverflow|stackexchange"
    r"|mail-archive|discourse-cdn|(?:drive|docs|sites|groups|forms|script)\.google|storage\.googleapis|onedrive\.live"
    r")\.com|\w*(?:paste|hastebin)[\w.]*|mega\.nz|1drv\.ms|bit\.ly|goo\.gl|t\.(?:co|me)|git\.io|we\.tl|transfer\.sh"
    r"|discord\.gg|discordapp\.net|windows\.net|archive\.org|jsdelivr\.net|unpkg\.com|test\.pypi\.org)$"
)
# What a visitor attached or proposed is served under the project's own name.
_VISITORS_PATH = re.compile(r"/(?:uploads|user-attachments|attachments?|refs/pull|files/\d+)/|/\.\.(?:/|$)")
_PARTS = re.compile(r"(?:[a-z+]+://)?(?:[^/\\?#]*@)?([^/\\?#:]*)(?::\d+)?:?([^?#]*)")
_SECOND_LEVELS = frozenset({"co", "com", "org", "net", "ac", "edu", "gov", "or", "ne"})
URL = re.compile(r"(?:https?|ftp)://[^\s<>()\[\]\"'`|]+", re.IGNORECASE)


def host_and_path(address: str) -> tuple[str, str]:
    parts = _PARTS.match(address.lower().rstrip(".,;:!?*"))
    return (parts[1].rstrip("."), unquote(parts[2])) if parts else ("", "")


def site_of(address: str) -> str | None:
    """Such as "apache.org" or "github.com/apache". None where anybody could have put it there."""
    host, path = host_and_path(address)
    host = host.removeprefix("www.")
    if _VISITORS_PATH.search(path):
        return None
    if host in _FORGES:
        return f"{_FORGES[host]}/{path.lstrip('/').partition('/')[0]}"
    if _OPEN_HOSTS.search(host):
        return None
    labels = host.split(".")
    if labels[-1].isdigit() or len(labels) < 3:
        return host
    domain = ".".join(labels[-2:])
    if domain == "github.io":
        return f"github.com/{labels[-3]}"
    is_let = domain in _LANDLORDS or (labels[-2] in _SECOND_LEVELS and len(labels[-1]) == 2)
    return ".".join(labels[-3:]) if is_let else domain
