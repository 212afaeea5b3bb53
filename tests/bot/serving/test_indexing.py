"""Commands that write while the bot answers. Each opens the home for itself, as another process does."""

import asyncio
import errno
import json
import logging
from unittest import mock

import pytest

from bot.serving import indexing
from knowledge.sources.files.jsonl import to_record
from tests.bot.serving.running import serving
from tests.samples import SOLVED_PASTE, link_error, make_thread
from tests.waiting import until

PASTE, FIX = link_error("quokka_hop"), "Link libquokka."
THREAD = make_thread(900, "No quokka", f"```\n{PASTE}\n```", FIX, accepted=2)


async def asking_throughout(served, seenit, *arguments):
    command = asyncio.create_task(asyncio.to_thread(seenit, *arguments))
    while not command.done():
        assert "-ldl" in await served.fix_for(SOLVED_PASTE)
        await asyncio.wait([command], timeout=0.02)
    assert command.result().exit_code == 0, command.result().output


async def test_an_import_and_a_rebuild_are_picked_up_with_no_answer_missed(answerer, seenit, tmp_path):
    (file := tmp_path / "new.jsonl").write_text(json.dumps(to_record(THREAD)))
    async with serving(answerer.archive) as served:
        assert await served.fix_for(PASTE) is None
        await asking_throughout(served, seenit, "import", file)
        assert await served.fix_for(PASTE) == FIX
        before = (await served.health())[1]["index"]["written_at"]
        await asking_throughout(served, seenit, "rebuild")
        assert (await served.health())[1]["index"]["written_at"] > before
        assert await served.fix_for(PASTE) == FIX


async def test_what_a_killed_import_left_unindexed_is_indexed(answerer):
    async with serving(answerer.archive) as served:
        answerer.archive.store.threads.put([THREAD])
        await served.until_answered(PASTE, FIX)


async def test_a_restore_is_picked_up(answerer, seenit, tmp_path):
    async with serving(answerer.archive) as served:
        await asking_throughout(served, seenit, "backup", tmp_path / "before.zip")
        answerer.archive.store.threads.put([THREAD])
        await served.until_answered(PASTE, FIX)
        await asking_throughout(served, seenit, "restore", tmp_path / "before.zip")
        await served.until_answered(PASTE, None)
        await served.until_healthy()


async def test_on_a_full_disk_the_old_index_answers_and_later_catches_up(answerer, caplog):
    caplog.set_level(logging.INFO, "bot.serving")
    async with serving(answerer.archive) as served:
        with mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device")) as fsync:
            answerer.archive.store.threads.put([THREAD])
            await until(lambda: fsync.call_count >= 3)
            assert "-ldl" in await served.fix_for(SOLVED_PASTE)
            status, report = await served.health()
            assert (status, report["status"], report["index"]["waiting"]) == (200, "degraded", 1)
        await served.until_healthy()
        assert await served.fix_for(PASTE) == FIX
    assert caplog.text.count("No space left") == 1 and "being updated again" in caplog.text


@pytest.mark.parametrize(("count", "is_finished"), [(301, False), (1, True)])
async def test_a_stop_ends_a_long_update_and_lets_a_short_one_finish(answerer, count, is_finished):
    archive, stop = answerer.archive, asyncio.Event()
    archive.store.threads.put([make_thread(900 + number, "No quokka", PASTE, FIX) for number in range(count)])
    running = asyncio.create_task(indexing.IndexKeeper(archive).run(stop))
    asyncio.get_running_loop().call_soon(stop.set)
    await running
    assert (answerer.status().waiting == 0) is is_finished
    assert answerer.ask(SOLVED_PASTE).verdict == "answer"
