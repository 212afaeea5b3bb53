"""From what was retrieved to a request, and from the model's reply to the fixes that the policy decides on."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from index.assistant.asked import asked_lines
from index.assistant.calibration import Calibration, calibrated, shipped_calibration
from index.assistant.lines import tokens_in
from index.assistant.reply import fixes_in
from index.assistant.request import REPLY_TOKENS, ModelRequest, instructions, request_of
from index.assistant.sources import sources_of
from index.results import ScoredFix, Turn
from index.retrieval.retriever import Retrieved
from knowledge.fixes import Fix

_QUESTIONS_SHARE = 0.4  # of the room. What the question leaves goes to the sources


def request_for(
    found: Retrieved,
    ranked: Sequence[ScoredFix],
    may_send: Callable[[str | None], bool],
    context: int,
    *,
    writes: bool,
    failed: Sequence[Fix] = (),
    conversation: Sequence[Turn] = (),
) -> ModelRequest:
    """`may_send` is given a source's audience. Harmful advice is never sent, so the model cannot pass it on."""

    def is_sendable(fix: Fix) -> bool:
        return may_send(fix.audience) and not (any(map(fix.is_named_by, found.hints.tried)) or found.view.harm_of(fix))

    room = context - REPLY_TOKENS - tokens_in(instructions(writes=writes, conversing=bool(conversation)))
    tried = [fix.text for fix in failed if may_send(fix.audience)]
    asked = asked_lines(found.question, tried, conversation, int(room * _QUESTIONS_SHARE))
    sources = sources_of(found, ranked, is_sendable, room - tokens_in("\n".join(asked)))
    return request_of(asked, sources, writes=writes, conversing=bool(conversation))


def selected_by(
    reply: str,
    request: ModelRequest,
    ranked: Sequence[ScoredFix],
    may_send: Callable[[str | None], bool],
    calibration: Calibration | None = None,
) -> list[ScoredFix]:
    """What the model passed over is vetoed, unless it was kept from the model as private."""
    picked = calibrated(fixes_in(reply, request), ranked, calibration or shipped_calibration())
    ids = {fix.id for fix in picked}
    return [*picked, *(replace(fix, vetoed=may_send(fix.audience)) for fix in ranked if fix.id not in ids)]
