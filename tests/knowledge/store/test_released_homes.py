"""Homes, their backups and their exports, as releases wrote them, through today's commands.

Each holds the sample forum, a written fix, marks, votes, a forgotten thread, judgements, an index and settings. That of
6eee90e also learned a thread in an open and in a private channel of each platform, and has pages and a pull request.
"""

import json
import tarfile
import tomllib
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from bot.chat.delivery.saved_answer import SavedAnswer
from bot.core.answering import Answerer
from bot.core.archive import Archive
from bot.settings import load_settings
from knowledge.errors import read_errors
from knowledge.store import Store
from knowledge.store.threads import Outcome
from knowledge.viewer import PUBLIC, Viewer, is_private
from tests.fakes.discord_world import SERVER
from tests.fakes.slack import GENERAL, HELP
from tests.samples import SOLVED_HEADER_PASTE, header_error, make_thread

RELEASED = Path(__file__).with_name("released")
FIRST, SECOND = "0.1", "6eee90e"
TOPIC = "forum.example.org/t/"
both_releases = pytest.mark.parametrize("release", [FIRST, SECOND])
second_release = pytest.mark.parametrize("release", [SECOND])


@pytest.fixture(params=["home", "backup"])
def old_home(request, release, home, seenit):
    if request.param == "home":
        with tarfile.open(RELEASED / f"home-{release}.tar.gz") as packed:
            packed.extractall(home.path, filter="data")
    else:
        assert seenit("restore", RELEASED / f"backup-{release}.zip").exit_code == 0
    return home


def holds(new, old):
    """Fields may be added, and none may change."""
    if isinstance(old, dict):
        return all(name in new and holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def records(export):
    return {record.get("id") or record["html_url"]: record for record in map(json.loads, export.splitlines())}


def assert_whole(seenit, release):
    exported = records(seenit("export", "--changes").stdout)
    for name, old in records((RELEASED / f"export-{release}.jsonl").read_text("utf-8")).items():
        old_fix, new = old.pop("fix", None), exported.pop(name)
        if "exact_kind" in old:
            old["kind"] = old.pop("exact_kind")
        assert holds(new, old) and "exact_kind" not in new, name
        if old_fix and old_fix["kind"] == "accepted":
            assert (new["fix"]["kind"], new["fix"]["post_number"]) == ("accepted", old_fix["post_number"])
    assert not exported
    for paste, remedy in [
        (SOLVED_HEADER_PASTE, "libsnappy-dev"),
        ("RuntimeError: the quorum ledger is stale", "refresh"),
    ]:
        answer = json.loads(seenit("ask", "--json", paste).stdout)
        assert answer["verdict"] == "answer" and remedy in answer["fixes"][0]["text"]


@both_releases
def test_a_home_and_a_backup_open_whole(old_home, release, seenit):
    assert_whole(seenit, release)
    written = tomllib.loads(old_home.settings_file.read_text("utf-8"))
    loaded = msgspec.to_builtins(load_settings(old_home.settings_file))
    assert written["answers"]["caution"] == loaded["answers"]["caution"] == {FIRST: 0.7, SECOND: 0.65}[release]
    assert all(settings.keys() <= loaded[table].keys() for table, settings in written.items())
    with closing(Store(old_home.store_file)) as store:
        assert store.votes.tally(read_errors(SOLVED_HEADER_PASTE)[0].signature) == {f"{TOPIC}815": 1}
        assert store.threads.put([make_thread(13, "Forgotten", "Text.")]) == [Outcome.FORGOTTEN]
        assert (len(store.sources.all()), len(store.judgements.all())) == {FIRST: (1, 1), SECOND: (0, 5)}[release]


@both_releases
def test_an_export_imports_whole(archive, release, seenit):
    assert seenit("import", RELEASED / f"export-{release}.jsonl").exit_code == 0
    assert_whole(seenit, release)


@second_release
def test_what_happened_in_chat_still_holds(old_home, warm_archive):
    with Archive(old_home, load_settings(old_home.settings_file)) as archive:
        archive.encoder = warm_archive.encoder
        archive.indexer.update()
        store, answerer = archive.store, Answerer(archive)
        viewers = {"web": PUBLIC, "discord": Viewer.of(f"open:discord:{SERVER}"), "slack": Viewer.of("open:slack")}
        for platform in ("discord", "slack"):
            assert [bool(store.solutions.marked(key)) for key in store.threads.keys(platform)] == [True, True]
            for name, viewer in viewers.items():
                for channel in ("open", "vault"):
                    answer = answerer.ask(header_error(f"{platform}{channel}.h"), viewer)
                    is_quoted = any(f"unpack-{platform}{channel}" in fix.text for fix in answer.fixes)
                    assert is_quoted == (name == platform and channel == "open")
        assert {question.audience for question in store.questions if not is_private(question.audience)} <= {
            f"open:discord:{SERVER}",
            *(f"open:slack/{channel}" for channel in (HELP, GENERAL)),
        }

        assert store.votes.tally(read_errors(header_error("quokka/pouch.h"))[0].signature) == {
            f"{TOPIC}901": -1,
            f"{TOPIC}902": 1,
        }
        assert store.judgements.of(f"{TOPIC}990", f"{TOPIC}812", f"{TOPIC}812 4:0-29:abcd")
        assert store.judgements.of(f"{TOPIC}990", f"{TOPIC}812", f"{TOPIC}812 2:0-29:abcd") is None

        replies = [
            SavedAnswer.read(row) for (row,) in store.database.rows("SELECT outline FROM replies ORDER BY made_at")
        ]
        remedies = ("libsnappy-dev", "-ldl", "git submodule update", "-DWITH_POUCH=OFF", "-lm")
        for saved, remedy in zip(replies, remedies, strict=True):
            assert remedy in saved.quoted_fixes(answerer, PUBLIC)[0].text
        assert [fix.id for fix in replies[2].alternatives] == [f"{TOPIC}902 2"]
        assert replies[1].setup.machine.system == "linux"
        assert replies[3].tried == (f"{TOPIC}901 2",)


@second_release
def test_a_saved_replay_asks_to_be_run_again(old_home, seenit):
    refused = seenit("replay", "--saved")
    assert refused.exit_code == 1 and "Run `seenit replay`" in refused.output
