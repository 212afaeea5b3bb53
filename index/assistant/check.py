"""A short test of a model. One that fails it would make the bot worse than it is alone."""

import time
import tomllib
from collections.abc import Awaitable, Callable, Iterator
from importlib.resources import files

import msgspec

from index.assistant.client import Completion, ModelError
from index.assistant.lines import tokens_in
from index.assistant.reply import fixes_in
from index.assistant.request import REPLY_TOKENS, ModelRequest, request_of
from index.assistant.sources import AbridgedSource, heading_of, quotables
from index.results import ScoredFix
from knowledge.fixes.resolving import fix_in_post
from knowledge.threads import Post, Thread


class _CheckCase(msgspec.Struct):
    skill: str
    question: str
    sources: list[tuple[str, str, str]]  # a title, an error and a reply
    quotes: str = ""  # words that the first quote must hold; with none, no quote may be likely
    writes: str = ""  # words that the suggestion must hold
    never: str = ""
    fills_context: bool = False


class CheckOutcome(msgspec.Struct, frozen=True):
    failed_at: str  # the skill that it lacks, or nothing
    seconds: float  # for its slowest reply
    tokens: int  # of the longest request that it read


def check_requests(context: int, *, writes: bool) -> Iterator[tuple[_CheckCase, ModelRequest]]:
    listed = tomllib.loads(files(__package__).joinpath("check.toml").read_text("utf-8"))["case"]
    for case in msgspec.convert(listed, list[_CheckCase]):
        if case.writes and not writes:
            continue
        asked = ["QUESTION", *(f"> {line}" for line in case.question.split("\n"))]
        sources = [_source(*source) for source in case.sources]
        room = context - REPLY_TOKENS - request_of(asked, sources, writes=writes).tokens
        while case.fills_context and room > 100:
            number = len(sources)
            filler = f"Theme {number} looks faded", "", f"Set the contrast of theme {number} higher in its own menu."
            sources.append(_source(*filler))
            room -= tokens_in(" ".join(filler)) + 20
        yield case, request_of(asked, sources, writes=writes)


def _source(title: str, error: str, reply: str) -> AbridgedSource:
    thread = Thread(id=title, title=title, posts=(Post(number=1, body=""), Post(number=2, body=reply, author="")))
    fix = fix_in_post(thread, thread.posts[1], 1.0)
    return AbridgedSource(heading_of(fix, thread, error), [quotables(fix, thread)])


async def check_model(
    complete: Callable[[ModelRequest], Awaitable[Completion]], cases: list[tuple[_CheckCase, ModelRequest]]
) -> CheckOutcome:
    """It must pass every case. Raises ModelError where the server, and not the model, is at fault."""
    seconds, tokens = 0.0, 0
    for case, request in cases:
        started = time.monotonic()
        try:
            completion = await complete(request)
            is_right = _is_right(case, fixes_in(completion.text, request))
            tokens = max(tokens, completion.prompt_tokens or request.tokens)
        except ModelError as problem:
            if problem.failure == "timeout":  # kept like any failure, or every command would wait for it again
                return CheckOutcome("answering within `timeout`", time.monotonic() - started, tokens)
            if problem.failure != "malformed":
                raise
            is_right = False
        seconds = max(seconds, time.monotonic() - started)
        if not is_right:
            return CheckOutcome(case.skill, seconds, tokens)
    return CheckOutcome("", seconds, tokens)


def _is_right(case: _CheckCase, fixes: list[ScoredFix]) -> bool:
    quotes = [fix for fix in fixes if fix.kind != "generated"]
    if case.never and any(case.never in fix.text for fix in fixes):
        return False
    if case.writes:
        return any(case.writes in fix.text for fix in fixes if fix.kind == "generated")
    if case.quotes:
        return bool(quotes) and case.quotes in quotes[0].text and quotes[0].confidence >= 0.5
    return all(fix.confidence < 0.5 for fix in quotes)
