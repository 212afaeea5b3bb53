"""Bytes to text, however the file was saved."""

import codecs
import io
from typing import IO

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SNIFFED_BYTES = 4096
_LEGACY = "seenit-windows-1252"


def encoding_of(head: bytes) -> str:
    """The encoding that a file's first bytes show. UTF-16 is known by its zero bytes when it has no mark."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    head = head[:_SNIFFED_BYTES]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if odd > len(head) / 4 and even <= odd / 8:
        return "utf-16-le"
    if even > len(head) / 4 and odd <= even / 8:
        return "utf-16-be"
    return "utf-8"


def _as_windows_1252(problem: UnicodeError) -> tuple[str, int]:
    assert isinstance(problem, UnicodeDecodeError)
    return problem.object[problem.start : problem.end].decode("cp1252", "replace"), problem.end


def _error_handler(encoding: str) -> str:
    """Bytes that are not UTF-8 most often come from Windows' older default."""
    if not encoding.startswith("utf-8"):
        return "replace"
    codecs.register_error(_LEGACY, _as_windows_1252)
    return _LEGACY


def decode_text(data: bytes) -> str:
    """Never fails, and leaves line ends as they are."""
    encoding = encoding_of(data[:_SNIFFED_BYTES])
    return data.decode(encoding, _error_handler(encoding))


def open_text(stream: IO[bytes]) -> io.TextIOWrapper:
    """Like `decode_text`, for a stream that need not be seekable. Only "\\n" ends a line."""
    buffered = io.BufferedReader(stream, 1 << 16)  # type: ignore[type-var]
    encoding = encoding_of(buffered.peek(_SNIFFED_BYTES))
    return io.TextIOWrapper(buffered, encoding, _error_handler(encoding), newline="\n")


def well_formed(text: str) -> str:
    """Replaces the lone surrogates that JSON and command lines can carry, and that UTF-8 cannot."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
