"""Decides, in one transaction, whether a reply may be given, and keeps its record. Every method blocks."""

from datetime import datetime, timedelta
from typing import NamedTuple

import msgspec

from bot.chat.context import Context
from bot.chat.delivery.saved_answer import SavedAnswer
from bot.chat.model import Message, Place
from knowledge.store.chat.questions import MAINTAINERS, Origin, SavedReply
from knowledge.text.addresses import address_key

# An edit of an older message is left alone. What was handled is kept longer, so its expiry cannot double a reply.
OLDEST_MESSAGE = timedelta(days=2)
_LOG_AWAITED = timedelta(minutes=10)


class Clearance(NamedTuple):
    quiet_because: str | None = None
    token: str | None = None  # for the reply's buttons


def _message_key(message: Message, what: str) -> str:
    return f"{message.place.platform} {message.id} {what}"


def _channel(place: Place) -> str:
    return f"{place.platform}:{place.channel}"


class ReplyGate:
    def __init__(self, context: Context) -> None:
        self._store, self._rules, self._clock = context.store, context.rules, context.clock
        self._handled, self._underway = context.store.handled, context.store.underway

    def is_settled(self, message: Message) -> bool:
        """Whether there is no need even to search."""
        delivery = [] if message.edited else [_message_key(message, f"heard {message.addressed}")]
        return not message.cut_off and self._handled.has_any(_message_key(message, "answered"), *delivery)

    def is_answered(self, message: Message) -> bool:
        return self._handled.has_any(_message_key(message, "answered"))

    def awaits_log(self, message: Message) -> bool:
        """Whether its author called the bot a moment ago, and sent no log."""
        since = self._underway.log_awaited_since(_channel(message.place), message.author.digest)
        return since is not None and timedelta() <= self._time_of(message) - since <= _LOG_AWAITED

    def clear(self, message: Message, saved: SavedAnswer, hush: str | None = None) -> Clearance:
        """A message gets one reply to a real error. Until then, an edit that brings a new error is looked at anew.

        `hush` is the caller's reason to keep quiet. The question still counts.
        """
        error, now = saved.error, self._clock.now()
        with self._store.database.transaction():
            if self.is_settled(message):
                return Clearance("duplicate")
            self._handled.add(_message_key(message, f"heard {message.addressed}"), now=now)
            read = _message_key(message, f"read {message.addressed} {error and error.signature}")
            if not self._handled.add(read, now=now) and not message.cut_off:
                return Clearance("duplicate")
            question_id = self._add_question(message, saved) if saved.verdict else None
            if not message.addressed and (reason := hush or self._reason_to_keep_quiet(message, saved)):
                return Clearance(reason)
            if saved.verdict == "answer" or (error and error.role == "cause"):
                problems = [] if saved.private else self._problem_keys(message, saved)
                self._handled.add(_message_key(message, "answered"), *problems, now=now)
                if message.about and not saved.private:
                    self._handled.add(_message_key(message.about, "answered"), now=now)
            log_author = message.about.author.digest if message.about else None
            token = self.save(question_id, saved, message.author.digest, log_author)
            self._underway.note_unsent(message.place.platform, message.id, token, now)
            return Clearance(token=token)

    def clear_follow_up(self, message: Message, token: str | None) -> bool:
        """`token` is of its reply, if that has buttons."""
        now = self._clock.now()
        with self._store.database.transaction():
            if (
                not self._handled.add(_message_key(message, f"heard {message.addressed}"), now=now)
                and not message.cut_off
            ):
                return False
            self._underway.note_unsent(message.place.platform, message.id, token, now)
            return True

    def clear_silent(self, message: Message) -> None:
        """For a follow-up that gets no reply, and must not count again after a restart."""
        self._handled.add(_message_key(message, f"heard {message.addressed}"), now=self._clock.now())

    def clear_remark(self, message: Message, key: str) -> str | None:
        """For an unprompted line that is said once for each `key`. Returns the reason not to."""
        with self._store.database.transaction():
            if self._handled.has_any(key):
                return "said before"
            if cap := self._take_turn(message):
                return cap
            self._handled.add(key, now=self._clock.now())
            return None

    def save(self, question_id: int | None, saved: SavedAnswer, asker: str, log_author: str | None = None) -> str:
        reply = SavedReply(asker, log_author, msgspec.json.encode(saved))
        return self._store.questions.save_reply(question_id, reply, self._clock.now())

    def finish(self, message: Message, *, arrived: bool) -> None:
        """The message's reply is out, or has been refused. Either way a restart will not send it again."""
        channel, asker = _channel(message.place), message.author.digest
        with self._store.database.transaction():
            token = self._underway.take_unsent(message.place.platform, message.id)
            self._underway.close_command(message.place.platform, message.id)
            if not (arrived and token and (saved := self.delivered(token, message.place))) or saved.private:
                return
            has_cause = saved.error is not None and saved.error.role == "cause"
            self._underway.await_log(channel, asker, None if has_cause else self._time_of(message))

    def delivered(self, token: str, place: Place) -> SavedAnswer | None:
        """Makes this reply the one that the asker's next words are about."""
        questions = self._store.questions
        with self._store.database.transaction():
            if (reply := questions.reply(token)) is None:
                return None
            saved, question = SavedAnswer.read(reply.answer), questions.get(reply.question_id)
            if question:
                shows_fix = saved.quoted_keys and not saved.withheld
                state = "handed" if question.state == "handed" else "answered" if shows_fix else "open"
                moved = {"chat_thread": place.thread} if place.thread else {}
                questions.change(question.id, self._clock.now(), state=state, last_token=token, **moved)
            return saved

    def _time_of(self, message: Message) -> datetime:
        return message.sent_at or self._clock.now()

    def _add_question(self, message: Message, saved: SavedAnswer) -> int:
        place, log = message.place, message.about or message
        conversation = place.url or log.url
        origin = Origin(
            prompted=message.addressed,
            asker=message.author.digest,
            channel=place.channel,
            chat_thread=place.thread or log.would_open,
            message_id=log.id,
            message_url=log.url,
            learned_key=address_key(conversation) if conversation and log.url else None,
        )
        audience = MAINTAINERS if saved.private or message.direct else self._rules.audience(place)
        key, verdict = next(iter(saved.offered_keys), None), saved.verdict or ""
        return self._store.questions.add(
            place.platform, audience, saved.error, verdict, key, origin, self._time_of(message)
        )

    def _problem_keys(self, message: Message, saved: SavedAnswer) -> list[str]:
        """The same error, or the same fix, in the same thread. Outside a thread: from the same person, that day."""
        place = message.place
        scopes = [place.thread or f"{message.author.id} {self._clock.now().date()}", message.would_open]
        problems = [saved.error and saved.error.signature, saved.verdict == "answer" and saved.quoted_keys[0]]
        return [
            f"{place.platform} {place.channel} {scope} {problem}"
            for scope in filter(None, scopes)
            for problem in filter(None, problems)
        ]

    def _reason_to_keep_quiet(self, message: Message, saved: SavedAnswer) -> str | None:
        place = message.place
        if place.url and address_key(place.url) == saved.quoted_keys[0]:
            return "own thread"
        if message.cut_off:
            return None  # It was counted the first time.
        if self._handled.has_any(*self._problem_keys(message, saved)):
            return "said before"
        return self._take_turn(message)

    def _take_turn(self, message: Message) -> str | None:
        """Counts one unprompted reply, or names the cap that forbids it."""
        counted, caps = (_channel(message.place), message.author.digest, self._clock.now()), self._rules.chat
        here, to_person = self._handled.unprompted_lately(*counted)
        if to_person >= caps.answers_per_person_per_hour:
            return "person cap"
        if here >= caps.answers_per_channel_per_hour:
            return "channel cap"
        self._handled.count_unprompted(*counted)
        return None
