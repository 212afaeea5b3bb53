"""`seenit backup` and `seenit restore`."""

import errno
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from unittest import mock

import pytest

from bot.core.home import Home
from bot.maintenance.forgetting import forget_author, forget_thread
from bot.maintenance.scratch import scratch_folder
from knowledge.sqlite import DamagedError
from knowledge.store import Store
from knowledge.store.chat.people import person_digest
from knowledge.store.database import migrations
from knowledge.store.sources import Sources
from knowledge.store.threads import Outcome
from tests.samples import FORUM, SITE, SOLVED_PASTE, make_thread

LINK, PACKER, EDITOR, ICON = FORUM
LATER = make_thread(900, "Asked later", "How?")


def rows_of(home):
    """Every row of every table, but for the store's own id."""
    with closing(sqlite3.connect(home.store_file)) as store:
        return sorted(line for line in store.iterdump() if not line.startswith('INSERT INTO "state"'))


def repacked(backup, *, comment=None, **members):
    with zipfile.ZipFile(backup) as packed:
        comment, store = comment or packed.comment, packed.read("store.sqlite")
    with zipfile.ZipFile(backup, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        packed.comment = comment
        for name, content in ({"store.sqlite": store} | members).items():
            packed.writestr(name, content)


def with_store_changed(backup, script):
    with zipfile.ZipFile(backup) as packed:
        file = backup.parent / packed.extract("store.sqlite", backup.parent)
    with closing(sqlite3.connect(file)) as store:
        store.executescript(script)
    repacked(backup, **{"store.sqlite": file.read_bytes()})


@pytest.fixture
def store(archive):
    """Stays open throughout, as a running bot's does."""
    store = archive.store
    store.threads.put(FORUM)
    store.threads.mark_fix(EDITOR.key, 2)
    store.votes.cast("an error", LINK.key, "a voter", helpful=True)
    store.threads.forget_thread(ICON.key)
    Sources(store.database).add(SITE, "discourse")
    return store


@pytest.fixture
def backup(store, seenit, tmp_path):
    assert "Threads: 3." in seenit("backup", tmp_path / "saved.zip").stdout
    return tmp_path / "saved.zip"


def test_a_new_machine_gets_marks_votes_sources_settings_and_what_was_forgotten(
    store, seenit, home, tmp_path, monkeypatch
):
    home.settings_file.write_text("answers.caution = 0.5\n")
    (home.path / "web-token").write_text("not-to-be-carried-along")
    seenit("backup", tmp_path)
    (backup,) = tmp_path.glob("seenit-*.zip")
    assert zipfile.ZipFile(backup).namelist() == ["store.sqlite", "settings.toml"]

    new = Home(tmp_path / "new")
    shutil.copytree(home.index_folder / "builtin", new.index_folder / "builtin")
    monkeypatch.setenv("SEENIT_HOME", str(new.path))
    assert seenit("restore", backup).stdout == f"Restored {backup}. Threads: 3.\n"
    assert rows_of(new) == rows_of(home)
    assert new.settings_file.read_text() == "answers.caution = 0.5\n"
    assert json.loads(seenit("ask", SOLVED_PASTE, "--json").stdout)["matches"][0]["url"] == LINK.url
    with closing(Store(new.store_file)) as restored:
        assert restored.database.value("PRAGMA journal_mode") == "wal"
        assert restored.threads.get(EDITOR.key).post(2).accepted
        assert restored.votes.tally("an error") == {LINK.key: 1}
        assert restored.threads.put([ICON]) == [Outcome.FORGOTTEN]


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_only_its_owner_may_read_a_backup(backup):
    assert backup.stat().st_mode & 0o077 == 0


def test_a_backup_beside_a_writer_holds_what_was_committed(store, archive, seenit, tmp_path):
    with archive.indexer.writing(), store.database.transaction():
        store.threads.put([LATER])
        assert "Threads: 3." in seenit("backup", tmp_path / "saved.zip").stdout


def test_a_restore_can_be_undone(store, backup, seenit, home):
    store.threads.put([LATER])
    before = rows_of(home)
    said = seenit("restore", backup).stdout
    assert store.threads.get(LATER.key) is None
    (former,) = home.path.glob("before-restore-*.zip")
    assert f"To undo this, restore {former}." in said
    seenit("restore", former)
    assert rows_of(home) == before


def test_what_was_forgotten_since_the_backup_stays_forgotten(store, seenit, home, tmp_path):
    store.votes.cast("an error", EDITOR.key, "a voter", helpful=True)
    store.votes.cast("an error", LINK.key, person_digest("U0123456789"), helpful=True)
    seenit("backup", backup := tmp_path / "saved.zip")
    forget_thread(store, EDITOR.url)
    for author in ("helper815", "U0123456789"):
        forget_author(store, author)
    forgotten = [row for row in rows_of(home) if not row.startswith('INSERT INTO "threads"')]
    threads = list(store.threads)
    seenit("restore", backup)
    assert list(store.threads) == threads
    assert [row for row in rows_of(home) if not row.startswith('INSERT INTO "threads"')] == forgotten
    assert store.votes.tally("an error") == {LINK.key: 1}


def test_settings_that_differ_are_kept_and_the_backups_are_put_beside_them(store, seenit, home, tmp_path):
    home.settings_file.write_text("# old")
    seenit("backup", tmp_path / "saved.zip")
    home.settings_file.write_text("# new")
    assert "settings.restored.toml" in seenit("restore", tmp_path / "saved.zip").stdout
    assert (home.settings_file.read_text(), (home.path / "settings.restored.toml").read_text()) == ("# new", "# old")


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_store_is_put_aside_and_replaced(store, backup, seenit, home, start):
    before = rows_of(home)
    store.close()
    damaged = home.store_file.read_bytes()[:start].ljust(home.store_file.stat().st_size, b"?")
    home.store_file.write_bytes(damaged)
    assert "seenit restore" in seenit("backup", backup).stderr
    assert "The damaged store is now" in seenit("restore", backup).stdout
    assert rows_of(home) == before
    assert [file.read_bytes() for file in home.path.glob("before-restore-*.sqlite")] == [damaged]


def flip_a_byte(backup):
    content = bytearray(backup.read_bytes())
    content[len(content) // 2] ^= 0xFF
    backup.write_bytes(content)


SPOILED = {
    "empty": (lambda file: file.write_bytes(b""), "is not a backup"),
    "a web page": (lambda file: file.write_text("<html>Not found</html>"), "is not a backup"),
    "cut off": (lambda file: file.write_bytes(file.read_bytes()[:-200]), "cut off or damaged"),
    "a flipped byte": (flip_a_byte, "cut off or damaged"),
    "another ZIP file": (lambda file: zipfile.ZipFile(file, "w").close(), "use `seenit import`"),
    "no database": (lambda file: repacked(file, **{"store.sqlite": b"words" * 999}), "is damaged"),
    "an empty store": (lambda file: repacked(file, **{"store.sqlite": b""}), "is damaged"),
    "a bomb": (lambda file: repacked(file, **{"settings.toml": bytes(2 << 20)}), "unpacks to far more"),
    "a newer packing": (lambda file: repacked(file, comment=b"seenit backup 2"), "newer seenit"),
    "a newer store": (lambda file: with_store_changed(file, "PRAGMA user_version = 999"), "newer seenit"),
    "a lost table": (lambda file: with_store_changed(file, "DROP TABLE votes"), "is damaged"),
    "a broken thread": (lambda file: with_store_changed(file, "UPDATE threads SET record = '{'"), "is damaged"),
}


@pytest.mark.parametrize(("spoil", "message"), SPOILED.values(), ids=SPOILED)
def test_a_bad_backup_is_named_and_changes_nothing(store, backup, seenit, home, spoil, message):
    store.threads.put([LATER])
    before = rows_of(home)
    spoil(backup)
    result = seenit("restore", backup)
    assert result.exit_code == 1 and message in result.stderr
    assert rows_of(home) == before and not list(home.path.glob("*restor*"))


def test_no_name_inside_a_backup_is_used_as_a_path(backup, seenit, tmp_path):
    repacked(backup, **{"../../escaped": b"", "index/escaped": b""})
    assert seenit("restore", backup).exit_code == 0
    assert not list(tmp_path.rglob("escaped"))


def test_a_backup_from_an_older_schema_is_brought_up_to_date(store, backup, seenit, home):
    threads = list(store.threads)
    with closing(sqlite3.connect(first := backup.with_name("first.sqlite"))) as older:
        older.executescript(f"{migrations()[0]} PRAGMA user_version = 1; ATTACH '{home.store_file}' AS new;")
        older.executescript("INSERT INTO threads SELECT * FROM new.threads; INSERT INTO marks SELECT * FROM new.marks;")
    repacked(backup, **{"store.sqlite": first.read_bytes()})
    assert seenit("restore", backup).exit_code == 0
    assert (list(store.threads), store.sources.all(), store.database.version) == (threads, [], len(migrations()))


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_a_store_from_a_newer_version_is_refused_untouched(store, backup, seenit, home, command):
    store.database.rows("PRAGMA user_version = 999")
    store.close()
    before = home.store_file.read_bytes()
    assert "newer seenit" in seenit(command, backup).stderr
    assert home.store_file.read_bytes() == before


def test_a_restore_does_not_run_beside_an_import(archive, backup, seenit):
    with archive.indexer.writing():
        assert "Another seenit is writing" in seenit("restore", backup).stderr


def test_a_full_disk_leaves_the_last_backup_whole(store, backup, seenit):
    before, files = backup.read_bytes(), set(backup.parent.iterdir())
    store.threads.put([LATER])
    with mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device")):
        assert "Free some disk space" in seenit("backup", backup).stderr
    assert backup.read_bytes() == before and set(backup.parent.iterdir()) == files


def test_a_file_that_is_no_backup_is_not_overwritten(store, seenit, home):
    assert "left alone" in seenit("backup", home.store_file).stderr
    assert store.threads.count() == 3


def test_a_missing_folder_is_named(store, seenit, tmp_path):
    assert "There is no folder" in seenit("backup", tmp_path / "missing" / "saved.zip").stderr


def test_a_wrong_home_gives_no_empty_backup(seenit, tmp_path):
    assert "Check SEENIT_HOME" in seenit("backup", tmp_path).stderr
    assert list(tmp_path.iterdir()) == []


def test_an_emptied_store_is_damaged_and_never_replaces_a_backup(seenit, home, archive, store, tmp_path):
    backup = tmp_path / "nightly.zip"
    seenit("backup", backup)
    good, before = backup.read_bytes(), rows_of(home)
    store.close()
    home.store_file.write_bytes(b"")
    for command in (["backup", backup], ["status"], ["doctor"], ["ask", SOLVED_PASTE]):
        result = seenit(*command)
        assert result.exit_code == 1 and "the file is empty" in result.output
    assert backup.read_bytes() == good
    assert seenit("restore", backup).exit_code == 0
    assert rows_of(home) == before


def test_a_store_that_is_emptied_under_a_running_bot_is_noticed(home, answerer):
    assert answerer.status().threads
    os.truncate(home.store_file, 0)
    with pytest.raises(DamagedError, match="seenit restore"):
        answerer.status()


def test_a_store_that_was_started_anew_never_replaces_a_backup_with_threads(seenit, home, store, tmp_path):
    seenit("backup", tmp_path / "nightly.zip")
    store.close()
    home.store_file.unlink()
    Store(home.store_file).close()
    assert "left alone" in seenit("backup", tmp_path / "nightly.zip").stderr
    assert [seenit("backup", tmp_path / "other.zip").exit_code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("step", ["copy_out", "take_over"])
def test_the_next_command_removes_what_a_killed_restore_left(seenit, home, store, tmp_path, step):
    seenit("backup", tmp_path / "nightly.zip")
    program = f"""
import os, pathlib, sys
from bot.core import home
from bot.maintenance import backups
backups.{step} = lambda *_: os._exit(9)
backups.restore(home.Home.from_environment(), pathlib.Path(sys.argv[1]))"""
    assert subprocess.call([sys.executable, "-c", program, tmp_path / "nightly.zip"]) == 9
    assert list(home.path.glob("*/store.sqlite"))
    seenit("status")
    assert not list(home.path.glob("*/store.sqlite")) and not list(home.path.glob(".*"))


def test_a_folder_in_use_is_not_swept(home):
    home.create()
    with scratch_folder(home.path) as folder:
        home.create()
        assert folder.is_dir()
    assert not list(home.path.iterdir())
