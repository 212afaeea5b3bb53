"""The buttons under a reply. Their state is in the store, so they outlive the process."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple, cast

from msgspec.structs import replace

from bot.chat import decision_notices, notices
from bot.chat.context import Context
from bot.chat.delivery.replying import Replying
from bot.chat.delivery.saved_answer import FixPointer, SavedAnswer, follow_all
from bot.chat.model import Decision, Person, Place, PlatformError, Responder, Response
from bot.chat.questions.asking import LISTED
from bot.chat.questions.systems import SYSTEM_NAMES
from bot.chat.talking.follow_ups import FollowUps, Standing
from bot.chat.talking.helpers import Helpers
from bot.chat.talking.voting import Voting
from bot.replies import fixes_reply, list_reply
from bot.replies.in_full import in_full
from knowledge.questions.asker import AskersSetup
from knowledge.questions.setups import Setup, System
from knowledge.text.addresses import address_key

_MORE_FIXES = 3


class Press(NamedTuple):
    standing: Standing
    argument: str
    place: Place
    person: Person
    responder: Responder

    @property
    def saved(self) -> SavedAnswer:
        return self.standing.saved


class _ExpiredError(Exception):
    pass


class Buttons:
    def __init__(self, context: Context, replying: Replying, follow_ups: FollowUps) -> None:
        self._context, self._rules, self._store = context, context.rules, context.store
        self._replying, self._follow_ups, self._helpers = replying, follow_ups, Helpers(context)
        self._voting = Voting(context)
        self._verbs: dict[str, Callable[[Press], Awaitable[Decision | None]]] = {
            "fixed": self._fixed,
            "still": lambda it: follow_ups.press(it.standing, it.place, it.person, it.responder, None),
            "system": self._system,
            "wrong": self._wrong,
            "more": self._more,
            "rest": self._rest,
            "helper": lambda it: self._helpers.call(it.standing, it.place, it.person, it.responder),
            "share": self._share,
            "show": self._show,
            "post": lambda it: self._judge(it, is_right=True),
            "reject": lambda it: self._judge(it, is_right=False),
        }

    async def press(self, verb: str, rest: str, place: Place, person: Person, responder: Responder) -> Decision:
        token, _, argument = rest.partition(":")
        standing = await asyncio.to_thread(self._follow_ups.load, token)
        try:
            if standing is None or verb not in self._verbs:
                raise _ExpiredError
            decision = await self._verbs[verb](Press(standing, argument, place, person, responder))
        except _ExpiredError:
            await responder.tell(notices.EXPIRED)
            return Decision("refused", "expired button")
        return decision or Decision("pressed", verb)

    async def _fixed(self, press: Press) -> None:
        number = int(press.argument) if press.argument.isdecimal() else 1
        if not 1 <= number <= len(press.saved.quoted_keys):
            raise _ExpiredError
        await asyncio.to_thread(self._follow_ups.worked, press.standing, press.person, number)
        await press.responder.tell(notices.THANKS)

    async def _system(self, press: Press) -> Decision:
        if press.argument not in SYSTEM_NAMES:
            raise _ExpiredError
        setup = AskersSetup(Setup(cast(System, press.argument)))
        return await self._follow_ups.press(press.standing, press.place, press.person, press.responder, setup)

    async def _wrong(self, press: Press) -> None:
        standing, person = press.standing, press.person
        is_veto = self._rules.moderates(person, press.place) and not standing.is_for(person)
        role = "moderator" if is_veto else standing.role_of(person)
        await asyncio.to_thread(self._voting.against_all, press.saved, person, role)
        theirs = standing.is_for(person) or is_veto
        await press.responder.tell(
            decision_notices.TAKEN_OUT if is_veto else notices.TAKEN_DOWN if theirs else notices.VOTED_DOWN
        )
        await self._voting.report_disputes(press.saved, press.place, press.responder)
        if theirs:
            await press.responder.take_down()
            if (question := standing.question) and question.state == "answered":
                await self._change(question.id, state="open")

    async def _more(self, press: Press) -> None:
        saved, answerer, viewer = press.saved, self._context.answerer, self._rules.viewer(press.place)
        ids = [fix.id for fix in saved.alternatives[:_MORE_FIXES]]
        if fixes := await asyncio.to_thread(saved.recall, ids, answerer, viewer):
            more = replace(saved, fixes=tuple(map(FixPointer.to, fixes)), private=True)
            buttons = more.worked_buttons(await self._save(press, more))
            await press.responder.tell(Response(fixes_reply(notices.MORE_FIXES, fixes), tuple(buttons)))
        elif matches := await asyncio.to_thread(follow_all, saved.others, answerer, viewer):
            await press.responder.tell(Response(list_reply(notices.MORE_THREADS, matches[:LISTED])))
        else:
            await press.responder.tell(notices.NO_MORE)

    async def _rest(self, press: Press) -> None:
        saved, viewer = press.saved, self._rules.viewer(press.place)
        notes = await asyncio.to_thread(saved.recall, [saved.long_note], self._context.answerer, viewer)
        if not notes:
            raise _ExpiredError
        for reply in await asyncio.to_thread(in_full, notes[0].text):
            await press.responder.tell(Response(reply))

    async def _show(self, press: Press) -> None:
        response, token = await self._again(press, press.place, private=True)
        await press.responder.tell(response)
        await asyncio.to_thread(self._replying.gate.delivered, token, press.place)

    async def _share(self, press: Press) -> None:
        response, token = await self._again(press, press.place, private=False)
        if not await self._once(f"shared {press.standing.token}", lambda: press.responder.reply(response)):
            await press.responder.tell(notices.ALREADY_SHARED)
            return
        await asyncio.to_thread(self._replying.gate.delivered, token, press.place)
        await self._change(press.standing.stored.question_id, audience=self._rules.audience(press.place))
        await press.responder.take_down()

    async def _judge(self, press: Press, *, is_right: bool) -> Decision | None:
        """A moderator's word on what shadow mode would have said."""
        if (address := press.saved.withheld) is None:
            raise _ExpiredError
        if not self._rules.moderates(press.person, press.place):
            await press.responder.tell(notices.MODERATORS_ONLY)
            return Decision("refused", "not allowed")

        async def post() -> None:
            if is_right:
                response, token = await self._again(press, address.place, private=False, for_asker=True)
                await press.responder.reply_to(address, response)
                await asyncio.to_thread(self._replying.gate.delivered, token, address.place)

        if not await self._once(f"judged {press.standing.token}", post):
            await press.responder.tell(notices.ALREADY_DECIDED)
            return None
        question_key = address_key(address.place.url or address.url or address.message_id)
        await asyncio.to_thread(self._store.judgements.record, question_key, press.saved.quoted_keys[0], is_right)
        await press.responder.tell(notices.POSTED if is_right else notices.REJECTED)
        await press.responder.take_down()
        return None

    async def _again(
        self, press: Press, place: Place, *, private: bool, for_asker: bool = False
    ) -> tuple[Response, str]:
        saved = replace(press.saved, private=private, withheld=None)
        if (reply := await asyncio.to_thread(self._replying.again, saved, place)) is None:
            raise _ExpiredError
        token = await self._save(press, saved, for_asker=for_asker)
        return self._replying.response(reply, saved, token, place), token

    async def _save(self, press: Press, saved: SavedAnswer, *, for_asker: bool = False) -> str:
        """What a bystander is shown is no part of the asker's question."""
        stored, save = press.standing.stored, self._replying.gate.save
        if for_asker or press.standing.is_for(press.person):
            return await asyncio.to_thread(save, stored.question_id, saved, stored.asker, stored.log_author)
        return await asyncio.to_thread(save, None, saved, press.person.digest)

    async def _once(self, key: str, send: Callable[[], Awaitable[None]]) -> bool:
        """Tells whether it was the first time. After a failure it can be tried again."""
        if not await asyncio.to_thread(self._store.handled.add, key, now=self._context.clock.now()):
            return False
        try:
            await send()
        except (PlatformError, _ExpiredError):
            await asyncio.to_thread(self._store.handled.remove, key)
            raise
        return True

    async def _change(self, question_id: int | None, **columns: str | None) -> None:
        await asyncio.to_thread(self._store.questions.change, question_id, self._context.clock.now(), **columns)
