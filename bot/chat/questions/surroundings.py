"""What the messages before one tell: where its log is, and whether a person is helping."""

import logging
from collections.abc import Callable, Sequence
from datetime import timedelta

from bot.chat.model import Message, PlatformError, Responder
from bot.chat.talking.phrases import is_advice, is_me_too, is_vague, prose_of
from bot.inputs import has_more_to_read
from knowledge.errors import FoundError, read_errors

log = logging.getLogger(__name__)

_IN_THREAD, _OWN_MESSAGES = 20, 5
_LATELY = timedelta(minutes=15)
_SURE_ENOUGH = 0.6  # below this score, an "error" may be only a person's own words


async def earlier_messages(message: Message, responder: Responder) -> list[Message]:
    try:
        return await responder.earlier()
    except PlatformError as problem:
        log.warning("Could not read what was said before message %s. %s", message.id, problem)
        return []


def is_tool_output(errors: Sequence[FoundError]) -> bool:
    return bool(errors) and (errors[0].score >= _SURE_ENOUGH or errors[0].crash or errors[0].role != "cause")


def _is_log(message: Message) -> bool:
    """Not an error that is quoted in advice."""
    errors = read_errors(message.text)
    return bool(errors or message.files) and not is_advice(prose_of(message.text, errors))


def find_log(mention: Message, earlier: Sequence[Message], is_answered: Callable[[Message], bool]) -> Message | None:
    """The message that a mention with no error in it is about."""
    if (about := mention.about) and (
        about.is_blank or read_errors(about.text) or has_more_to_read(about.text, about.files)
    ):
        return about
    said = [message for message in earlier if not message.own]
    own = [message for message in said if message.author.id == mention.author.id]
    if mention.in_thread:
        near = said[:1] + said[1:][-_IN_THREAD:]
        candidates = [*reversed([message for message in own if message in near]), *reversed(near)]
        return next(filter(_is_log, candidates), mention.about or next(iter(said), None))
    lately = [
        it for it in own[-_OWN_MESSAGES:] if it.sent_at and mention.sent_at and mention.sent_at - it.sent_at <= _LATELY
    ]
    vague = is_vague(mention.text)
    for message in reversed(lately):
        # With words of its own, a mention after an answered log is a new question.
        if _is_log(message) or (vague and (message.is_blank or has_more_to_read(message.text))):
            return message if vague or not is_answered(message) else mention.about
    return mention.about


def helpers_messages(message: Message, earlier: Sequence[Message]) -> list[Message]:
    """Those of a thread that come from neither its opener nor this author, and that do more than join in asking."""
    askers = {message.author.id, *(opening.author.id for opening in earlier[:1])}
    others = (it for it in earlier[1:] if not (it.bot or it.addressed or it.author.id in askers))
    return [it for it in others if not (is_me_too(it.text) or _is_log(it))]


def is_helped_since_reply(message: Message, earlier: Sequence[Message]) -> bool:
    """Whether a helper has spoken since the bot last did."""
    last_own = max((place for place, it in enumerate(earlier) if it.own), default=0)
    return bool(helpers_messages(message, [*earlier[:1], *earlier[last_own + 1 :]]))
