import asyncio
import hmac

import aiohttp
import pytest

from bot.core.answering import Answerer
from bot.sync import webhooks
from knowledge.sources.discourse import topic_to_thread
from tests.bot.serving.running import until
from tests.bot.web.serving import serving
from tests.fakes.discourse import GENERAL, HELP, STAFF, STAFF_KEY, FakeDiscourse
from tests.fakes.sites import Gate, reply
from tests.samples import link_error

SECRET = "the-webhook-secret"
PASTE = link_error("quokka_hop")


class Hooked:
    def __init__(self, forum, session):
        self._forum, self._session = forum, session

    async def send(self, **call):
        async with self._session.post("/webhooks/discourse", **call) as response:
            (self.said,) = (await response.json()).values()
            return response.status

    async def tell(self, number, kind="post", **fields):
        record = {"id": number} if kind == "topic" else {"id": 77, "topic_id": number}
        return await self.send(**self._forum.webhook(SECRET, kind, record | fields))


@pytest.fixture
def secret():
    return f'"{SECRET}"\r'  # as a file of variables can leave it


@pytest.fixture
async def hook(archive, forum, secret):
    routes = webhooks.routes(archive, {"DISCOURSE_WEBHOOK_SECRET": secret})
    async with serving(Answerer(archive), routes) as front, aiohttp.ClientSession(front.url) as session:
        yield Hooked(forum, session)


@pytest.fixture
async def topic(forum, sync):
    """The forum is a source, and has one topic that is stored."""
    number = forum.add("No quokka", f"```\n{PASTE}\n```")
    await sync.run(forum.url)
    forum.requests.clear()
    return number


@pytest.fixture
def gate(forum, topic):
    gate = Gate()
    forum.fail(gate, "/t/", times=1)
    yield gate
    gate.opened.set()


def bodies(sync, forum, number):
    thread = sync.thread(f"{forum.url}/t/{number}")
    return thread and [post.body for post in thread.posts[1:]]


async def test_new_accepted_edited_and_deleted_posts_show_in_the_very_next_answer(archive, forum, sync, hook):
    def fix():
        match = next(iter(Answerer(archive).ask(PASTE).matches), None)
        return match and (match.title, match.fix and ("accepted" if match.fix.accepted else "inferred", match.fix.text))

    await sync.run(forum.url)
    number = forum.add("No quokka", f"```\n{PASTE}\n```")
    assert await hook.tell(number, "topic") == 200
    assert fix() == ("No quokka", None)

    forum.post(number, "Link libquokka.")
    forum.accept(number, 2)
    await hook.tell(number, "solved")
    assert fix() == ("No quokka", ("accepted", "Link libquokka."))

    forum.edit(number, 2, "Link libquokka2.")
    await hook.tell(number)
    assert bodies(sync, forum, number) == ["Link libquokka2."]
    assert fix() == ("No quokka", None)  # the mark was for other words

    forum.topics[number]["posts"].pop()
    await hook.tell(number)
    assert (fix(), bodies(sync, forum, number)) == (("No quokka", None), [])

    del forum.topics[number]
    assert await hook.tell(number, "topic") == 200
    assert fix() is None and sync.numbers() == []


async def test_a_call_that_is_sent_again_cannot_bring_back_old_text_or_delete(forum, sync, hook, topic):
    forum.post(topic, "The new text.")
    assert await hook.tell(topic, post_number=2, raw="The old text.", deleted_at="2024-01-01") == 200
    assert bodies(sync, forum, topic) == ["The new text."]


@pytest.mark.parametrize("fields", [{"category": STAFF}, {"archetype": "private_message"}])
async def test_a_private_topic_stays_out_even_with_a_staff_key(forum, sync, hook, topic, monkeypatch, fields):
    monkeypatch.setenv("DISCOURSE_URL", forum.url)
    monkeypatch.setenv("DISCOURSE_API_KEY", STAFF_KEY)
    assert await hook.tell(forum.add("Salaries", "Keep this quiet.", **fields)) == 200
    assert sync.numbers() == [topic]


async def test_only_the_followed_category_is_taken(forum, sync, hook):
    await sync.run(f"{forum.url}/c/help")
    inside, outside = (forum.add("Asked", "How?", category=category) for category in (HELP, GENERAL))
    assert [await hook.tell(inside), await hook.tell(outside)] == [200, 200]
    assert sync.numbers() == [inside]


async def test_a_deleted_topic_that_only_a_file_brought_goes(archive, forum, sync, hook, topic):
    number = forum.add("From a file", "How?")
    archive.store.threads.put([topic_to_thread(forum.saved(number), forum.url)])
    del forum.topics[number]
    await hook.tell(number, "topic")
    assert sync.numbers() == [topic]


@pytest.mark.parametrize("signature", ["", "sha256=", "sha256=" + "0" * 64, "sha256=é"])
async def test_a_wrong_signature_is_refused_before_the_forum_is_asked(forum, hook, topic, signature):
    call = forum.webhook(SECRET, "topic", {"id": topic})
    call["headers"]["X-Discourse-Event-Signature"] = signature
    assert await hook.send(**call) == 401
    assert "DISCOURSE_WEBHOOK_SECRET" in hook.said and forum.requests == []


@pytest.mark.parametrize("secret", ["", '""'])
async def test_with_no_secret_set_even_a_call_signed_with_none_is_refused(forum, hook, topic):
    assert await hook.send(**forum.webhook("", "topic", {"id": topic})) == 503
    assert "Set DISCOURSE_WEBHOOK_SECRET" in hook.said and forum.requests == []


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b'{"ping": "OK"}', 200),
        (b'{"user": {"id": 1}}', 200),
        (b"payload=%7B%7D", 400),
        (b'{"topic": {"id": "../admin"}}', 400),
        (b'{"post": {"topic_id": 99999999999999999999999}}', 400),
        (b'{"other": ' + b"[" * 100_000, 400),
        (b" " * (webhooks.MAX_BODY_BYTES + 1), 413),
    ],
    ids=["ping", "another event", "a form", "a path", "a huge number", "nested", "too large"],
)
async def test_a_signed_call_that_names_no_topic_reads_nothing(forum, hook, topic, body, status):
    signature = "sha256=" + hmac.new(SECRET.encode(), body, "sha256").hexdigest()
    assert await hook.send(data=body, headers={"X-Discourse-Event-Signature": signature}) == status
    assert forum.requests == []


async def test_a_body_that_never_ends_is_not_waited_for(hook, monkeypatch):
    async def stalling():
        yield b"{"
        await asyncio.Event().wait()

    monkeypatch.setattr(webhooks, "BODY_SECONDS", 0.05)
    assert await hook.send(data=stalling()) == 408


async def test_a_forum_that_is_no_source_is_not_called(forum, hook, topic):
    with FakeDiscourse() as other:
        assert await hook.send(**other.webhook(SECRET, "topic", {"id": topic})) == 404
    assert "seenit sync" in hook.said and other.requests == forum.requests == []


async def test_when_the_forum_is_down_nothing_is_lost_and_it_is_told_to_call_again(forum, sync, hook, topic):
    forum.fail(reply(502))
    assert await hook.tell(topic) == 503
    assert sync.numbers() == [topic]


async def test_a_forum_that_hangs_is_answered_before_it_gives_up(hook, topic, gate, monkeypatch):
    monkeypatch.setattr(webhooks, "DEADLINE_SECONDS", 0.05)
    assert await hook.tell(topic) == 503
    assert "in time" in hook.said


async def test_a_flood_is_refused_and_later_calls_work(hook, topic, gate, monkeypatch):
    monkeypatch.setattr(webhooks, "MAX_WAITING", 1)
    first = asyncio.create_task(hook.tell(topic))
    await until(gate.reached.is_set)
    assert await hook.tell(topic) == 429
    gate.opened.set()
    assert [await first, await hook.tell(topic)] == [200, 200]


async def test_a_slow_sync_does_not_undo_a_webhook(forum, sync, hook, topic):
    forum.post(topic, "The old text.")
    later, gate = forum.add("Holds the batch up", "How?"), Gate()
    forum.post(topic, "Bumped.")
    forum.fail(gate, f"/t/{later}.json")
    syncing = asyncio.create_task(sync.run(forum.url))
    await until(gate.reached.is_set)
    forum.edit(topic, 2, "The new text.")
    await hook.tell(topic)
    gate.opened.set()
    await syncing
    assert bodies(sync, forum, topic) == ["The new text.", "Bumped."]
