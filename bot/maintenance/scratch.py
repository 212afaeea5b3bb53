"""Temporary folders that hold a copy of the store, and so must not outlive a killed command for long."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = ".seenit-backup-"


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A lock beside it shows that it is in use, since the system frees a killed process's locks."""
    sweep(parent)
    folder = parent / f"{_PREFIX}{os.urandom(6).hex()}"
    with _removed_afterwards(folder, wait=-1):
        folder.mkdir(0o700)
        yield folder


def sweep(parent: Path) -> None:
    """Removes what killed commands left."""
    folders = {parent / left.name.removesuffix(".lock") for left in parent.glob(f"{_PREFIX}*")}
    for folder in folders:
        with suppress(OSError), _removed_afterwards(folder, wait=0):  # filelock's Timeout is an OSError too
            pass


@contextmanager
def _removed_afterwards(folder: Path, wait: float) -> Iterator[None]:
    import filelock  # Every command sweeps, and nearly always finds nothing.

    lock_file = folder.with_name(f"{folder.name}.lock")
    lock = filelock.FileLock(lock_file)
    lock.acquire(wait)
    try:
        yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        lock.release()
        lock_file.unlink(missing_ok=True)
