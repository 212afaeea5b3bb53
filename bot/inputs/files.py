"""What kind of file this is, and the logs in it."""

import io
import re
from pathlib import PurePosixPath

from bot.inputs.model import Attachment, OversizeError, ReadPart, UnreadError
from knowledge.sources.files.containers import UNPACKS_TOO_LARGE, Unpacker
from knowledge.sources.model import Skipped
from knowledge.text.decoding import decode_text

_PICTURE_START = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|....ftyp(?:hei|avi)", re.S
)
_NEVER_LOGS = (b"%PDF-", b"\x7fELF")
# Without the control characters that real logs hold: colours, bells, padding and Docker's stream marks.
_NEVER_IN_TEXT = re.compile(r"[\x03-\x06\x10-\x19]")
_MOST_MEMBERS = 500
_STORED_OR_DEFLATED = (0, 8)  # zipfile bounds what it unpacks at a time only for these methods
_REFUSALS = {
    "unknown format": "it is packed in another way than .gz or .zip. Unpack it first.",
    "nested too deeply": "it is packed too many times over. Unpack it first.",
    "encrypted": "it needs a password. Send the log as text.",
}
_DAMAGED = "it is cut off or damaged. Pack it again, or send the log as text."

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


def logs_in(data: bytes, most_bytes: int) -> tuple[list[ReadPart], int]:
    """A plain or packed file's texts, by their paths in it, and their bytes unpacked. Raises UnreadError."""
    if len(data) > most_bytes:
        raise OversizeError
    contents = []
    for item in _LogUnpacker(most_bytes).read_stream(io.BufferedReader(io.BytesIO(data))):
        if not isinstance(item, Skipped):
            contents.append(item)
        elif item.reason == UNPACKS_TOO_LARGE:
            raise OversizeError
        elif item.broken:
            raise UnreadError(_REFUSALS.get(item.reason, _DAMAGED))
    texts = [ReadPart(path.strip("/"), text) for path, content in contents if (text := _text_of(content)) is not None]
    if not texts:
        raise UnreadError(NOT_TEXT if contents == [("", data)] else "it holds no plain text. Send the log itself.")
    return texts, sum(len(content) for _, content in contents)


def _text_of(data: bytes) -> str | None:
    if data.startswith(_NEVER_LOGS) or holds_picture(data):
        return None
    text = decode_text(data)
    head = text[:4096]
    is_binary = len(_NEVER_IN_TEXT.findall(head)) > max(2, len(head) / 200) or text.count("\0") > 0.9 * len(text)
    return None if is_binary else text


class _LogUnpacker(Unpacker[tuple[str, bytes]]):
    """For a file that anyone may have sent."""

    def __init__(self, most_bytes: int) -> None:
        super().__init__(lambda file: iter([(file.path, file.stream.read())]))
        self._most_bytes, self._members = most_bytes, 0

    def most_unpacked(self, packed: int) -> int:
        return self._most_bytes

    def wants(self, name: str, zip_method: int | None = None) -> bool:
        path = PurePosixPath(name)  # macOS adds a ._ twin of every file.
        if path.name.startswith("._") or path.suffix.lower() in _BINARY_SUFFIXES | _PICTURE_SUFFIXES:
            return False
        if zip_method not in (None, *_STORED_OR_DEFLATED):
            raise UnreadError("it is packed in an unusual way. Send the log as text, or as a .gz file.")
        self._members += 1
        if self._members > _MOST_MEMBERS:
            raise UnreadError(f"it holds more than {_MOST_MEMBERS} files. Send only the log that has the error.")
        return True

    def is_unsafe(self, name: str) -> bool:
        return False  # `zip logs.zip ../build.log` is honest, and a log's name is only shown.
