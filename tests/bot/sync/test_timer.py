import asyncio
import logging

import msgspec
import pytest

from bot.core.answering import Answerer
from bot.settings import Settings
from bot.sync import timer
from bot.sync.running import add_sources, alone_on
from knowledge.store.sources import Sources
from knowledge.viewer import MEMBER
from tests.bot.serving.running import in_background, serving, until
from tests.fakes.discord import FakeDiscord
from tests.fakes.discord_world import FORUM, SERVER
from tests.fakes.discourse import FakeDiscourse
from tests.fakes.sites import Gate, reply
from tests.samples import link_error

OFTEN = {"every_minutes": 0.0005}


def ticking(archive, sync=OFTEN, **tables):
    archive.settings = msgspec.convert({"sync": sync} | tables, Settings)
    return in_background(timer.SyncTimer(archive).run)


def state(archive, forum):
    return Sources(archive.store.database).get(forum.url)


async def test_a_source_added_while_serving_is_kept_current(archive, forum):
    paste = link_error("quokka_hop")
    async with serving(archive, sync=OFTEN) as served:
        await add_sources(archive, forum.url)
        await until(lambda: state(archive, forum).synced_at)
        number = forum.add("No quokka", f"```\n{paste}\n```")
        forum.accept(number, 2)
        forum.post(number, "Link libquokka.")
        await served.until_answered(paste, "Link libquokka.")


async def test_zero_minutes_turns_it_off(archive):
    async with serving(archive, sync={"every_minutes": 0}) as served:
        assert "sync" not in (await served.health())[1]["front_ends"]


async def test_a_restart_syncs_only_what_is_due(archive, forum, sync):
    await sync.run(forum.url)
    forum.requests.clear()
    with FakeDiscourse(prefix="/new") as new:
        await add_sources(archive, new.url)
        async with ticking(archive, {"every_minutes": 15}):
            await until(lambda: state(archive, new).synced_at)
    assert forum.requests == []


async def test_between_walks_only_the_top_of_the_list_is_asked_for(archive, forum, sync):
    forum.add_many(3)
    await sync.run(forum.url)
    forum.requests.clear()
    async with ticking(archive):
        await until(lambda: len(forum.requests) >= 3)
    assert {(seen.path, seen.query["order"]) for seen in forum.requests} == {("/latest.json", "activity")}


async def test_a_deletion_comes_with_the_walk(archive, forum, sync):
    gone, kept = forum.add_many(2)
    await sync.run(forum.url)
    del forum.topics[gone]
    async with ticking(archive, OFTEN | {"walk_hours": 0}):
        await until(lambda: sync.numbers() == [kept])


async def test_a_source_that_waits_holds_up_neither_another_nor_the_stop(archive, forum, github):
    await add_sources(archive, forum.url)
    await add_sources(archive, f"{github.url}/issues")
    forum.fail(reply(429, Retry_After=3000))
    async with ticking(archive):
        await until(lambda: len(forum.requests) == 2)
        github.add_issue("Asked later", "How?")
        await until(archive.store.threads.count)
    assert len(forum.requests) == 2


async def test_a_failure_is_logged_and_the_next_turn_clears_it(archive, forum, caplog):
    await add_sources(archive, forum.url)
    forum.fail(reply(503, b"<html>Back soon</html>"))
    async with ticking(archive):
        await until(lambda: f"Could not sync {forum.url}" in caplog.text)
        assert "answered 503" in state(archive, forum).problem
        forum.faults.clear()
        await until(lambda: state(archive, forum).synced_at)
    assert state(archive, forum).problem is None


async def test_it_leaves_a_source_to_a_sync_that_was_started_by_hand(archive, forum, caplog):
    caplog.set_level(logging.INFO, "bot.sync")
    await add_sources(archive, forum.url)
    forum.requests.clear()
    async with ticking(archive):
        with alone_on(archive.home, forum.url):
            await until(lambda: "Another seenit is syncing" in caplog.text)
            assert forum.requests == [] and state(archive, forum).problem is None
        await until(lambda: state(archive, forum).synced_at)


async def test_a_new_topic_does_not_wait_for_the_end_of_a_full_pass(archive, forum, sync, monkeypatch):
    monkeypatch.setattr(timer, "LEAST_TURN_SECONDS", 0)
    forum.max_per_page, gate = 5, Gate()
    old = forum.add_many(30)
    forum.fail(gate, f"/t/{old[24]}.json")
    await add_sources(archive, forum.url)
    async with ticking(archive):
        await until(gate.reached.is_set)
        new = forum.add("Asked meanwhile", "How?")
        await asyncio.sleep(0.05)  # at least the length of a turn
        gate.opened.set()
        await until(lambda: state(archive, forum).synced_at)
    read = forum.paths("/t/")
    assert read.index(f"/t/{new}.json") < read.index(f"/t/{old[14]}.json")
    assert len(read) == len(sync.numbers()) == 31


@pytest.mark.parametrize("by", ["timer", "command"])
async def test_the_past_threads_of_learning_channels_are_synced_too(archive, seenit, monkeypatch, by):
    async with FakeDiscord() as fake:
        monkeypatch.setenv("DISCORD_TOKEN", fake.token)
        thread = fake.add_thread(FORUM, "No quokka")
        fake.add_message(link_error("quokka_hop"), thread, id=thread)
        fake.add_message("Link libquokka.", thread)
        if by == "timer":
            async with ticking(archive, discord={"servers": [SERVER], "learn_channels": [FORUM]}):
                await until(lambda: not archive.index().is_empty)
        else:
            archive.home.settings_file.write_text(f"[discord]\nservers = [{SERVER}]\nlearn_channels = [{FORUM}]")
            assert (await asyncio.to_thread(seenit, "sync")).stdout.startswith("Discord:\n  Threads: 1 added")
    assert Answerer(archive).ask(link_error("quokka_hop"), MEMBER).matches[0].title == "No quokka"
