"""Files, folders and archives in; threads out."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from knowledge.sources.containers import Unpacker, files_under
from knowledge.sources.detecting import Formats
from knowledge.sources.model import ReadOptions, Skipped
from knowledge.threads import Thread

OnBytes = Callable[[int], None]


def read_path(path: Path, options: ReadOptions, on_bytes: OnBytes | None = None) -> Iterator[Thread | Skipped]:
    return read_paths([path], options, on_bytes)


def read_paths(
    paths: Iterable[Path], options: ReadOptions, on_bytes: OnBytes | None = None
) -> Iterator[Thread | Skipped]:
    """Reads the paths as one archive, so that files that belong together may be named side by side.

    Bad input is yielded as `Skipped`, never raised. `on_bytes` gets increments that add up to `size_on_disk`.
    """
    wanted = {tag.casefold() for tag in options.tags}
    with closing(Formats(options)) as formats:
        for item in _read(paths, formats, on_bytes or (lambda count: None)):
            if wanted and isinstance(item, Thread) and wanted.isdisjoint(tag.casefold() for tag in item.tags):
                yield Skipped(place=item.url or item.title, reason="other tags", broken=False)
            else:
                yield item


def size_on_disk(path: Path) -> int:
    total = 0
    with suppress(OSError):
        for file in files_under(path):
            with suppress(OSError):
                total += file.stat().st_size if isinstance(file, Path) else 0
    return total


def _read(paths: Iterable[Path], formats: Formats, on_bytes: OnBytes) -> Iterator[Thread | Skipped]:
    for path in paths:
        seen_before, said = formats.files_seen, False
        for item in _read_files(path, formats, on_bytes):
            said = True
            yield item
        if not said and formats.files_seen == seen_before:
            yield Skipped(place=str(path), reason="empty", detail="There are no files in it.")
    yield from formats.finish()


def _read_files(path: Path, formats: Formats, on_bytes: OnBytes) -> Iterator[Thread | Skipped]:
    for file in files_under(path):
        try:
            if isinstance(file, OSError):
                raise file
            yield from Unpacker(file, formats.read, on_bytes).read(named=file == path)
        except FileNotFoundError as error:
            yield Skipped(
                place=str(error.filename or file), reason="not found", detail="There is no such file or folder."
            )
        except OSError as error:
            detail = f"It cannot be read: {(error.strerror or str(error)).lower()}."
            yield Skipped(place=str(error.filename or file), reason="unreadable", detail=detail)
