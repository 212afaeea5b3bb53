import asyncio
import gzip
import threading
from contextlib import AsyncExitStack

import pytest

from bot.core.sharing import MOST_PER_PERSON, QueueFullError, Sharing
from bot.inputs.model import Upload
from bot.inputs.reading import Inputs
from bot.settings.inputs import InputSettings
from tests.waiting import until


async def test_a_small_question_passes_large_ones_and_people_take_turns():
    sharing, release, begun = Sharing(lambda: 100), threading.Event(), []

    async def ask(person, size):
        async with sharing.turn(person, load="files") as turn:
            turn.weigh(size)
            await turn.compute(lambda: (begun.append(person), size < 100 or release.wait(10)))

    large = [asyncio.create_task(ask(person, 8_000_000)) for person in ["ada"] * 8 + ["ben"]]
    await until(lambda: begun)
    await ask("cy", 50)
    assert begun == ["ada", "cy"]
    release.set()
    await asyncio.gather(*large)
    assert begun[2] == "ben" and sharing.queued == 0


async def test_one_person_cannot_fill_the_queue():
    sharing = Sharing(lambda: 100)
    async with AsyncExitStack() as turns:
        for _ in range(MOST_PER_PERSON):
            await turns.enter_async_context(sharing.turn("ada"))
        with pytest.raises(QueueFullError):
            await turns.enter_async_context(sharing.turn("ada"))
        await turns.enter_async_context(sharing.turn("ben"))


async def test_a_packed_log_is_as_large_as_it_unpacks():
    packed = Upload("build.txt", gzip.compress(b"compiling\n" * 30_000))
    async with Sharing(lambda: 100).turn("ada", load="files") as turn:
        await Inputs(InputSettings(), list).read("", [packed], compute=turn.compute, weigh=turn.weigh)
        assert (await turn.compute(threading.current_thread)).name.startswith("large")
