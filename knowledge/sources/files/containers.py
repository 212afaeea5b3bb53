"""Folders and packed files as a stream of plain files. Nothing is unpacked under a name that the archive chose."""

import importlib
import io
import os
import posixpath
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Generic, TextIO, TypeVar

from knowledge.sources.limits import MAX_PACKING_DEPTH, MAX_UNPACK_RATIO, MEGABYTE, UNPACK_ALLOWANCE
from knowledge.sources.model import Item, Skipped
from knowledge.text.decoding import HEAD_SIZE, encoding_of_head, open_text

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

CUT_OFF = "The file ends too early, as a cut-off download does. Download or export it again."
UNPACKS_TOO_LARGE = "unpacks too large"

_COMPRESSED = re.compile(rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh\d1AY&SY)|(?P<lzma>\xfd7zXZ\x00)")
_COMPRESSED_SUFFIX = re.compile(r"\.(?:gz|bz2|xz)$")
# Exports hold the files that people attached, also in private. Read alone, a log among them would become public.
_UPLOAD = re.compile(
    r"(?:^|/)uploads/(?:default|[^/]+/(?:original|optimized))/"  # Discourse
    r"|(?:^|/)(?:__uploads/|(?:attachments|[CDG][A-Z0-9]{8,12}(?:-[\d.]+)?)/F[A-Z0-9]{8,12}-)"  # slackdump
    r"|(?:^|/)files/[^/]+\d at \d\d?-\d\d-\d\d"  # Element
    r"|\.json_Files/"  # DiscordChatExporter
)
_ZULIP_TOPIC = re.compile(r"\.[0-9A-F]{2}.*\.json")  # Its escapes start with a dot, as a resolved topic's tick does.
_UNSUPPORTED = {b"7z\xbc\xaf\x27\x1c": "7-Zip", b"Rar!\x1a\x07": "RAR", b"\x28\xb5\x2f\xfd": "Zstandard"}


@dataclass
class PlainFile:
    """One plain file. Its stream can be read once, and only until the next entry comes."""

    place: str  # for messages, such as "forum.zip: topics/12.json"
    path: str  # the same with "/" throughout, so that neighbours can be told
    stream: IO[bytes]
    start: bytes  # the first bytes, which the stream still holds
    named: bool  # the user named this very file, rather than a folder or archive that holds it
    inner_path: str  # from that folder or archive down

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @cached_property
    def encoding(self) -> str:
        return encoding_of_head(self.start)

    @cached_property
    def head(self) -> str:
        """The start as text, with LF line ends and no leading blanks."""
        text = self.start.decode(self.encoding, "replace")
        return text.replace("\r\n" if "\n" in text else "\r", "\n").lstrip("\ufeff \t\r\n")

    def text(self) -> TextIO:
        return open_text(self.stream, self.encoding)


Items = Iterator[Item]
Content = TypeVar("Content")


class PackingError(Exception):
    """Reading cannot go on in one layer of packing. It passes through the readers of the files inside."""

    def __init__(self, place: str, reason: str, detail: str) -> None:
        self.skipped = Skipped(place=place, reason=reason, detail=detail)


def files_under(path: Path) -> Iterator[Path | OSError]:
    """In a fixed order. Links to folders are not followed, and hidden files are left out."""
    if not os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        yield path
        return
    errors: list[OSError] = []
    for folder, folders, names in os.walk(path, onerror=errors.append):
        folders[:] = sorted(name for name in folders if not _is_clutter(name) or _is_maildir(Path(folder, name)))
        inside = Path(folder).relative_to(path).as_posix()
        names = [name for name in names if not _UPLOAD.search(f"{inside}/{name}")]
        files = (Path(folder, name) for name in sorted(names) if not _is_clutter(name))
        yield from (file for file in files if os.path.isfile(file) or not os.path.exists(file))  # noqa: PTH110, PTH113
    yield from errors


def printable(name: str) -> str:
    """A file's name may hold control codes, or bytes that are no text at all."""
    return name if name.isprintable() else "".join(char if char.isprintable() else "?" for char in name)


def _is_maildir(folder: Path) -> bool:
    return os.path.isdir(folder / "cur")  # noqa: PTH112


def _is_clutter(name: str) -> bool:
    is_hidden = name.startswith(".") and not _ZULIP_TOPIC.fullmatch(name)
    return is_hidden or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _parts(name: str) -> list[str]:
    return [part for part in name.replace("\\", "/").split("/") if part != "."]


class Unpacker(Generic[Content]):
    """Opens one file and hands each plain file in it to `read_entry`. Its limits suit an operator's own exports."""

    def __init__(
        self, read_entry: Callable[[PlainFile], Iterator[Content]], on_bytes: Callable[[int], object] = lambda _: None
    ) -> None:
        self._read_entry = read_entry
        self._on_bytes = on_bytes
        self._size = self._consumed = self._unpacked = 0
        self._root = self._place = ""

    def read(self, file_path: Path, named_path: Path) -> Iterator[Content | Skipped]:
        """`named_path` is this file or a folder above it. Raises OSError if the file cannot be opened."""
        self._root = printable(named_path.absolute().as_posix()).rstrip("/") + "/"
        self._place, path = printable(str(file_path)), printable(file_path.absolute().as_posix())
        with file_path.open("rb") as file:
            self._size = os.fstat(file.fileno()).st_size
            yield from self.read_stream(file, path, named_path == file_path)
        self._consume(max(self._size - self._consumed, 0))

    def read_stream(self, file: IO[bytes], path: str = "", named: bool = True) -> Iterator[Content | Skipped]:
        try:
            yield from self._open(_Layer(file, self._place, self._consume), path, 0, named)
        except PackingError as error:
            yield error.skipped

    def most_unpacked(self, packed: int) -> int:
        return UNPACK_ALLOWANCE + MAX_UNPACK_RATIO * packed

    def wants(self, name: str, zip_method: int | None = None) -> bool:
        """Whether a member of an archive is to be opened."""
        parts = _parts(name)
        if _UPLOAD.search("/".join(parts)):
            return False
        return bool(parts) and not (_is_clutter(parts[-1]) or {"__MACOSX", ".git"} & set(parts))

    def is_unsafe(self, name: str) -> bool:
        return ".." in _parts(name) or re.match(r"[/\\]|[A-Za-z]:[/\\]", name) is not None

    def _inside_root(self, path: str) -> str:
        packed_root = _COMPRESSED_SUFFIX.sub("", self._root[:-1]) + "/"
        return path.removeprefix(self._root if path.startswith(self._root) else packed_root)

    def _consume(self, count: int) -> None:
        if reported := min(count, max(self._size - self._consumed, 0)):
            self._on_bytes(reported)
        self._consumed += count

    def _count_unpacked(self, count: int) -> None:
        self._unpacked += count
        self._check_ratio(self._unpacked, self._consumed)

    def _check_ratio(self, unpacked: int, packed: int) -> None:
        if unpacked > self.most_unpacked(packed):
            detail = (
                f"It unpacks to more than {UNPACK_ALLOWANCE // MEGABYTE} MB plus {MAX_UNPACK_RATIO} times its size. "
                "If you trust it, unpack it yourself and import the result."
            )
            raise PackingError(self._place, UNPACKS_TOO_LARGE, detail)

    def _open(self, layer: "_Layer", path: str, depth: int, named: bool = False) -> Iterator[Content | Skipped]:
        place = layer.place
        stream = io.BufferedReader(layer, HEAD_SIZE)
        start = stream.peek(HEAD_SIZE)
        compressed = _COMPRESSED.match(start)
        is_zip, is_tar = start.startswith((b"PK\x03\x04", b"PK\x05\x06")), start[257:263] in (b"ustar\0", b"ustar ")
        if kind := next((name for magic, name in _UNSUPPORTED.items() if start.startswith(magic)), None):
            detail = f"It is packed with {kind}. Unpack it and import the folder."
            yield Skipped(place=place, reason="unknown format", detail=detail)
        elif not (compressed or is_zip or is_tar):
            inner_path = posixpath.basename(path) if named else self._inside_root(path)
            yield from self._read_entry(PlainFile(place, path, stream, start, named, inner_path))
        elif depth >= MAX_PACKING_DEPTH:
            detail = f"It is packed more than {MAX_PACKING_DEPTH} layers deep. Unpack it and import the result."
            yield Skipped(place=place, reason="nested too deeply", detail=detail)
        elif compressed:
            with importlib.import_module(str(compressed.lastgroup)).open(stream) as inner:
                inner_path = _COMPRESSED_SUFFIX.sub("", path)
                yield from self._open(_Layer(inner, place, self._count_unpacked), inner_path, depth + 1, named)
        elif is_tar:
            yield from self._tar(stream, place, path, depth + 1)
        elif stream.seekable():
            yield from self._zip(stream, place, path, depth + 1)
        else:
            with tempfile.TemporaryFile() as copy:  # A zip file's table of contents is at its end.
                shutil.copyfileobj(stream, copy)
                yield from self._zip(copy, place, path, depth + 1)

    def _tar(self, stream: IO[bytes], place: str, path: str, depth: int) -> Iterator[Content | Skipped]:
        import tarfile

        with _unpacking(place):
            archive = tarfile.open(fileobj=stream, mode="r|", bufsize=HEAD_SIZE)  # noqa: SIM115 - holds no file itself
        while True:
            with _unpacking(place):
                member = archive.next()
            if member is None:
                break
            archive.members.clear()  # type: ignore[attr-defined]  # It would keep every header that it has seen.
            if member.isfile() and self.wants(member.name) and (content := archive.extractfile(member)):
                count = self._count_unpacked if member.issparse() else None
                yield from self._member(content, member.name, place, path, depth, count, damage_spreads=True)
            elif member.issym() or member.islnk():
                yield Skipped(place=f"{place}: {printable(member.name)}", reason="link in an archive", broken=False)
        while stream.read(HEAD_SIZE):  # The checksum of the compressed stream comes last.
            pass
        if archive.fileobj.tell() < archive.offset + tarfile.BLOCKSIZE:
            raise PackingError(place, "cut off", CUT_OFF)

    def _zip(self, stream: IO[bytes], place: str, path: str, depth: int) -> Iterator[Content | Skipped]:
        import zipfile

        with _unpacking(place):
            archive = zipfile.ZipFile(stream)
        with archive:
            members = [it for it in archive.infolist() if not it.is_dir() and self.wants(it.filename, it.compress_type)]
            declared = sum(member.file_size for member in members)  # No member gives more than it declares.
            self._check_ratio(self._unpacked + declared, self._size or self._consumed)
            for member in members:
                try:
                    with _unpacking(f"{place}: {printable(member.filename)}"):
                        content = archive.open(member)
                except PackingError as error:
                    yield error.skipped
                    continue
                with content:
                    yield from self._member(content, member.filename, place, path, depth, self._count_unpacked)

    def _member(
        self,
        content: IO[bytes],
        name: str,
        archive: str,
        path: str,
        depth: int,
        count: Callable[[int], object] | None,
        damage_spreads: bool = False,
    ) -> Iterator[Content | Skipped]:
        name = printable(name)
        place = f"{archive}: {name}"
        if self.is_unsafe(name):
            detail = "Its name points outside the archive's folder, which no honest export does."
            yield Skipped(place=place, reason="unsafe path", detail=detail)
        else:
            layer = _Layer(content, place, count, fails_as=archive if damage_spreads else place, seekable=False)
            try:
                yield from self._open(layer, "/".join([path, *_parts(name)]), depth)
            except PackingError as error:
                if error.skipped.place != place:
                    raise
                yield error.skipped


@contextmanager
def _unpacking(place: str) -> Iterator[None]:
    try:
        yield
    except PackingError:
        raise
    except Exception as error:  # Each unpacking library has a family of errors of its own.
        message = str(error)
        if isinstance(error, EOFError) or re.search("unexpected end|truncated|not a zip file", message):
            raise PackingError(place, "cut off", CUT_OFF) from error
        if "encrypted" in message:
            raise PackingError(place, "encrypted", "It needs a password. Unpack it and import the folder.") from error
        cause = "bad compressed data" if isinstance(error, zlib.error) else message
        raise PackingError(place, "damaged", f"It is damaged ({cause}). Download or export it again.") from error


class _Layer(io.RawIOBase):
    """Counts the bytes that pass, and names itself when they stop coming."""

    def __init__(
        self,
        source: IO[bytes],
        place: str,
        count: Callable[[int], object] | None,
        fails_as: str | None = None,
        seekable: bool | None = None,
    ) -> None:
        self.place = place
        self._source = source
        self._count = count
        self._fails_as = fails_as or place
        self._seekable = isinstance(source, io.BufferedReader) and source.seekable() if seekable is None else seekable
        self._failure: PackingError | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._seekable

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._source.seek(offset, whence) if self._seekable else super().seek(offset, whence)

    def readinto(self, buffer: "WriteableBuffer") -> int:
        """Fills the buffer. What came before a failure is handed over first, so that it can still be imported."""
        view, filled = memoryview(buffer), 0
        read = getattr(self._source, "read1", self._source.read)
        try:
            with _unpacking(self._fails_as):
                while not self._failure and filled < len(view) and (data := read(len(view) - filled)):
                    view[filled : filled + len(data)] = data
                    filled += len(data)
        except PackingError as error:
            self._failure = error
        if self._failure and not filled:
            raise self._failure
        if self._count:
            self._count(filled)
        return filled
