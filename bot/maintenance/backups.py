"""A backup is a ZIP file with the store and the settings: everything that cannot be rebuilt."""

import os
import shutil
import zipfile
import zlib
from contextlib import AbstractContextManager, closing
from datetime import UTC, datetime
from pathlib import Path

import filelock
from msgspec import Struct

from bot.core.home import Home
from bot.core.locks import held_or_busy
from bot.maintenance.scratch import scratch_folder
from knowledge.problems import SeenitError
from knowledge.sqlite import DamagedError
from knowledge.store import Store
from knowledge.store.copying import copy_out, prepare_copy, take_over

_STORE, _SETTINGS = "store.sqlite", "settings.toml"
_MARK = b"seenit backup 1"  # the ZIP file's comment
_MAX_SETTINGS_BYTES = 1 << 20
_MAX_UNPACK_RATIO = 200  # a store packs to about a quarter
_UNPACK_ALLOWANCE = 64 << 20
_WAIT_FOR_WRITER_SECONDS = 5


class Restored(Struct, frozen=True):
    threads: int
    former_store: Path | None  # where what was there before has been put
    other_settings: Path | None  # the backup's settings, where the home has different ones


def dated_name(stem: str) -> str:
    return f"{stem}-{datetime.now(UTC):%Y%m%d-%H%M%S}"


def back_up(home: Home, target: Path) -> int:
    """Returns the number of threads. `target` appears whole or not at all."""
    if not home.store_file.exists():
        raise SeenitError(f"There is no store in {home.path}, so there is nothing to back up. Check SEENIT_HOME.")
    if target.exists() and not _is_backup(target):
        raise SeenitError(f"{target} exists and is not a backup, so it was left alone. Choose another name.")
    if not target.parent.is_dir():
        raise SeenitError(f"There is no folder {target.parent}. Make it, or choose another place.")
    with scratch_folder(target.parent) as scratch:
        copy, packed = scratch / _STORE, scratch / "backup.zip"
        with closing(Store(home.store_file)) as store:
            threads = copy_out(store, copy)
        if not threads and target.exists() and _holds_threads(target, scratch / "former.sqlite"):
            raise SeenitError(
                f"The store in {home.path} has no threads, and {target} has some, so it was left alone. "
                "Check SEENIT_HOME, restore that backup, or choose another name."
            )
        packed.touch(0o600)  # It holds private channels' threads.
        with packed.open("wb") as stream:
            with zipfile.ZipFile(
                stream, "w", zipfile.ZIP_DEFLATED, compresslevel=3, strict_timestamps=False
            ) as archive:
                archive.comment = _MARK
                archive.write(copy, _STORE)
                if home.settings_file.exists():
                    archive.write(home.settings_file, _SETTINGS)
            stream.flush()
            os.fsync(stream.fileno())
        packed.replace(target)
    return threads


def restore(home: Home, backup: Path) -> Restored:
    """Checks the backup to the end before it touches the store, and keeps what it replaces."""
    home.create()
    with _no_other_writer(home), scratch_folder(home.path) as scratch:
        settings = _unpack(backup, scratch / _STORE)
        with closing(prepare_copy(scratch / _STORE, str(backup))) as copy:
            former = _set_aside(home)
            with closing(Store(home.store_file)) as store:
                take_over(store, copy)
                threads = store.threads.count()
        return Restored(threads, former, _restore_settings(home, settings, scratch))


def _is_backup(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.comment.startswith(_MARK[:-1])
    except (zipfile.BadZipFile, OSError):
        return False


def _no_other_writer(home: Home) -> AbstractContextManager[None]:
    """Not the indexer's own lock, since an archive cannot be opened on the damaged store that a restore is for."""
    busy = f"Another seenit is writing to {home.path}. Restore when it has finished."
    return held_or_busy(filelock.FileLock(home.lock_file), busy, wait=_WAIT_FOR_WRITER_SECONDS)


def _holds_threads(backup: Path, scratch_file: Path) -> bool:
    try:
        _unpack(backup, scratch_file)
        with closing(Store(scratch_file)) as store:
            return store.threads.count() > 0
    except SeenitError:
        return False


def _unpack(backup: Path, store_file: Path) -> bytes | None:
    """Returns the settings, if there are any. No name inside the file is used as a path."""
    with backup.open("rb") as stream:
        if stream.read(2) != b"PK":
            raise SeenitError(f"{backup} is not a backup. Give a file that `seenit backup` wrote.")
        try:
            with zipfile.ZipFile(stream) as archive:
                _check_packing(archive, backup)
                with archive.open(_STORE) as packed, store_file.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                return archive.read(_SETTINGS) if _SETTINGS in archive.namelist() else None
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as problem:
            raise SeenitError(
                f"{backup} is cut off or damaged ({problem}). Nothing was changed. Copy it again, or use another."
            ) from problem


def _check_packing(archive: zipfile.ZipFile, backup: Path) -> None:
    if archive.comment != _MARK and archive.comment.startswith(_MARK[:-1]):
        raise SeenitError(f"{backup} was written by a newer seenit. Nothing was changed. Upgrade seenit.")
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    if _STORE not in sizes:
        raise SeenitError(f"{backup} is not a backup: it holds no {_STORE}. For an archive, use `seenit import`.")
    allowed = max(_UNPACK_ALLOWANCE, _MAX_UNPACK_RATIO * backup.stat().st_size)
    if sizes[_STORE] > allowed or sizes.get(_SETTINGS, 0) > _MAX_SETTINGS_BYTES:
        raise SeenitError(f"{backup} unpacks to far more than a backup of its size can. Nothing was changed.")


def _set_aside(home: Home) -> Path | None:
    """A whole store is backed up and stays in place for a running bot. A damaged one is moved."""
    if not home.store_file.exists():
        return None
    name = dated_name("before-restore")
    while any(home.path.glob(f"{name}.*")):
        name += "+"
    try:
        back_up(home, home.path / f"{name}.zip")
    except DamagedError:
        for suffix in ("-wal", "-shm", ""):
            if (file := Path(f"{home.store_file}{suffix}")).exists():
                file.rename(home.path / f"{name}.sqlite{suffix}")
        return home.path / f"{name}.sqlite"
    return home.path / f"{name}.zip"


def _restore_settings(home: Home, settings: bytes | None, scratch: Path) -> Path | None:
    if settings is None:
        return None
    if not home.settings_file.exists():
        (scratch / _SETTINGS).write_bytes(settings)
        (scratch / _SETTINGS).replace(home.settings_file)
    if home.settings_file.read_bytes() == settings:
        return None
    beside = home.path / "settings.restored.toml"
    beside.write_bytes(settings)
    return beside
