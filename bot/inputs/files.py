"""What kind of file this is, and the logs in it."""

import gzip
import io
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath

from bot.inputs.model import Attachment, OversizeError, UnreadError
from knowledge.text.decoding import decode_text

_PICTURE_START = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|....ftyp(?:hei|avi)", re.S
)
_GZIP, _ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")
_OTHER_PACKINGS = (b"\xfd7zXZ", b"BZh9", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a")
_NEVER_LOGS = (b"%PDF-", b"\x7fELF", _GZIP, *_ZIP)
# Without the control characters that real logs hold: colours, bells, padding and Docker's stream marks.
_NEVER_IN_TEXT = re.compile(r"[\x03-\x06\x10-\x19]")
_MOST_MEMBERS = 500

_PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".bmp"}
_LOG_SUFFIXES = {".txt", ".log", ".out", ".err", ".text", ".output", ".rtf", ".gz", ".tgz", ".zip"}
_LOG_TYPES = ("text/", "application/json", "application/x-sh", "application/zip", "application/gzip")
_UNKNOWN_TYPES = ("", "application/octet-stream")
_BINARY_SUFFIXES = {".xz", ".7z", ".pdf", ".exe", ".dll", ".so", ".o", ".a", ".bin", ".mp4", ".onnx"}

NOT_TEXT = "it is not plain text. Send the output as text, as a .gz or .zip file, or as a screenshot."


def _suffix(file: Attachment) -> str:
    return PurePosixPath(file.name).suffix.lower()


def is_picture(file: Attachment) -> bool:
    """By its name and stated type, before it is fetched."""
    return (file.content_type or "").startswith("image/") or _suffix(file) in _PICTURE_SUFFIXES


def may_be_log(file: Attachment) -> bool:
    kind = file.content_type or ""
    if _suffix(file) in _LOG_SUFFIXES or kind.startswith(_LOG_TYPES):
        return True
    return kind in _UNKNOWN_TYPES and _suffix(file) not in _BINARY_SUFFIXES | _PICTURE_SUFFIXES


def holds_picture(data: bytes) -> bool:
    return _PICTURE_START.match(data) is not None


def logs_in(data: bytes, most_bytes: int) -> tuple[list[str], int]:
    """The texts in a plain or packed file, and the bytes that they took unpacked. Raises UnreadError."""
    try:
        contents = list(_unpacked(data, most_bytes))
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, ValueError, RuntimeError) as problem:
        raise UnreadError("it is cut off or damaged. Pack it again, or send the log as text.") from problem
    texts = [text for text in map(_text_of, contents) if text is not None]
    if not texts:
        raise UnreadError(NOT_TEXT if contents == [data] else "it holds no plain text. Send the log itself.")
    return texts, sum(map(len, contents))


def _text_of(data: bytes) -> str | None:
    if data.startswith(_NEVER_LOGS + _OTHER_PACKINGS) or holds_picture(data):
        return None
    text = decode_text(data)
    head = text[:4096]
    is_binary = len(_NEVER_IN_TEXT.findall(head)) > max(2, len(head) / 200) or text.count("\0") > 0.9 * len(text)
    return None if is_binary else text


def _unpacked(data: bytes, most_bytes: int) -> Iterator[bytes]:
    if data.startswith(_OTHER_PACKINGS):
        raise UnreadError("it is packed in another way than .gz or .zip. Unpack it first.")
    if data.startswith(_GZIP):
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as packed:
            data = packed.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise OversizeError
    if data.startswith(_ZIP):
        yield from _zip_members(data, most_bytes)
    elif data[257:262] == b"ustar":
        yield from _tar_members(data)
    else:
        yield data


def _is_wanted(name: str) -> bool:
    """macOS adds a ._ twin of every file."""
    path = PurePosixPath(name)
    return not path.name.startswith("._") and path.suffix.lower() not in _BINARY_SUFFIXES | _PICTURE_SUFFIXES


def _zip_members(data: bytes, most_bytes: int) -> Iterator[bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [member for member in archive.infolist() if not member.is_dir() and _is_wanted(member.filename)]
        if len(members) > _MOST_MEMBERS or sum(member.file_size for member in members) > most_bytes:
            raise OversizeError
        for member in members:
            if member.flag_bits & 1:
                raise UnreadError("it needs a password. Send the log as text.")
            # zipfile bounds what it unpacks at a time only for these two methods.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise UnreadError("it is packed in an unusual way. Send the log as text, or as a .gz file.")
            with archive.open(member) as packed:
                yield packed.read(member.file_size)


def _tar_members(data: bytes) -> Iterator[bytes]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for count, member in enumerate(archive):
            if count >= _MOST_MEMBERS:
                raise OversizeError
            is_plain = member.isfile() and not member.issparse()
            if is_plain and _is_wanted(member.name) and (content := archive.extractfile(member)):
                yield content.read()
