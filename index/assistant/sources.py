"""The archive's side of a request: the posts that are most worth their room, as numbered lines."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from index.assistant.lines import as_line, tokens_in
from index.deciding.offering import offered
from index.extract.records import ThreadRecord
from index.results import ScoredFix
from index.retrieval.retriever import Retrieved
from knowledge.errors import prose_of
from knowledge.fixes import Fix
from knowledge.fixes.conversation.reading import Conversation, read_conversation
from knowledge.fixes.quoting.pieces import pieces_of
from knowledge.fixes.resolving import fix_in_post
from knowledge.threads import Post, Thread

_THREADS = 8
_LEAST_ROOM, _MOST_CHARACTERS_A_TOKEN = 60, 4
_THREADS_READ_WHOLE, _REPLIES_READ = 3, 8
_WHOLE_POST, _LONGEST_LINE, _LONGEST_LOG = 450, 900, 100
_KINDS = {"builtin": "general note", "package": "general note", "note": "maintainers' note", "page": "project's docs"}


class Quotable(NamedTuple):
    """One numbered line of a request."""

    fix: Fix  # the passage that it lies in
    thread: Thread | None  # None for a text that is only quoted whole
    span: tuple[int, int]
    text: str


class AbridgedSource(NamedTuple):
    heading: str
    posts: list[list[Quotable]]


def sources_of(
    found: Retrieved, ranked: Sequence[ScoredFix], may_send: Callable[[Fix], bool], room: int
) -> list[AbridgedSource]:
    """The likeliest source first. `room` is in tokens."""
    same = dict(zip(found.by_key, found.scores.same_problem.tolist(), strict=True))
    threads = {key: found.view.thread(key) for key in _best_threads(found, ranked)}
    headings: dict[str, str] = {}
    kept: dict[str, list[list[Quotable]]] = {}
    for fix in _by_worth(ranked, threads, same):
        if room < _LEAST_ROOM:
            break
        if len(fix.text) > room * _MOST_CHARACTERS_A_TOKEN:
            continue
        thread, others = threads.get(fix.key), kept.get(fix.key, [])
        taken = {line.span for post in others for line in post if line.fix.post_number == fix.post_number}
        lines = [line for line in quotables(fix, thread) if line.span not in taken]
        if lines and (fate := offered(ScoredFix.of(fix), found.view).change):
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} ({as_line(fate, 300)})")
        if fix.key not in headings:
            headings[fix.key] = heading_of(fix, thread, _shared_error(found, found.by_key.get(fix.key)))
        cost = sum(tokens_in(line.text) + 4 for line in lines) + tokens_in(byline(fix)) + 1
        cost += 0 if others else tokens_in(headings[fix.key]) + 6
        if lines and cost <= room and may_send(fix):
            room -= cost
            kept[fix.key] = sorted([*others, lines], key=lambda post: (post[0].fix.post_number, post[0].span))
    return [AbridgedSource(headings[key], posts) for key, posts in kept.items()]


def _best_threads(found: Retrieved, ranked: Sequence[ScoredFix]) -> list[str]:
    likeliest = [fix.key for fix in sorted(ranked, key=lambda fix: -fix.confidence) if fix.key in found.by_key]
    nearest = [found.records[row] for row in np.argsort(-found.scores.same_problem, kind="stable")]
    answered = [one.key for one in nearest if (one.reply_count or one.fix) and one.key not in found.set_aside]
    return list(dict.fromkeys([*answered[:2], *likeliest[:6], *answered]))[:_THREADS]


def _by_worth(ranked: Sequence[ScoredFix], threads: dict[str, Thread | None], same: dict[str, float]) -> Iterator[Fix]:
    """Every source's best passage counts for more, since the fix is often not in the first thread."""
    texts: list[tuple[float, int, Fix | tuple[Thread, Post]]] = []
    earlier: Counter[str] = Counter()
    for fix in sorted(ranked, key=lambda fix: -fix.confidence):
        if fix.key not in same or threads.get(fix.key):
            worth = fix.confidence + (0.04 + 0.05 * same.get(fix.key, 0)) / (1 + earlier[fix.key]) ** 2
            earlier[fix.key] += 1
            texts.append((worth, len(fix.text), fix))
    # The ranker lists no "that did not help", and misses some fixes.
    listed = {(fix.key, fix.post_number) for fix in ranked}
    for key, thread in list(threads.items())[:_THREADS_READ_WHOLE]:
        if thread and not thread.fix_rejected:
            unlisted = [post for post in thread.posts[1:] if (key, post.number) not in listed]
            replies = [post for post in unlisted if post.is_quotable and not post.bot][-_REPLIES_READ:]
            texts += [(0.03 * same[key], min(len(post.body), _WHOLE_POST), (thread, post)) for post in replies]
    conversations: dict[str, Conversation] = {}
    for _, _, text in sorted(texts, key=lambda one: -one[0] / (one[1] + 200) ** 0.5):
        if isinstance(text, Fix):
            yield text
        else:
            thread, post = text
            conversations[thread.key] = conversations.get(thread.key) or read_conversation(thread)
            yield fix_in_post(thread, post, 0.0, conversations[thread.key])


def quotables(fix: Fix, thread: Thread | None) -> list[Quotable]:
    """A sentence or a block of code to a line. A short post is shown whole."""
    post = thread.post(fix.post_number) if thread else None
    if post is None or fix.kind == "note" or fix.is_change or fix.joined_post:
        return [Quotable(fix, None, fix.span, _as_line(fix.text, _LONGEST_LINE))]
    start, end = (0, len(post.body)) if len(post.body) <= _WHOLE_POST else fix.span
    return [
        Quotable(
            fix,
            thread,
            (start + piece.start, min(start + piece.end, end)),
            _as_line(piece.text, _LONGEST_LOG if piece.kind == "log" else _LONGEST_LINE),
        )
        for piece in pieces_of(post.body[start:end])
    ]


def _as_line(text: str, longest: int) -> str:
    return as_line(text.strip().replace("\n", " ⏎ "), longest)


def _shared_error(found: Retrieved, record: ThreadRecord | None) -> str:
    """Of the thread's errors, the one that is most like the asked one."""
    asked = {term for cause in found.question.causes[:1] for term in cause.terms}
    errors = record.errors if record else ()
    return max(errors, key=lambda error: len(asked.intersection(error.terms.split()))).text if errors else ""


def heading_of(fix: Fix, thread: Thread | None, error: str) -> str:
    kind = "merged pull request" if fix.is_change else _KINDS.get(fix.kind, "thread")
    dated = f" of {fix.created_at:%Y}" if fix.created_at else ""
    if not error and thread and kind == "thread":
        error = prose_of(thread.posts[0].body[:2000])
    return f"({kind}{dated}) {as_line(fix.title, 100)}" + (f" | {as_line(error, 160)}" if error else "")


def byline(fix: Fix) -> str:
    """Who wrote a post matters, and their name does not."""
    if fix.kind != "thread" or fix.is_change:
        return ""
    writer = "its asker" if "by_asker" in fix.traits else "staff" if "staff" in fix.traits else "a member"
    return f"By {writer}{', marked as the solution' if fix.accepted else ''}:"
