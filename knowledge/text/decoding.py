"""Bytes to text, however the file was saved."""

import io
from typing import IO

HEAD_SIZE = 1 << 16
_UTF_8 = ("ascii", "utf_8")  # Only once it has tried both does the library stop early.
# Each further code page is one more that UTF-8 with a stray byte can be mistaken for. cp866 fits any bytes at all.
_ENCODINGS = [*_UTF_8, "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "gb18030", "cp932"]


def encoding_of(data: bytes) -> str:
    """UTF-8, unless the bytes do not read as that and read cleanly as something else."""
    sound = data.decode("utf-8", "ignore")
    beyond_ascii = len(sound) - len(sound.encode("ascii", "ignore"))
    if beyond_ascii and beyond_ascii >= 2 * (len(data) - len(sound.encode())):  # two for each stray byte
        return "utf_8_sig"
    from charset_normalizer import from_bytes

    fits = from_bytes(data, chunk_size=1 << 14, threshold=2.0, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    # Its own first choice for untidy UTF-8, such as "+1" or a log with a stray byte, can be anything.
    if any(encoding in _UTF_8 for fit in fits for encoding in fit.could_be_from_charset):
        return "utf_8_sig"
    return next((fit.encoding for fit in fits if fit.chaos < 0.1), "utf_8_sig")


def encoding_of_head(head: bytes) -> str:
    """The first `HEAD_SIZE` bytes of a longer file may end inside a character, which is left out."""
    end = min(len(head), HEAD_SIZE)
    while len(head) >= HEAD_SIZE and not head[end - 2 : end].isascii():
        end -= 4
    return encoding_of(head[:end])


def decode_text(data: bytes) -> str:
    """Never fails, and leaves line ends as they are."""
    return data.decode(encoding_of(data), "replace")


def open_text(stream: IO[bytes], encoding: str | None = None) -> io.TextIOWrapper:
    """Like `decode_text`, for a stream that need not be seekable. Only "\\n" ends a line."""
    buffered = io.BufferedReader(stream, HEAD_SIZE)  # type: ignore[type-var]
    return io.TextIOWrapper(buffered, encoding or encoding_of_head(buffered.peek(HEAD_SIZE)), "replace", newline="\n")


def well_formed(text: str) -> str:
    """Replaces the lone surrogates that JSON and command lines can carry, and that UTF-8 cannot."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
