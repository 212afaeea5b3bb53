"""The language model as the second stage of one question."""

from collections.abc import Callable

from bot.core.asker import Asker, Compute
from bot.core.assistant import Assistant
from index.assistant.request import ModelRequest
from index.assistant.selecting import request_for, selected_by
from index.deciding.vouching import is_vouched
from index.results import ScoredFix
from index.retrieval.retriever import Retrieved
from knowledge.viewer import is_private

_WORTH_A_CALL = 0.3  # for a message with no error that nobody asked about, which is mostly talk


async def second_opinion(
    assistant: Assistant,
    found: Retrieved,
    ranked: list[ScoredFix],
    asker: Asker,
    compute: Compute,
    failed: Callable[[], list[ScoredFix]],
) -> list[ScoredFix] | None:
    """None where the model is not needed or gives nothing. No worker thread waits for it."""
    settings, question, hints = assistant.settings, found.question, found.hints
    writes = settings.writes == "always" or (settings.writes == "asked" and not hints.unprompted)

    def may_send(audience: str | None) -> bool:
        return settings.private or not is_private(audience)

    def request() -> ModelRequest | None:
        is_noted = question.causes and any(is_vouched(found, fix) for fix in ranked)
        is_talk = hints.unprompted and not question.errors and all(fix.confidence < _WORTH_A_CALL for fix in ranked)
        if (is_noted and not (asker.conversation or hints.tried)) or is_talk or not question.text.strip():
            return None
        tried = failed() if hints.tried else []
        made = request_for(
            found, ranked, may_send, settings.context, writes=writes, failed=tried, conversation=asker.conversation
        )
        return made if writes or made.lines else None

    asked = await compute(request)
    reply = await assistant.reply_to(asked, asker) if asked else None
    return await compute(lambda: selected_by(reply, asked, ranked, may_send)) if asked and reply else None
