"""Reading what a request holds, within a size and a time."""

import asyncio
import gzip
import io
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import NamedTuple, TypeVar

import msgspec
from aiohttp import BodyPartReader, MultipartReader, StreamReader, web
from aiohttp.http import HttpProcessingError
from msgspec import inspect

from bot.inputs import Upload
from bot.inputs.files import holds_picture
from bot.web.refusals import RefusalError
from knowledge.text.decoding import decode_text, well_formed

FORM_BYTES = 256 * 1024
_READ_SECONDS = 60
_CHUNK_BYTES = 64 * 1024
_MOST_FIELDS = 20
_PACKED = (b"\x1f\x8b", b"PK\x03\x04")
_Form = TypeVar("_Form", bound=msgspec.Struct)


class _Question(msgspec.Struct):
    text: str


def too_large(limit: int) -> RefusalError:
    size = f"{limit / 2**20:.3g} MB" if limit >= 2**20 else f"{limit / 2**10:.3g} kB"
    return RefusalError(413, f"That is over {size}. Send less: of a log, the part around the first error.")


@asynccontextmanager
async def _reading(request: web.Request, limit: int) -> AsyncIterator[None]:
    if (request.content_length or 0) > limit:
        raise too_large(limit)
    try:
        async with asyncio.timeout(_READ_SECONDS):
            yield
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
        raise RefusalError(400, f"{_mistake_in(fields, kind)} Correct it, and try again.") from problem


def _mistake_in(fields: dict[str, str], kind: type[msgspec.Struct]) -> str:
    for field in msgspec.structs.fields(kind):
        if field.name not in fields:
            if field.required:
                return f"`{field.name}` is missing."
            continue
        try:
            msgspec.convert(well_formed(fields[field.name]), field.type, strict=False)
        except msgspec.ValidationError:
            return f"`{field.name}` must be {_in_words(inspect.type_info(field.type))}."
    return "The form is not this page's."


def _in_words(kind: inspect.Type) -> str:
    match kind:
        case inspect.UnionType(types):
            return ", or ".join(_in_words(one) for one in types if not isinstance(one, inspect.NoneType))
        case inspect.LiteralType(values):
            return "one of " + ", ".join(f"`{value}`" for value in values)
        case inspect.IntType(ge=least, le=most) | inspect.FloatType(ge=least, le=most):
            number = "a whole number" if isinstance(kind, inspect.IntType) else "a number"
            return f"{number} from {least:g}" + (f" to {most:g}" if most is not None and most < 10**6 else " up")
        case inspect.StrType(max_length=int(longest)):
            return f"at most {longest:,} characters long"
    return "`true` or `false`" if isinstance(kind, inspect.BoolType) else "text"


def read_query(request: web.Request, kind: type[_Form]) -> _Form:
    return _converted(dict(request.query), kind)


async def read_form(request: web.Request, kind: type[_Form]) -> _Form:
    async with _reading(request, FORM_BYTES):
        fields = await request.clone(client_max_size=FORM_BYTES, client_max_fields=_MOST_FIELDS).post()
    texts = {name: value.replace("\r\n", "\n") for name, value in fields.items() if isinstance(value, str)}
    return _converted(texts, kind)


class Submission(NamedTuple):
    texts: list[bytes]
    files: list[Upload]


async def _whole(read: Callable[[int], Awaitable[bytes]], limit: int, take_room: Callable[[int], None]) -> bytes:
    chunks, size = [], 0
    while chunk := await read(_CHUNK_BYTES):
        if (size := size + len(chunk)) > limit:
            raise too_large(limit)
        take_room(len(chunk))
        chunks.append(chunk)
    return b"".join(chunks)


async def read_body(request: web.Request, limit: int, take_room: Callable[[int], None]) -> bytes:
    """Unpacked, if it has a Content-Encoding. None of it touches the disk."""
    async with _reading(request, limit):
        body = await _whole(request.content.read, limit, take_room)
    if request.headers.get("Content-Encoding", "identity").lower() == "identity":
        return body
    # aiohttp could unpack it, but takes a body that is cut short for a whole one.
    try:
        with gzip.open(io.BytesIO(body)) as unpacking:
            take_room(-len(body))
            return await _whole(partial(asyncio.to_thread, unpacking.read), limit, take_room)
    except (OSError, EOFError, zlib.error) as problem:
        raise RefusalError(400, "The body is cut short, or is not gzip. Send it again.") from problem


async def read_paste(request: web.Request, limit: int, take_room: Callable[[int], None]) -> Submission:
    """The body as it is, or a multipart form's `text` and `file`."""
    body = await read_body(request, limit, take_room)
    if request.content_type != "multipart/form-data":
        is_file = holds_picture(body) or body.startswith(_PACKED)
        return Submission([], [_upload("the file", body)]) if is_file else Submission([body], [])
    paste, stream = Submission([], []), StreamReader(request.protocol, limit, loop=asyncio.get_running_loop())
    stream.feed_data(body)
    stream.feed_eof()
    async with _reading(request, limit):
        parts = MultipartReader(request.headers, stream)
        for _ in range(_MOST_FIELDS + 1):
            if (part := await parts.next()) is None:
                return paste
            if not isinstance(part, BodyPartReader) or not part.name:
                break
            data = await _whole(part.read_chunk, limit, lambda _: None)
            if part.name == "file" and data:
                paste.files.append(_upload(part.filename or "the file", data))
            elif part.name == "text":
                paste.texts.append(data)
        raise ValueError("not a form of named fields")


def _upload(name: str, data: bytes) -> Upload:
    """Called text, so that its content says what it is, and not its name."""
    return Upload(name, data, "text/plain")


def paste_text(parts: list[bytes], content_type: str) -> str:
    """Uses the CPU, so call it off the event loop."""
    text = "\n".join(text for text in map(decode_text, parts) if text and not text.isspace())
    if content_type != "application/json" or not parts:
        return text
    try:
        return msgspec.json.decode(text, type=_Question).text
    except (msgspec.DecodeError, RecursionError) as problem:
        remedy = 'Send {"text": "..."}, or the log itself as text/plain.'
        raise RefusalError(400, f"{str(problem).replace('`$.', '`')}. {remedy}") from problem
