"""Discourse's webhooks: a signed call says which topic changed, and the topic is then read from the forum.

Nothing else in the call is believed. It carries private posts too, and a signature has no time in it, so an old
call can be sent again.
"""

import asyncio
import hmac
import logging
import os
from collections.abc import Mapping
from typing import Annotated

import msgspec
from aiohttp import web

from bot.core.archive import Archive
from bot.sync.running import new_client
from knowledge.downloads import read_capped
from knowledge.problems import SeenitError
from knowledge.sources.live import discourse
from knowledge.sources.live.access import credential
from knowledge.sources.live.model import Listed, SourceError
from knowledge.sources.live.saving import save
from knowledge.sources.live.syncing import read_thread
from knowledge.sources.model import Skipped
from knowledge.store.sources import Entries, Source
from knowledge.text.addresses import address_key

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 1 << 20
MAX_WAITING = 50
BODY_SECONDS = 10
DEADLINE_SECONDS = 15  # Discourse gives up after 20.

_TopicId = Annotated[int, msgspec.Meta(gt=0, lt=1 << 62)]


class _HookedTopic(msgspec.Struct):
    id: _TopicId


class _HookedPost(msgspec.Struct):
    topic_id: _TopicId


class _HookedEvent(msgspec.Struct):
    topic: _HookedTopic | None = None
    post: _HookedPost | None = None
    solved: _HookedPost | None = None

    @property
    def topic_id(self) -> int | None:
        post = self.post or self.solved
        return post.topic_id if post else self.topic.id if self.topic else None


def _reply(status: int, message: str) -> web.Response:
    return web.json_response({"error" if status >= 400 else "result": message}, status=status)


class _Receiver:
    def __init__(self, archive: Archive, secret: str) -> None:
        self._archive, self._secret = archive, secret.encode(errors="replace")
        self._one_at_a_time = asyncio.Lock()
        self._waiting = 0

    async def receive(self, request: web.Request) -> web.Response:
        if not self._secret:
            return _reply(503, "Set DISCOURSE_WEBHOOK_SECRET to this webhook's secret, and restart seenit.")
        try:
            async with asyncio.timeout(BODY_SECONDS):
                body = await read_capped(request.content, MAX_BODY_BYTES)
        except (TimeoutError, ConnectionError, web.RequestPayloadError):
            return _reply(408, "The body did not arrive whole. Send it again.")
        if body is None:
            return _reply(413, f"The body is over {MAX_BODY_BYTES >> 20} MB.")
        expected = "sha256=" + hmac.new(self._secret, body, "sha256").hexdigest()
        given = request.headers.get("X-Discourse-Event-Signature", "")
        if not hmac.compare_digest(given.encode(errors="replace"), expected.encode()):
            return _reply(401, "The signature is wrong. The webhook's secret must equal DISCOURSE_WEBHOOK_SECRET.")
        try:
            topic_id = msgspec.json.decode(body, type=_HookedEvent).topic_id
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return _reply(400, "The body is not a Discourse event. Set the webhook's content type to application/json.")
        sources = await asyncio.to_thread(self._sources_of, request.headers.get("X-Discourse-Instance"))
        if not sources:
            return _reply(404, "This forum is not a source. Add it with `seenit sync URL`.")
        if topic_id is None:
            return _reply(200, "ignored")
        if self._waiting >= MAX_WAITING:
            return _reply(429, "Too many events are waiting. The next sync brings this change.")
        return await self._apply(sources, topic_id)

    def _sources_of(self, instance: str | None) -> list[Source]:
        return [
            source
            for source in self._archive.store.sources.all()
            if source.kind == discourse.KIND
            and (instance is None or address_key(instance) == address_key(discourse.forum_of(source.url)))
        ]

    async def _apply(self, sources: list[Source], topic_id: int) -> web.Response:
        self._waiting += 1
        try:
            async with asyncio.timeout(DEADLINE_SECONDS), self._one_at_a_time:
                for source in sources:
                    await self._read_again(source, topic_id)
            await asyncio.to_thread(self._archive.indexer.catch_up)
        except (SeenitError, TimeoutError) as problem:
            cause = str(problem) or "The forum did not answer in time."
            log.warning("A webhook for topic %d was not applied, so it waits for a sync. %s", topic_id, cause)
            return _reply(503, cause)
        finally:
            self._waiting -= 1
        return _reply(200, "applied")

    async def _read_again(self, source: Source, topic_id: int) -> None:
        store = self._archive.store
        async with new_client(self._archive.settings.sync) as client:
            reading = await read_thread(discourse.Forum(source.url, client), Listed(topic_id))
        result = reading.result
        if isinstance(result, Skipped) and result.broken:
            raise SourceError(result.detail)
        await asyncio.to_thread(save, store, source.url, [reading], announced=True)
        if isinstance(result, Skipped) and result.reason != discourse.ELSEWHERE:  # A file may have brought it.
            key = address_key(f"{discourse.forum_of(source.url)}/t/{topic_id}")
            await asyncio.to_thread(Entries(store.database, source.url).remove_thread, key)


def routes(archive: Archive, environment: Mapping[str, str] = os.environ) -> list[web.RouteDef]:
    receiver = _Receiver(archive, credential(environment, "DISCOURSE_WEBHOOK_SECRET"))
    return [web.post("/webhooks/discourse", receiver.receive)]
