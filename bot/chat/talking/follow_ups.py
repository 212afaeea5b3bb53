"""A question lasts until it is solved: the next fix, another system, and "that worked"."""

import asyncio
from datetime import timedelta
from typing import NamedTuple
from weakref import WeakValueDictionary

from msgspec.structs import replace

from bot.chat import notices
from bot.chat.context import Context
from bot.chat.delivery.replying import Replying
from bot.chat.delivery.saved_answer import FixPointer, SavedAnswer, worth_offering
from bot.chat.model import Decision, Message, Person, Place, Responder, Response
from bot.chat.questions.systems import label_of
from bot.chat.talking.conversing import Conversing, conversation_up_to
from bot.chat.talking.phrases import Feedback
from bot.chat.talking.remarks import Remark, worded
from bot.chat.talking.voting import Voting
from bot.core.archive import Archive
from bot.core.forum import where_to_ask
from bot.replies import Link, Reply, fixes_reply, notice
from bot.replies.new_topic import new_topic_link
from index.results import Hints, ScoredFix
from knowledge.questions.asker import AskersSetup
from knowledge.store.chat.questions import SavedReply, StoredQuestion
from knowledge.store.chat.votes import Role
from knowledge.text.addresses import address_key

_IN_A_THREAD, _IN_A_CHANNEL = timedelta(days=14), timedelta(hours=1)
_MOST_TRIED = 4  # Further down the ranking a fix is seldom worth the asker's time.


class Standing(NamedTuple):
    """A reply, with the question that it belongs to."""

    token: str
    stored: SavedReply
    saved: SavedAnswer
    question: StoredQuestion | None

    def is_for(self, person: Person) -> bool:
        return person.digest in (self.stored.asker, self.stored.log_author)

    @property
    def first_url(self) -> str | None:
        return self.question.message_url if self.question else None

    def role_of(self, person: Person) -> Role:
        return "asker" if self.stored.question_id is not None and self.is_for(person) else "bystander"

    def in_name_of(self, person: Person) -> "Standing":
        """What a bystander goes on with is no part of the asker's question."""
        return Standing(self.token, SavedReply(person.digest, None, self.stored.answer), self.saved, None)


def topic_for(archive: Archive, saved: SavedAnswer) -> Link | None:
    """It blocks."""
    forum = where_to_ask(archive)
    return new_topic_link(forum, saved.error) if forum else None


class FollowUps:
    def __init__(self, context: Context, replying: Replying) -> None:
        self._context, self._rules, self._questions = context, context.rules, context.store.questions
        self._replying, self._gate, self._voting = replying, replying.gate, Voting(context)
        self._conversing = Conversing(context)
        self._locks: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    def load(self, token: str | None) -> Standing | None:
        if token is None or (stored := self._questions.reply(token)) is None:
            return None
        return Standing(token, stored, SavedAnswer.read(stored.answer), self._questions.get(stored.question_id))

    def standing(self, message: Message) -> Standing | None:
        """The reply that it answers, or else its author's latest. It blocks."""
        place, now = message.place, message.sent_at or self._context.clock.now()
        found = self.load(message.reply_token)
        thread = place.thread if message.in_thread and not message.direct else None
        if found is None and (thread or message.addressed or message.to_bot):
            question = self._questions.latest(message.author.digest, place.channel, thread, now - _IN_A_THREAD, now)
            is_near = question and (thread or now - (question.changed_at or now) <= _IN_A_CHANNEL)
            found = self.load(question.last_token) if question and is_near else None
        if found is None or found.saved.private or found.saved.withheld:
            return None
        return self._latest(found) if found.is_for(message.author) else found

    async def hear(
        self, message: Message, standing: Standing, said: Feedback, responder: Responder, *, is_owed: bool
    ) -> Decision:
        """Word that it worked, that it failed, or of the asker's system."""
        async with self._lock(standing):
            standing = await asyncio.to_thread(self._latest, standing)
            known, failed = standing.saved.setup, said.outcome == "failed"
            if said.outcome == "worked":
                response = await asyncio.to_thread(self.worked, standing, message.author, said.number)
                if is_owed or response.buttons:
                    return await self._send(message, response, None, responder, "worked")
                await asyncio.to_thread(self._gate.clear_silent, message)
                return Decision("noted", "worked")
            if known.updated_by(said.setup) != known or (failed and standing.saved.fixes):
                place, person, votes = message.place, message.author, failed and said.is_plain
                response, token = await self._next(
                    standing, place, person, said.setup, responder, message, failed=failed, votes=votes
                )
                await self._voting.report_disputes(standing.saved, place, responder)
                return await self._send(message, response, token, responder, "next fix" if failed else "system")
        if not is_owed:
            return Decision("quiet", "nothing to add")
        return await self.remark(message, standing, "spent" if failed else "unanswered", responder)

    async def remark(self, message: Message, standing: Standing, remark: Remark, responder: Responder) -> Decision:
        reply, saved = await asyncio.to_thread(self._remark, remark, standing.saved, message.place)
        return await self.go_on(message, standing, reply, saved, responder, remark)

    async def go_on(
        self, message: Message, standing: Standing, reply: Reply, saved: SavedAnswer, responder: Responder, reason: str
    ) -> Decision:
        """Sends a further reply to the same question."""
        response, token = await asyncio.to_thread(self._keep, standing, reply, saved, message.place)
        return await self._send(message, response, token, responder, reason)

    async def _send(
        self, message: Message, response: Response, token: str | None, responder: Responder, reason: str
    ) -> Decision:
        if not await asyncio.to_thread(self._gate.clear_follow_up, message, token):
            return Decision("quiet", "duplicate")
        await self._replying.send(message, responder.reply(response))
        return Decision("replied", reason)

    def _keep(self, standing: Standing, reply: Reply, saved: SavedAnswer, place: Place) -> tuple[Response, str]:
        stored = standing.stored
        token = self._gate.save(stored.question_id, saved, stored.asker, stored.log_author)
        return self._replying.response(reply, saved, token, place), token

    async def press(
        self, standing: Standing, place: Place, person: Person, responder: Responder, setup: AskersSetup | None
    ) -> Decision:
        """A system's button, or with no `setup`, "Still fails". Anyone but the asker goes on in private."""
        async with self._lock(standing):
            if not standing.is_for(person):
                standing = standing.in_name_of(person)._replace(saved=replace(standing.saved, private=True))
            latest = await asyncio.to_thread(self._latest, standing)
            pressed, now = standing.saved, latest.saved
            is_spent = now.setup == pressed.setup.updated_by(setup) if setup else now.tried != pressed.tried
            if latest.token != standing.token and is_spent:
                await responder.tell(notices.MOVED_ON)
                return Decision("refused", "duplicate")
            standing = standing._replace(
                saved=replace(pressed, tried=now.tried, earlier=now.earlier, turns=now.turns, setup=now.setup)
            )
            response, token = await self._next(
                standing, place, person, setup or AskersSetup(), responder, None, failed=not setup, votes=not setup
            )
            await (responder.tell if pressed.private else responder.reply)(response)
            await asyncio.to_thread(self._gate.delivered, token, place)
        await self._voting.report_disputes(pressed, place, responder)
        return Decision("pressed", "system" if setup else "still")

    def worked(self, standing: Standing, person: Person, number: int | None) -> Response:
        """Counts the vote, or asks which fix it was. It blocks."""
        keys, fixes = standing.saved.quoted_keys, standing.saved.fixes
        fix = fixes[0] if len(fixes) == 1 else fixes[number - 1] if number and number <= len(fixes) else None
        key = fix and fix.key
        with self._context.store.database.transaction():
            if fix:
                self._voting.cast(standing.saved, [fix], person, standing.role_of(person), helpful=True)
            if keys and standing.is_for(person):
                which = {"thread_key": key} if key else {}
                self._questions.change(standing.stored.question_id, self._context.clock.now(), state="fixed", **which)
        if keys and not key:
            return Response(notices.WHICH_WORKED.reply, tuple(standing.saved.worked_buttons(standing.token)))
        return notices.GLAD if key else notices.GLAD_ANYWAY

    def _lock(self, standing: Standing) -> asyncio.Lock:
        return self._locks.setdefault(standing.stored.question_id or standing.token, asyncio.Lock())

    def _latest(self, standing: Standing) -> Standing:
        question = self._questions.get(standing.stored.question_id)
        return self.load(question and question.last_token) or standing

    async def _next(
        self,
        standing: Standing,
        place: Place,
        person: Person,
        said: AskersSetup,
        responder: Responder,
        message: Message | None,
        *,
        failed: bool,
        votes: bool,
    ) -> tuple[Response, str]:
        before, written = standing.saved, None
        asked = replace(before, tried=before.seen if failed else before.tried, setup=before.setup.updated_by(said))
        if standing.question and (message or failed) and self._conversing.has_turns_left(before, place):
            so_far = await conversation_up_to(message, standing.first_url, responder) if message else []
            written = await self._conversing.respond(asked, so_far, place, person, responder)

        def find() -> tuple[Reply, SavedAnswer]:
            reply, saved = written or (None, asked)
            if reply:
                return reply, saved
            if failed and (written or self._conversing.is_used_up(before)):
                spent = replace(saved, verdict="none", fixes=(), alternatives=(), shown=(), others=())
                return self._remark("spent" if written else "stuck", spent, place)
            return self._find_next(replace(before, turns=saved.turns), place, said, failed=failed)

        def find_and_save() -> tuple[Response, str]:
            reply, saved = find()
            with self._context.store.database.transaction():
                # Nobody knows how many of several fixes were really tried, so only the first is voted down.
                first = standing.saved.fixes[:1] * votes
                self._voting.cast(standing.saved, first, person, standing.role_of(person), helpful=False)
                return self._keep(standing, reply, saved, place)

        async with self._context.workload.turn(person.digest) as turn:
            return await turn.compute(find_and_save)

    def _find_next(
        self, before: SavedAnswer, place: Place, said: AskersSetup, *, failed: bool
    ) -> tuple[Reply, SavedAnswer]:
        answerer, viewer = self._context.answerer, self._rules.viewer(place)
        shown = before.quoted_fixes(answerer, viewer)
        tried = before.seen if failed else before.tried
        setup = before.setup.updated_by(said)
        saved = replace(before, tried=tried, setup=setup, systems=(), shown=(), is_remark=False)
        is_spent = failed and len(tried) >= _MOST_TRIED
        fixes = [] if is_spent else self._candidates(saved, place, is_new_setup=saved.setup != before.setup)
        is_for_them = bool(fixes and fixes[0].systems and said.machine.system)
        if not (failed or is_for_them or said.versions) and shown and saved.setup.can_use(shown[0].systems):
            # A fix that is no more for their system than the last is no reason to change.
            fixes.sort(key=lambda fix: fix.id != shown[0].id)
        alternatives = tuple(map(FixPointer.to, fixes[1:]))
        saved = replace(saved, verdict="maybe", fixes=tuple(map(FixPointer.to, fixes[:1])), alternatives=alternatives)
        where = label_of(said) if said != AskersSetup() else None
        if not fixes:
            saved = replace(saved, verdict="none", tried=tried or before.seen, others=())
            return self._remark("spent", saved, place, where and notices.none_left(where))
        if len(shown) == 1 and (fixes[0].id, fixes[0].text) == (shown[0].id, shown[0].text):
            return notices.same_fix(where or "your system"), saved
        return fixes_reply(notices.next_fix(where if is_for_them else None, after_failure=failed), fixes[:1]), saved

    def _candidates(self, saved: SavedAnswer, place: Place, *, is_new_setup: bool) -> list[ScoredFix]:
        """Those that were ranked with the whole log come first, unless the asker has named a system since."""
        answerer, viewer, own_key = self._context.answerer, self._rules.viewer(place), address_key(place.url or "")

        def usable(fixes: list[ScoredFix]) -> list[ScoredFix]:
            return [
                fix
                for fix in fixes
                if not any(map(fix.is_named_by, (*saved.tried, *saved.earlier)))
                and fix.key != own_key
                and saved.setup.can_use(fix.systems)
            ]

        kept = usable(saved.recall([fix.id for fix in (*saved.fixes, *saved.alternatives)], answerer, viewer))
        if saved.error is None or (kept and not is_new_setup):
            return kept
        prefer = self._rules.preferred_sources(place)
        hints = Hints(said=saved.setup, tried=saved.tried, prefer=prefer, misread=saved.misread)
        answer = answerer.ask(saved.error.message, viewer, [replace(saved.error, line=1)], hints)
        return usable([*answer.fixes[:1], *worth_offering([*answer.fixes[1:], *answer.alternatives])]) or kept

    def _remark(
        self, remark: Remark, saved: SavedAnswer, place: Place, wording: str | None = None
    ) -> tuple[Reply, SavedAnswer]:
        """It always shows a way to a person: the button, the forum, or this channel."""
        name, words = worded(remark, saved)
        words, topic = wording or words, None
        if not (self._rules.moderator_channel(place) or self._rules.helper_role(place)):
            if topic := topic_for(self._context.archive, saved):
                topic = replace(topic, text="Ask a helper")
            elif name not in ("thanks", "plan"):
                words = f"{words} {notices.ASK_HERE}"
        remarks = tuple(dict.fromkeys((*saved.remarks, name)))
        return Reply(notice(words).blocks, topic), replace(saved, remarks=remarks, is_remark=True, systems=())
