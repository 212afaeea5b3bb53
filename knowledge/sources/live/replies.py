"""What a site's reply means: data, a wait, or a failure with a name."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import msgspec
from yarl import URL

from knowledge.sources.live.model import BadReplyError, ForbiddenError, MissingError, RefusedError
from knowledge.sources.records import one_line, shaped
from knowledge.text.dates import parse_date
from knowledge.text.decoding import decode_text

T = TypeVar("T")

USUAL_WAIT_SECONDS = 60.0
SPARED_SHARE = 0.1


class PassingError(BadReplyError):
    """Asking again may well work."""


@dataclass(frozen=True)
class HttpReply:
    url: URL  # after redirects
    status: int
    headers: Mapping[str, str]
    next_link: str | None
    data: Any  # None unless the body is JSON
    start: str  # the first characters of the body
    body: bytes

    @classmethod
    def parse(
        cls, url: URL, status: int, headers: Mapping[str, str], next_link: str | None, body: bytes
    ) -> "HttpReply":
        text, data = decode_text(body), None
        with suppress(msgspec.DecodeError, RecursionError):
            data = msgspec.json.decode(text)
        return cls(url, status, headers, next_link, data, text[:1000].lstrip(), body)

    @property
    def place(self) -> str:
        return str(self.url.with_query(None))

    def shaped(self, shape: type[T]) -> T:
        try:
            return shaped(self.data, shape)
        except (msgspec.ValidationError, RecursionError) as problem:
            message = f"{self.place} gave JSON of another kind than expected ({problem}). Check the address."
            raise BadReplyError("unexpected reply", message.replace("`$.", "`")) from None

    def field(self, name: str) -> Any:
        return self.data.get(name) if isinstance(self.data, dict) else None

    def seconds_to_wait(self) -> float | None:
        """None unless the reply says that a rate limit was reached."""
        spent = self.headers.get("x-ratelimit-remaining") == "0"
        said = self.headers.get("retry-after")
        if not (
            self.status == 429
            or (self.status == 503 and said)
            or (self.status == 403 and (said or spent or "rate limit" in self.start.lower()))
            or (self.field("errors") and "RATE_LIMIT" in str(self.field("errors")))  # GraphQL says it with a 200.
        ):
            return None
        extras = self.field("extras")
        for seconds in (said, extras.get("wait_seconds") if isinstance(extras, dict) else None):
            with suppress(TypeError, ValueError):
                return max(0.0, float(seconds))  # type: ignore[arg-type]
        return self._seconds_until(said or (self.headers.get("x-ratelimit-reset") if spent else None))

    def allowance(self, name: Literal["limit", "remaining"]) -> int | None:
        """GitHub's count of requests for this hour."""
        with suppress(ValueError):
            return int(self.headers.get(f"x-ratelimit-{name}", ""))
        return None

    def seconds_to_spare(self) -> float | None:
        """None unless the hour's requests are down to those that are kept for people's links."""
        limit, remaining = self.allowance("limit"), self.allowance("remaining")
        if not limit or remaining is None or remaining > limit * SPARED_SHARE:
            return None
        return self._seconds_until(self.headers.get("x-ratelimit-reset"))

    def _seconds_until(self, moment: str | None) -> float:
        if until := parse_date(moment):
            now = parse_date(self.headers.get("date"))  # The site's clock, since ours may be wrong.
            return max(1.0, until.timestamp() - (now.timestamp() if now else time.time()))
        return USUAL_WAIT_SECONDS

    def check(self) -> None:
        """Raises unless this is JSON that answers the request."""
        if self.status == 200 and isinstance(self.data, dict | list):
            return
        said = f"{self.place} answered {self.status}{self._explanation()}"
        if self.status in (404, 410) or (self.status == 403 and self._is_private_topic()):
            raise MissingError("not found", f"{said}. Check the address, and that it is public.")
        if self.status >= 500 or self.status == 408:
            raise PassingError("server error", f"{said}. Sync again when the site is back.")
        if self.status == 401 or (self.status == 403 and self.data is not None):
            raise ForbiddenError(f"{said}. Check the key or token for it; docs/sources.md says which one it needs.")
        if self.start.startswith("<"):
            raise BadReplyError(
                "HTML in place of JSON",
                f"{self.place} gave an HTML page (status {self.status}) in place of JSON, as a login page, a firewall "
                "or a maintenance notice does. Open the address in a private browser window to see which.",
            )
        if self.status != 200:
            raise RefusedError("refused", f"{said}. Check the address, then sync again.")
        if self.start[:1] in ("", "{", "["):
            what = "is cut off or broken" if self.start else "is empty"
            raise PassingError("cut off", f"The reply from {self.place} {what}. Check the connection and sync again.")
        raise BadReplyError("not JSON", f"The reply from {self.place} is not JSON. Check the address.")

    def check_file(self) -> None:
        """Raises unless this is the file that was asked for, of whatever kind."""
        if self.status >= 500 or self.status == 408:
            self.check()
        if self.status != 200:
            error = MissingError if self.status in (404, 410) else RefusedError
            raise error("refused", f"{self.place} answered {self.status}. Check the address, and that it is public.")

    def _is_private_topic(self) -> bool:
        return self.field("error_type") in ("invalid_access", "not_logged_in") and "/t/" in self.url.path

    def _explanation(self) -> str:
        errors = self.field("errors")
        said = self.field("message") or (errors[0] if isinstance(errors, list) and errors else None)
        return f" ({one_line(said, 160).rstrip('.')})" if isinstance(said, str) else ""
