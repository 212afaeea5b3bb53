"""The credentials for live sources, each tied to the one origin that may receive it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from yarl import URL

from knowledge.problems import SeenitError

GITHUB_SITE, GITHUB_API = "https://github.com", "https://api.github.com"


def web_address(text: str, what: str = "The address") -> URL:
    """Takes an address as people type it: with no scheme, or with a slash at the end."""
    text = text.strip()
    try:
        url = URL(text if "://" in text else f"https://{text}")
        usable = url.scheme in ("http", "https") and url.host and url.port and not re.search(r"[\s<>\\]", text)
    except (ValueError, IndexError):  # yarl raises both
        usable = False
    if not usable:
        raise SeenitError(f"{what} is not a web address. Give one such as https://forum.example.org.")
    if url.user or url.password:
        raise SeenitError(f"{what} holds a login. Leave it out; docs/sources.md says how to set a key or token.")
    return url.with_path(url.path.rstrip("/"))


def same_origin(one: URL, other: URL) -> bool:
    return (one.scheme, one.host, one.port) == (other.scheme, other.host, other.port)


def credential(environment: Mapping[str, str], name: str) -> str:
    value = environment.get(name, "").strip().strip("\"'")  # Docker's --env-file keeps quotes.
    if not value.isprintable():
        raise SeenitError(f"{name} holds a line break or another control character. Set it again.")
    return value


@dataclass(frozen=True)
class Access:
    github_site: URL = field(default_factory=lambda: URL(GITHUB_SITE))
    github_api: URL = field(default_factory=lambda: URL(GITHUB_API))
    credentials: tuple[tuple[URL, dict[str, str]], ...] = field(default=(), repr=False)
    private_repositories: bool = False

    @classmethod
    def from_environment(cls, environment: Mapping[str, str], *, private_repositories: bool = False) -> "Access":
        site = web_address(environment.get("GITHUB_SERVER_URL") or GITHUB_SITE, "GITHUB_SERVER_URL")
        usual_api = GITHUB_API if site == URL(GITHUB_SITE) else str(site / "api/v3")
        api = web_address(environment.get("GITHUB_API_URL") or usual_api, "GITHUB_API_URL")
        credentials = []
        if token := credential(environment, "GITHUB_TOKEN") or credential(environment, "GH_TOKEN"):
            credentials.append((api, {"Authorization": f"Bearer {token}"}))
        if key := credential(environment, "DISCOURSE_API_KEY"):
            if not environment.get("DISCOURSE_URL"):
                raise SeenitError("DISCOURSE_API_KEY is set. Also set DISCOURSE_URL to the forum that it belongs to.")
            user = credential(environment, "DISCOURSE_API_USERNAME") or "system"
            forum = web_address(environment["DISCOURSE_URL"], "DISCOURSE_URL")
            credentials.append((forum, {"Api-Key": key, "Api-Username": user}))
        return cls(site, api, tuple(credentials), private_repositories)

    def headers_for(self, url: URL) -> dict[str, str]:
        return next((headers for origin, headers in self.credentials if same_origin(origin, url)), {})
