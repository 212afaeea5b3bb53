"""The three tools' work. It sees only what is public, asks no language model and stores nothing."""

import time
from datetime import date, datetime

from mcp.server.mcpserver.exceptions import ToolError
from msgspec.structs import replace

from bot.core.answering import Answerer
from bot.core.decision_log import log_decision
from bot.core.whole_threads import ThreadReader
from bot.mcp.results import FixResult, FoundThread, LogError, QuotedFix, SearchResult, ThreadPage, ThreadPost
from bot.replies import labels
from bot.replies.model import one_line, printable
from index.results import Match, ScoredFix
from knowledge.questions.log_facts import versions_in
from knowledge.text.addresses import address_key, is_web_address
from knowledge.threads import Post
from knowledge.viewer import PUBLIC

_ERRORS = 3
_LINE_CHARS, _POST_CHARS, _PAGE_CHARS = 300, 6_000, 12_000
_CREDIT_CHARS = 250  # what a post costs beside its text
_VERSIONS = 5


def find_fix(answerer: Answerer, text: str) -> FixResult:
    started = time.perf_counter()
    answer, reader = answerer.ask(text, PUBLIC), ThreadReader(answerer.archive, PUBLIC)
    log_decision("mcp", "replied", "asked", verdict=answer.verdict, seconds=round(time.perf_counter() - started, 4))
    heading = labels.INDEXING if answer.indexing else f"{labels.heading(answer)}."
    return FixResult(
        verdict=answer.verdict,
        summary=" ".join(filter(None, (heading, labels.next_step(answer)))),
        errors=[
            LogError(line=error.line, text=one_line(error.text, _LINE_CHARS), role=error.role)
            for error in answer.errors[:_ERRORS]
        ],
        fixes=[_quoted(part, reader) for fix in answer.fixes for part in (fix, fix.leads_to) if part],
        related=[_found(match, reader) for match in answer.suggestions],
    )


def search(answerer: Answerer, query: str, limit: int) -> SearchResult:
    reader = ThreadReader(answerer.archive, PUBLIC)
    return SearchResult(threads=[_found(match, reader) for match in answerer.search(query, PUBLIC)[:limit]])


def read_thread(answerer: Answerer, name: str, page: int) -> ThreadPage:
    reader = ThreadReader(answerer.archive, PUBLIC)
    thread = reader.find(name) or reader.find(address_key(name))
    if thread is None:
        raise ToolError("There is no such thread. Pass a `thread` or `url` that find_fix or search gave you.")
    pages = _in_pages(thread.posts)
    if page > len(pages):
        raise ToolError(f"That thread ends with page {len(pages)}.")
    return ThreadPage(
        title=_title(thread.title, reader),
        url=_link(thread.url),
        page=page,
        pages=len(pages),
        posts=[_post(reader.post(thread, _shortened(post))) for post in pages[page - 1]],
    )


def _in_pages(posts: tuple[Post, ...]) -> list[list[Post]]:
    pages: list[list[Post]] = [[]]
    room = _PAGE_CHARS
    for post in posts:
        if (size := min(len(post.body), _POST_CHARS) + _CREDIT_CHARS) > room:
            pages.append([])
            room = _PAGE_CHARS
        pages[-1].append(post)
        room -= size
    return pages


def _shortened(post: Post) -> Post:
    """A long post is mostly a log, with the words at its ends."""
    body, half = post.body, _POST_CHARS // 2
    left_out = f"\n[{len(body) - _POST_CHARS:,} characters are left out]\n"
    return post if len(body) <= _POST_CHARS else replace(post, body=body[:half] + left_out + body[-half:])


def _post(post: Post) -> ThreadPost:
    return ThreadPost(
        number=post.number,
        author=post.author and one_line(post.author, _LINE_CHARS),
        date=_day(post.created_at),
        url=_link(post.url),
        licence=post.licence,
        staff=post.staff,
        marked_as_solution=post.accepted,
        text=printable(post.body),
    )


def _quoted(fix: ScoredFix, reader: ThreadReader) -> QuotedFix:
    gap = fix.version_gap
    return QuotedFix(
        text=printable(fix.whole_text),
        kind=fix.kind,
        confidence=round(fix.confidence, 2),
        backing=": ".join(filter(None, (labels.offered_label(fix), labels.support(fix)))),
        title=_title(fix.title, reader),
        url=_link(fix.url),
        author=fix.author and one_line(fix.author, _LINE_CHARS),
        date=_day(fix.created_at),
        licence=fix.licence,
        versions={} if fix.is_builtin else _versions(fix.key, reader),
        version_gap=f"That was {gap.name} {gap.thread}, and the question has {gap.asked}." if gap else None,
        later=one_line(fix.follow_up.text, _LINE_CHARS) if fix.follow_up else None,
        thread=None if fix.is_builtin else fix.key,
    )


def _found(match: Match, reader: ThreadReader) -> FoundThread:
    return FoundThread(
        thread=match.key,
        title=_title(match.title, reader),
        url=_link(match.url),
        date=_day(match.created_at),
        state=labels.state_in_list(match.kind, match.fix),
        replies=match.reply_count,
        versions=_versions(match.key, reader),
        same_problem=round(match.same_problem, 2),
    )


def _versions(key: str, reader: ThreadReader) -> dict[str, list[str]]:
    thread = reader.view.thread(key)
    named = versions_in(f"{thread.title}\n{_shortened(thread.posts[0]).body}") if thread and thread.posts else {}
    return {name: numbers[:_VERSIONS] for name, numbers in list(named.items())[:_VERSIONS]}


def _title(title: str, reader: ThreadReader) -> str:
    return reader.title(one_line(title, _LINE_CHARS))


def _link(url: str | None) -> str | None:
    return url if is_web_address(url) else None


def _day(moment: datetime | None) -> date | None:
    return moment.date() if moment else None
