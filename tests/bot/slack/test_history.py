"""`seenit sync` over Slack's past threads."""

import pytest

from bot.chat.learning.conversations import Learning
from bot.core.answering import Answerer
from bot.slack.history import sync_history
from knowledge.problems import SeenitError
from knowledge.store.threads import Outcome
from knowledge.viewer import Viewer
from tests.fakes.slack import ADA, BEN, ELSEWHERE, GENERAL, HELP, MODERATOR, STAFF
from tests.fakes.slack_bot import TOKENS
from tests.samples import header_error


def past_thread(slack, library, channel=HELP):
    question = slack.write(f"It stops: ```{header_error(f'{library}.h')}```", channel)
    slack.write(f"Install the headers: ```sudo apt install lib{library}-dev```", channel, BEN, question)
    slack.write("Thanks, that fixed it!", channel, ADA, question)
    return question


def stored(archive):
    return {
        thread.posts[0].source_id.partition(":")[2]: thread for thread in archive.store.threads if "slack" in thread.key
    }


def found(archive, library, audiences=()):
    archive.indexer.update()
    matches = Answerer(archive).ask(header_error(f"{library}.h"), Viewer.of("open:slack", *audiences)).matches
    return next((match for match in matches if library in match.title), None)


@pytest.fixture
def archive(open_forum):
    return open_forum()


@pytest.fixture
def sync(slack, archive):
    return lambda archive=archive, **options: sync_history(archive, TOKENS, endpoints=slack.endpoints, **options)


async def test_threads_of_listed_channels_are_read_with_their_fixes(slack, archive, sync):
    public, private = past_thread(slack, "quill"), past_thread(slack, "vault", STAFF)
    past_thread(slack, "other", GENERAL)
    slack.write("Good morning")
    assert (await sync()).outcomes == {Outcome.ADDED: 2}
    assert set(stored(archive)) == {public["ts"], private["ts"]}
    fix = found(archive, "quill").fix
    assert (fix.author, fix.accepted) == ("ben", False)
    assert "```\nsudo apt install libquill-dev\n```" in fix.text
    assert found(archive, "vault") is None
    assert found(archive, "vault", [f"slack:{STAFF}"])


@pytest.mark.parametrize(("user", "counts"), [(ADA, True), (MODERATOR, True), (BEN, False)])
async def test_a_tick_from_the_asker_or_a_moderator_means_solved(slack, archive, sync, user, counts):
    question = past_thread(slack, "quill")
    await sync()
    question["reactions"] = [{"name": "white_check_mark", "users": [user]}, {"name": "eyes", "users": [ADA]}]
    await sync()
    assert stored(archive)[question["ts"]].tagged_solved == counts


async def test_only_changed_threads_are_read_again_unless_it_is_a_full_sync(slack, archive, sync):
    busy, quiet = past_thread(slack, "quill"), past_thread(slack, "vault")
    await sync()
    slack.write("On Fedora it is quill-devel.", user=BEN, thread=busy)
    slack.replies_to(quiet)[0]["text"] = "Edited."
    slack.calls.clear()
    assert (await sync()).outcomes == {Outcome.CHANGED: 1, Outcome.UNCHANGED: 1}
    assert slack.calls["conversations.replies"] == 1
    await sync(full=True)
    assert stored(archive)[quiet["ts"]].posts[1].body == "Edited."


@pytest.mark.parametrize("leaves_tombstone", [True, False])
async def test_a_deleted_thread_is_never_served_again(slack, archive, sync, leaves_tombstone):
    older, question = slack.write("Good morning"), past_thread(slack, "quill")
    await sync()
    assert found(archive, "quill")
    if leaves_tombstone:
        question |= {"subtype": "tombstone", "user": "USLACKBOT", "text": "This message was deleted."}
    else:
        slack.messages[HELP] = {older["ts"]: older}
    assert (await sync()).removed == 1
    assert found(archive, "quill") is None


@pytest.mark.parametrize("is_free", [True, False])
async def test_history_that_the_plan_hides_or_a_retention_policy_drops_is_kept(slack, archive, sync, is_free):
    slack.is_free = is_free
    hidden, listed, deleted = (past_thread(slack, library) for library in ("quill", "vault", "zest"))
    await sync()
    slack.hides_before = listed["ts"]
    del slack.messages[HELP][deleted["ts"]]
    await sync()
    assert set(stored(archive)) == {hidden["ts"], listed["ts"]}


async def test_a_channel_that_the_bot_can_no_longer_see_is_not_quoted(slack, archive, sync):
    past_thread(slack, "quill")
    await sync()
    slack.channels[HELP] |= {"is_private": True, "is_member": False}
    assert (await sync()).broken == 1
    assert found(archive, "quill") is None


async def test_a_429_on_page_two_is_waited_out(slack, archive, sync):
    slack.page_size = 2
    questions = {past_thread(slack, library)["ts"] for library in ("quill", "vault", "zest")}
    slack.throttles["conversations.history"] += [None, 1]
    assert (await sync()).broken == 0
    assert slack.throttled == 1
    assert set(stored(archive)) == questions
    assert {len(thread.posts) for thread in stored(archive).values()} == {3}


async def test_a_channel_that_fails_loses_nothing_and_the_others_go_on(slack, open_forum, sync, caplog):
    archive = open_forum(learn_channels=[ELSEWHERE, HELP])
    question = past_thread(slack, "quill")
    assert (await sync(archive)).broken == 1
    assert "/invite" in caplog.text
    slack.failures["conversations.history"] = "internal_error"
    assert (await sync(archive)).removed == 0
    assert set(stored(archive)) == {question["ts"]}


async def test_what_was_forgotten_stays_out(slack, archive, sync):
    gone, kept = past_thread(slack, "quill"), past_thread(slack, "vault")
    await sync()
    archive.store.threads.forget_thread(stored(archive)[gone["ts"]].key)
    archive.store.threads.forget_author(BEN)
    await sync(full=True)
    assert {ts: [post.author for post in thread.posts] for ts, thread in stored(archive).items()} == {
        kept["ts"]: ["ada", "ada"]
    }


async def test_an_unlisted_workspace_is_not_read(slack, open_forum, sync):
    with pytest.raises(SeenitError, match="T0TEAM"):
        await sync(open_forum(workspaces=[]))
    assert slack.calls["conversations.history"] == 0


async def test_a_channel_that_turns_private_during_a_sync_ends_up_private(slack, archive, sync, monkeypatch):
    question, keep = past_thread(slack, "quill"), Learning.keep

    async def keep_late(*arguments):
        slack.channels[HELP]["is_private"] = True
        return await keep(*arguments)

    monkeypatch.setattr(Learning, "keep", keep_late)
    await sync()
    assert stored(archive)[question["ts"]].audience == f"slack:{HELP}"
