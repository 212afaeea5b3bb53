"""The one object that every platform hands its events to."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import nullcontext, suppress
from functools import partial

from msgspec.structs import replace

from bot.chat import notices
from bot.chat.clock import Clock
from bot.chat.context import Context
from bot.chat.delivery.expiring import keep_expiring
from bot.chat.delivery.replying import Replying
from bot.chat.learning.conversations import Learning
from bot.chat.learning.correcting import Correcting
from bot.chat.learning.leaving import forget_member
from bot.chat.learning.marking import Marking
from bot.chat.learning.privacy import Privacy, PrivateChannel
from bot.chat.model import Decision, Message, Person, Place, Platform, PlatformError, Responder, Response
from bot.chat.questions.asking import Asking
from bot.chat.questions.catching_up import CatchingUp
from bot.chat.questions.listening import Listening
from bot.chat.talking.buttons import Buttons
from bot.chat.talking.follow_ups import FollowUps
from bot.core.answering import Answerer
from bot.core.decision_log import log_decision
from bot.core.sharing import QueueFullError
from knowledge.problems import SeenitError, TooLargeError
from knowledge.store.chat.solutions import LearnedThread

log = logging.getLogger(__name__)

_REMEMBERED_DELIVERIES = 5000
_READ_AT_ONCE = 15
_COMPLETION_SECONDS = 2
_MOST_AHEAD = 3  # more is a flood, which the queue must count
_LONGEST_REMARK = 100  # a longer mention is a question of its own

Work = Callable[[], Awaitable[Decision | None]]


class Dispatcher:
    """A platform acknowledges an event, drops bots and unlisted communities, and awaits one method here.

    No method raises: a failure is logged with its remedy, and whoever asked is told.
    """

    name = "chat"
    connected = True

    def __init__(self, answerer: Answerer, clock: Clock | None = None) -> None:
        self._context = context = Context(answerer, clock or Clock())
        self.answerer, self.rules, self.clock, self.workload = answerer, context.rules, context.clock, context.workload
        self._learning, self.privacy = Learning(answerer.archive, self.rules), Privacy(answerer.archive, self.rules)
        replying = Replying(context)
        self._asking, follow_ups = Asking(context, replying), FollowUps(context, replying)
        self._listening = Listening(context, replying, self._asking, follow_ups)
        self._buttons, self._marking = Buttons(context, replying, follow_ups), Marking(context, self._learning)
        self._correcting = Correcting(context, self._learning)
        self.catching_up = CatchingUp(context, replying.gate, self.hear, self.ask)
        self.reload_listeners: dict[Platform, Callable[[], Awaitable[None]]] = {}
        self._deliveries: dict[int, None] = {}
        self._stop = asyncio.Event()

    async def run(self, stop: asyncio.Event) -> None:
        self._stop = stop
        await keep_expiring(self.answerer.archive.store, self.rules, self.clock, stop)
        await self.drain()

    async def reload(self) -> None:
        """Takes up the archive's settings as they stand now."""
        self.rules.use(self.answerer.archive.settings)
        for listener in self.reload_listeners.values():
            try:
                await listener()
            except PlatformError as problem:
                log.error("%s", problem)

    async def drain(self) -> None:
        """Returns when the replies under way are out. A platform awaits it before it disconnects."""
        await self.workload.drain()

    async def hear(self, message: Message, responder: Responder) -> None:
        """Any message or edit from a person, in any channel."""
        ahead = self.workload.ahead_of(message.speaker)

        async def work() -> Decision | None:
            if message.direct:
                await asyncio.to_thread(self._note_direct, message)
            # A log may be what an earlier mention asks about, and a follow-up needs the reply before it.
            if len(ahead) <= _MOST_AHEAD and not (message.addressed and len(message.text) > _LONGEST_REMARK):
                for done in ahead:
                    await done.wait()
            return await self._listening.hear(message, responder)

        with self.workload.ahead_of_next(message.speaker) if message.addressed else nullcontext():
            if message.edited:
                await self._upkeep(message.place.platform, "edited", lambda: self._relearn(message, responder))
            await self._question(message, responder, work)

    async def ask(self, message: Message, responder: Responder) -> None:
        """A command, a form or "Find the fix". The result is private, with a button to share it."""
        message = replace(message, addressed=True)
        await self._question(message, responder, lambda: self._asking.command(message, responder))

    async def search(self, message: Message, responder: Responder) -> None:
        message = replace(message, addressed=True)
        await self._question(message, responder, lambda: self._asking.search(message, responder))

    async def titles(self, typed: str, place: Place) -> list[str]:
        """Completions for a search. None at all, rather than late ones."""
        try:
            async with asyncio.timeout(_COMPLETION_SECONDS):
                return await asyncio.to_thread(self.answerer.titles, typed, self.rules.viewer(place))
        except (TimeoutError, SeenitError):
            return []

    async def status(self, place: Place, responder: Responder) -> None:
        async def work() -> Decision:
            status = await asyncio.to_thread(self.answerer.status)
            watching = self.rules.watches(place) and not self.rules.shadows(place)
            await responder.tell(notices.status_of(status, watching=watching, learning=self.rules.learns(place)))
            return Decision("replied", "status")

        await self._handle(place, responder, work)

    async def help(self, place: Place, responder: Responder) -> None:
        async def work() -> Decision:
            assistant = self.answerer.archive.settings.assistant
            await responder.tell(notices.help_for(place.platform, assistant, learning=self.rules.learns(place)))
            return Decision("replied", "help")

        await self._handle(place, responder, work)

    async def offer_deletion(self, place: Place, responder: Responder) -> None:
        async def work() -> Decision:
            await responder.tell(notices.CONFIRM_DELETION)
            return Decision("replied", "forget")

        await self._handle(place, responder, work)

    async def press(self, action: str, place: Place, person: Person, responder: Responder) -> None:
        verb, _, token = action.partition(":")
        if verb in ("approve", "dismiss"):
            approve = verb == "approve"
            await self._handle(
                place, responder, lambda: self._marking.decide(token, place, person, responder, approve=approve)
            )
        elif verb == "forget":
            await self._handle(place, responder, lambda: forget_member(self._context, person, responder))
        elif verb == "save":
            await self.mark(token, place, person, responder)
        else:
            await self._handle(place, responder, lambda: self._buttons.press(verb, token, place, person, responder))

    async def mark(self, message_id: str, place: Place, person: Person, responder: Responder) -> None:
        await self._handle(place, responder, lambda: self._marking.mark(message_id, place, person, responder))

    async def unmark(self, message_id: str, place: Place, person: Person, responder: Responder) -> None:
        await self._handle(place, responder, lambda: self._marking.unmark(message_id, place, person, responder))

    async def correct(self, message_id: str, place: Place, person: Person, responder: Responder) -> None:
        await self._handle(place, responder, lambda: self._correcting.correct(message_id, place, person, responder))

    async def messages_deleted(self, platform: Platform, message_ids: Iterable[str]) -> None:
        def remove() -> bool:
            return sum(self._learning.remove_message(platform, message_id) for message_id in message_ids) > 0

        await self._upkeep(platform, "deleted", lambda: asyncio.to_thread(remove))

    async def channel_deleted(self, platform: Platform, channel_or_thread: str) -> None:
        def remove() -> bool:
            return self._learning.remove(self._learning.solutions.threads_in(platform, channel_or_thread)) > 0

        await self._upkeep(platform, "deleted", lambda: asyncio.to_thread(remove))

    async def channels_private(self, platform: Platform, channels: Sequence[PrivateChannel]) -> None:
        """When a channel turns private, so do its threads."""
        if channels:
            await self._upkeep(
                platform, "made private", lambda: asyncio.to_thread(self.privacy.follow, platform, channels)
            )

    async def read_marks_again(
        self, platform: Platform, responder_in: Callable[[str], Responder | None], *, pause: float, drop_if_gone: bool
    ) -> None:
        """No platform repeats an edit that was made while the bot was away. `responder_in` is given a channel."""
        threads = await asyncio.to_thread(self._learning.solutions.approved_threads, platform)
        for count, learned in enumerate(threads):
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stop.wait(), pause if count >= _READ_AT_ONCE else 0)
            if self._stop.is_set():
                return
            if responder := responder_in(learned.channel):
                read = partial(self._marking.read_again, learned, responder, drop_if_gone=drop_if_gone)
                await self._upkeep(platform, "edited", read)

    async def _relearn(self, message: Message, responder: Responder) -> bool:
        place = message.place
        keys = await asyncio.to_thread(self._learning.solutions.threads_with, place.platform, message.id)
        threads = [LearnedThread(key, place.channel, place.thread, message.id) for key in keys]
        return any([await self._marking.read_again(learned, responder) for learned in threads])

    async def _upkeep(self, platform: Platform, reason: str, change: Callable[[], Awaitable[bool]]) -> None:
        with self.workload.under_way():
            try:
                if await change():
                    await asyncio.to_thread(self.answerer.archive.indexer.apply_edits)
                    log_decision(platform, "archive changed", reason)
            except SeenitError as problem:
                log.error("Could not follow a change in a learned thread. %s", problem)

    def _note_direct(self, message: Message) -> None:
        place, channels = message.place, self._context.store.channels
        with suppress(SeenitError):  # The reply itself will say what is wrong with the store.
            channels.note_direct(place.platform, place.channel, message.author.digest, self.clock.now())

    def _is_repeat(self, message: Message) -> bool:
        """Catches a second delivery before the first await. The gate catches the ones after a restart."""
        files = tuple((file.name, file.size) for file in message.files)
        delivery = hash((message.place.platform, message.id, message.addressed, message.text, files))
        if delivery in self._deliveries:
            return True
        self._deliveries[delivery] = None
        if len(self._deliveries) > _REMEMBERED_DELIVERIES:
            del self._deliveries[next(iter(self._deliveries))]
        return False

    async def _question(self, message: Message, responder: Responder, work: Work) -> None:
        async def unless_routine() -> Decision | None:
            decision = await work()
            return None if message.late and decision and decision.decision == "quiet" else decision

        if message.late and self._stop.is_set():
            return  # The next start finds it again.
        if not self._is_repeat(message):
            await self._handle(message.place, responder, unless_routine, asked=message.addressed, message_id=message.id)
        elif not message.late and (message.addressed or self.rules.watches(message.place)):
            log_decision(message.place.platform, "quiet", "duplicate", message=message.id)

    async def _handle(
        self,
        place: Place,
        responder: Responder,
        work: Work,
        *,
        asked: bool = True,
        message_id: str | None = None,
    ) -> None:
        started = time.monotonic()
        with self.workload.under_way():
            decision, excuse = await self._attempt(work)
            if decision is None:
                return
            if excuse and asked:
                await _apologise(excuse, responder)
            seconds = round(time.monotonic() - started, 3)
            facts = {"verdict": decision.verdict, "channel": place.channel, "message": message_id}
            log_decision(place.platform, decision.decision, decision.reason, **facts, seconds=seconds)

    async def _attempt(self, work: Work) -> tuple[Decision | None, Response | None]:
        if self._stop.is_set():
            return Decision("refused", "stopping"), notices.STOPPING
        try:
            return await work(), None
        except QueueFullError:
            return Decision("refused", "busy"), notices.BUSY
        except TooLargeError as problem:
            return Decision("refused", "too large"), notices.problem(problem)
        except PlatformError as problem:
            log.error("%s", problem)
            return Decision("failed", "platform refused"), notices.problem(problem)
        except (SeenitError, OSError) as problem:
            # Its text may hold this machine's paths, so it goes to the log alone.
            log.error("Could not answer. %s `seenit doctor` checks the model and the index.", problem)
        except Exception:
            log.exception("Could not answer, through a fault in seenit. Please report it.")
        return Decision("failed", "search failed"), notices.BROKEN


async def _apologise(excuse: Response, responder: Responder) -> None:
    try:
        await responder.tell(excuse)
    except PlatformError as problem:
        log.error("Could not tell the asker what went wrong. %s", problem)
