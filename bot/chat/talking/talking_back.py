"""Whoever talks to the bot about one of its replies gets a response, and never the same answer again."""

import asyncio

from msgspec.structs import replace

from bot.chat import notices
from bot.chat.context import Context
from bot.chat.delivery.replying import Replying
from bot.chat.delivery.saved_answer import Pointer, SavedAnswer
from bot.chat.model import Decision, Message, Responder
from bot.chat.questions.asking import Asking, Draft
from bot.chat.talking.conversing import Conversing, conversation_up_to, turns_of
from bot.chat.talking.follow_ups import FollowUps, Standing
from bot.chat.talking.helpers import Helpers
from bot.chat.talking.phrases import Feedback, is_new_topic, is_plan, is_question, topic_of
from bot.chat.talking.remarks import Remark, has_given_up
from bot.inputs import Reading
from bot.replies import fixes_reply, list_reply
from index.results import Hints, Turn
from knowledge.store.chat.questions import SavedReply
from knowledge.text.terms import terms_of


def _is_about(topic: set[str], text: str) -> bool:
    return 2 * len(topic.intersection(terms_of(text))) > len(topic)


class TalkingBack:
    def __init__(self, context: Context, replying: Replying, asking: Asking, follow_ups: FollowUps) -> None:
        self._context, self._rules, self._gate = context, context.rules, replying.gate
        self._asking, self._follow_ups, self._helpers = asking, follow_ups, Helpers(context)
        self._conversing = Conversing(context)

    async def hear(
        self, message: Message, standing: Standing, said: Feedback | None, reading: Reading, responder: Responder
    ) -> Decision:
        """`message` is said to the bot, or by the asker in a thread where nobody else has taken over."""
        state = standing.question and standing.question.state
        is_over = state in ("fixed", "handed") or has_given_up(standing.saved)
        is_owed = message.addressed or message.to_bot or not (is_over or is_plan(message.text))
        if said and said.outcome == "person":
            return await self.call_helper(message, standing, responder)
        is_theirs = standing.is_for(message.author)
        if said and said.outcome in ("worked", "thanks") and (state == "fixed" or not is_theirs):
            if not is_owed:
                return Decision("quiet", "nothing to add")
            return await self._asking.reply(replace(message, addressed=True), Draft(notices.WELCOME.reply), responder)
        if not is_theirs:  # The buttons let them go on in private.
            standing, said = standing.in_name_of(message.author), None
        if said and said.outcome != "thanks" and (said.is_plain or said.outcome != "worked"):
            return await self._follow_ups.hear(message, standing, said, responder, is_owed=is_owed)
        if not is_owed:
            return Decision("quiet", "nothing to add")
        remark: Remark = "thanks" if said and said.outcome == "thanks" else "unclear"
        if is_plan(message.text):
            remark = "plan"
        is_apart = not (message.to_bot or (message.in_thread and not message.direct))
        is_fresh = is_apart and is_new_topic(message.text)
        may_converse = is_theirs and remark == "unclear" and not is_fresh
        if may_converse and (decision := await self._converse(message, standing, responder)):
            return decision
        if not said and (is_fresh or is_question(message.text)):
            if decision := await self._look_up(message, standing, reading, responder, is_fresh=is_fresh):
                return decision
            remark = "unanswered" if is_question(message.text) else remark
        # A bystander has no question of their own that would remember it.
        key, handled = f"remark {standing.token} {message.author.digest} {remark}", self._context.store.handled
        if not (is_theirs or await asyncio.to_thread(handled.add, key, now=self._context.clock.now())):
            standing = standing._replace(saved=replace(standing.saved, remarks=(*standing.saved.remarks, remark)))
        return await self._follow_ups.remark(message, standing, remark, responder)

    async def so_far(self, message: Message, standing: Standing | None, responder: Responder) -> list[Turn]:
        """What the language model should know of the conversation that a new question comes out of."""
        is_theirs = standing and message.addressed and standing.is_for(message.author)
        if not (standing and is_theirs and self._conversing.has_turns_left(standing.saved, message.place)):
            return []
        return turns_of(await conversation_up_to(message, standing.first_url, responder))

    async def _converse(self, message: Message, standing: Standing, responder: Responder) -> Decision | None:
        """None where no language model takes part."""
        saved, place = standing.saved, message.place
        if self._conversing.is_used_up(saved):
            has_helpers = self._rules.moderator_channel(place) or self._rules.helper_role(place)
            is_open = standing.question and standing.question.state not in ("fixed", "handed")
            if has_helpers and is_open and not self._rules.is_private(place):  # Otherwise it is the asker's choice.
                return await self.call_helper(message, standing, responder)
            return await self._follow_ups.remark(message, standing, "stuck", responder)
        if not self._conversing.has_turns_left(saved, place):
            return None
        so_far = await conversation_up_to(message, standing.first_url, responder)
        if (written := await self._conversing.respond(saved, so_far, place, message.author, responder)) is None:
            return None
        reply, saved = written
        if reply:
            return await self._follow_ups.go_on(message, standing, reply, saved, responder, "conversation")
        remark: Remark = "unanswered" if is_question(message.text) else "unclear"
        return await self._follow_ups.remark(message, standing._replace(saved=saved), remark, responder)

    async def call_helper(self, message: Message, standing: Standing | None, responder: Responder) -> Decision:
        """Anyone may ask for a person, with or without a question."""
        if not await asyncio.to_thread(self._gate.clear_follow_up, message, None):
            return Decision("quiet", "duplicate")
        await asyncio.to_thread(self._gate.finish, message, arrived=False)
        standing = standing or Standing(message.id, SavedReply("", None, b""), SavedAnswer(), None)
        if not standing.is_for(message.author):
            standing = standing.in_name_of(message.author)
        return await self._helpers.call(standing, message.place, message.author, responder, message.url)

    async def _look_up(
        self, message: Message, standing: Standing, reading: Reading, responder: Responder, *, is_fresh: bool
    ) -> Decision | None:
        """The words alone may be a question of their own. None if nothing new answers them."""
        saved, asked = standing.saved, replace(message, addressed=True, about=None)
        topic = topic_of(message.text)
        if not (topic or is_fresh):
            return None
        so_far = await self.so_far(asked, standing, responder) if is_fresh else []
        async with self._context.workload.turn(message.author.digest) as turn:
            draft = await self._asking.draft(asked, reading, turn, responder if is_fresh else None, so_far)
            is_new = not draft.saved.repeats(saved) and bool(draft.saved.offered_keys or is_question(message.text))
            stands_alone = is_new and (is_fresh or draft.saved.verdict == "answer")
            if not stands_alone:
                text = f"{reading.text}\n{saved.error.text if saved.error else ''}"
                hints = Hints(said=saved.setup, tried=saved.seen, prefer=self._rules.preferred_sources(message.place))
                viewer = self._rules.viewer(message.place)
                answer = await turn.compute(lambda: self._context.answerer.ask(text, viewer, [], hints))
        if stands_alone:
            return await self._asking.reply(asked, draft, responder)
        # The error alone would bring its other fixes, which do not answer what was asked.
        fitting = [fix for fix in answer.fixes if _is_about(topic, fix.text)][:1]
        nearest = draft.answer.suggestions if draft.answer and is_new_topic(message.text) else []
        if fitting:
            reply, saved = fixes_reply(notices.MAY_ANSWER, fitting), saved.going_on_with(fitting[0])
        elif links := [it for it in nearest if it.key not in saved.offered_keys and _is_about(topic, it.title)]:
            reply = list_reply(notices.SEARCH_HEADING, links)
            saved = replace(saved, shown=(*saved.shown, *map(Pointer.to, links)), systems=(), is_remark=True)
        else:
            return None
        return await self._follow_ups.go_on(message, standing, reply, saved, responder, "question about the fix")
