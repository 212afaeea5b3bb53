"""Reading what a request holds, within a size and a time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TypeVar

import msgspec
from aiohttp import web
from aiohttp.http import HttpProcessingError

from bot.web.refusals import RefusalError
from knowledge.decoding import decode_text, well_formed

FORM_BYTES = 256 * 1024
_READ_SECONDS = 60
_Form = TypeVar("_Form", bound=msgspec.Struct)


class _Question(msgspec.Struct):
    text: str


def too_large(limit: int) -> RefusalError:
    size = f"{limit / 2**20:.3g} MB" if limit >= 2**20 else f"{limit / 2**10:.3g} kB"
    return RefusalError(413, f"That is over {size}. Send less: of a log, the part around the first error.")


def expected_size(request: web.Request, limit: int) -> int:
    """The most that the body can come to. One that is announced as too large is refused unread."""
    if (request.content_length or 0) > limit:
        raise too_large(limit)
    return limit if request.content_length is None or "Content-Encoding" in request.headers else request.content_length


@asynccontextmanager
async def _reading(request: web.Request, limit: int) -> AsyncIterator[web.Request]:
    expected_size(request, limit)
    try:
        async with asyncio.timeout(_READ_SECONDS):
            yield request.clone(client_max_size=limit, client_max_fields=20)
    except web.HTTPRequestEntityTooLarge:
        raise too_large(limit) from None
    except TimeoutError:
        raise RefusalError(408, f"The request took over {_READ_SECONDS} s to arrive. Send it again.") from None
    # aiohttp reports a malformed form or encoding in all these ways.
    except (ValueError, LookupError, RuntimeError, AssertionError, ConnectionError, HttpProcessingError) as problem:
        raise RefusalError(400, "The body is not what its headers say. Check them, and send it again.") from problem
    except web.RequestPayloadError as problem:
        raise RefusalError(400, "The body is cut short or wrongly encoded. Send it again.") from problem


def _converted(fields: dict[str, str], kind: type[_Form]) -> _Form:
    try:
        return msgspec.convert({name: well_formed(value) for name, value in fields.items()}, kind, strict=False)
    except msgspec.ValidationError as problem:
        raise RefusalError(400, f"{str(problem).replace('`$.', '`')}. Correct it, and try again.") from problem


def read_query(request: web.Request, kind: type[_Form]) -> _Form:
    return _converted(dict(request.query), kind)


async def read_form(request: web.Request, kind: type[_Form]) -> _Form:
    async with _reading(request, FORM_BYTES) as bounded:
        fields = await bounded.post()
    texts = {name: value.replace("\r\n", "\n") for name, value in fields.items() if isinstance(value, str)}
    return _converted(texts, kind)


async def read_paste(request: web.Request, limit: int) -> list[str | bytes]:
    """The body as it is, or a multipart form's `text` and `file`. `paste_text` makes one text of them."""
    async with _reading(request, limit) as bounded:
        if request.content_type != "multipart/form-data":
            return [await bounded.read()]
        fields = await bounded.post()
    parts = [value for name in ("text", "file") for value in fields.getall(name, [])]
    return [await _content(part) for part in parts]


async def _content(part: str | bytes | bytearray | web.FileField) -> str | bytes:
    if isinstance(part, web.FileField):
        with part.file:
            return await asyncio.to_thread(part.file.read)
    return part if isinstance(part, str) else bytes(part)


def paste_text(parts: list[str | bytes], content_type: str) -> str:
    """Uses the CPU, so call it off the event loop."""
    texts = [well_formed(part) if isinstance(part, str) else decode_text(part) for part in parts]
    text = "\n".join(text for text in texts if text and not text.isspace())
    if content_type != "application/json":
        return text
    try:
        return msgspec.json.decode(text, type=_Question).text
    except (msgspec.DecodeError, RecursionError) as problem:
        remedy = 'Send {"text": "..."}, or the log itself as text/plain.'
        raise RefusalError(400, f"{str(problem).replace('`$.', '`')}. {remedy}") from problem
