"""Files, folders and archives in; threads out."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from knowledge.sources.files.containers import PlainFile, Unpacker, files_under, printable
from knowledge.sources.files.detecting import read_entry
from knowledge.sources.gathering import Gatherers
from knowledge.sources.model import Item, ReadOptions, Skipped
from knowledge.threads import Thread

OnBytes = Callable[[int], object]


def read_paths(paths: Iterable[Path], options: ReadOptions, on_bytes: OnBytes | None = None) -> Iterator[Item]:
    """Reads the paths as one archive, so that files that belong together may be named side by side.

    Bad input is yielded as `Skipped`, never raised. `on_bytes` gets increments that add up to `size_on_disk`.
    """
    wanted = {tag.casefold() for tag in options.tags}
    with closing(Gatherers(options)) as gatherers:
        for item in _read(paths, gatherers, on_bytes or (lambda count: None)):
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


def _read(paths: Iterable[Path], gatherers: Gatherers, on_bytes: OnBytes) -> Iterator[Item]:
    for path in paths:
        yield from _read_path(path, gatherers, on_bytes)
    yield from gatherers.finish()


def _read_path(path: Path, gatherers: Gatherers, on_bytes: OnBytes) -> Iterator[Item]:
    is_empty = True

    def read(entry: PlainFile) -> Iterator[Item]:
        nonlocal is_empty
        is_empty = False
        return read_entry(entry, gatherers)

    for file in files_under(path):
        for item in [_unreadable(file, path)] if isinstance(file, OSError) else _read_file(file, path, read, on_bytes):
            is_empty = False
            yield item
    if is_empty:
        yield Skipped(place=printable(str(path)), reason="empty", detail="There are no files in it.")


def _read_file(
    file: Path, named: Path, read: Callable[[PlainFile], Iterator[Item]], on_bytes: OnBytes
) -> Iterator[Item]:
    try:
        yield from Unpacker(read, on_bytes).read(file, named)
    except OSError as error:
        yield _unreadable(error, file)


def _unreadable(error: OSError, path: Path) -> Skipped:
    place = printable(str(error.filename or path))
    if isinstance(error, FileNotFoundError):
        return Skipped(place=place, reason="not found", detail="There is no such file or folder.")
    detail = f"It cannot be read: {(error.strerror or str(error)).lower()}."
    return Skipped(place=place, reason="unreadable", detail=detail)
