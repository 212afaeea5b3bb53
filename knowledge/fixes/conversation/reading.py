"""The posts of a thread that are worth weighing, each read once, and who answers whom."""

import re
from bisect import bisect
from collections.abc import Sequence

from msgspec import Struct

from knowledge.fixes.conversation.wording import Wording, read_wording
from knowledge.fixes.quoting.news import answer_edited_in
from knowledge.threads import Post, Thread

MAX_REPLIES = 120  # of a longer thread: the first, the last and the best liked
_REACTIONS_READ = 4
_OPENING_CHARS = 500

_SOLVED_TITLE = re.compile(
    r"[\[(]\s*(?:re)?(?:solved|fixed|answered)\s*[\])]|^\W*(?:re)?solved\b|[-:–] *solved\W*$", re.IGNORECASE
)
_SWEEP = re.compile(
    r"stale|inactiv|automatically (?:been )?closed|closed automatically|no (?:recent )?activity", re.IGNORECASE
)
_FIXED_BY = re.compile(r"(?:fixed|closed|resolved|released) (?:by|in|via|with) \S*(?:\d|/pull/|/commit/)", re.I)
_BOT_NAME = re.compile(
    r"(?:\[bot\]|[-_ .]bot|(?-i:[a-z]Bot))$|^(?:app/)?(?:dosu(?:bot)?|github-actions|coderabbitai|kapa[.-]ai|inkeep"
    r"|copilot(?:-[\w-]+)?|gemini-code-assist|devin-ai-integration|sweep-ai|greptile-apps|chatgpt-codex-connector)$",
    re.IGNORECASE,
)
_REPORTS_BACK = frozenset({"thanks", "found", "own_fault", "fails", "nudge"})


class Conversation(Struct, frozen=True, kw_only=True):
    """Each list has one entry a post, the question first."""

    thread: Thread
    posts: Sequence[Post]
    wordings: Sequence[Wording]
    by_asker: Sequence[bool]
    reactions: Sequence[Sequence[int]]  # the positions of the asker's next few posts
    settled: bool  # closed, and not as stale, unwanted or a duplicate
    titled_solved: bool
    answered_in_question: bool


def read_conversation(thread: Thread) -> Conversation:
    question, *all_replies = thread.posts
    replies = _worth_reading(all_replies)
    posts = [question, *replies]
    # A question can hold a fix only in an edit. It is the longest post, so the rest of it is left unread.
    edit = answer_edited_in(question.body)
    wordings = [read_wording(edit or ""), *(read_wording(reply.body) for reply in replies)]
    by_asker = _by_asker(posts, wordings)
    askers = [position for position, asker in enumerate(by_asker) if asker]
    swept = any(post.bot and _SWEEP.search(post.body[:_OPENING_CHARS]) for post in all_replies[-3:])
    return Conversation(
        thread=thread,
        posts=posts,
        wordings=wordings,
        by_asker=by_asker,
        reactions=[askers[bisect(askers, position) :][:_REACTIONS_READ] for position in range(len(posts))],
        settled=thread.closed and not swept and thread.close_reason in (None, "completed"),
        titled_solved=thread.tagged_solved or _SOLVED_TITLE.search(thread.title[:_OPENING_CHARS]) is not None,
        answered_in_question=edit is not None,
    )


def _is_generated(post: Post) -> bool:
    """Many exports do not say who is a bot. A bot's short notice of the change that fixed it is a fact, and counts."""
    is_bot = post.bot or _BOT_NAME.search(post.author or "") is not None
    return is_bot and not (len(post.body) <= _OPENING_CHARS and _FIXED_BY.search(post.body))


def _worth_reading(replies: list[Post]) -> list[Post]:
    replies = [post for post in replies if post.body.strip() and (post.accepted or not _is_generated(post))]
    if len(replies) <= MAX_REPLIES:
        return replies
    third = MAX_REPLIES // 3
    middle = replies[third:-third]
    best_liked = sorted(
        range(len(middle)), key=lambda position: -middle[position].score - 1e9 * middle[position].accepted
    )[:third]
    return [*replies[:third], *(middle[position] for position in sorted(best_liked)), *replies[-third:]]


def _by_asker(posts: list[Post], wordings: list[Wording]) -> list[bool]:
    authors = [post.author_id or post.author for post in posts]
    if authors[0]:
        return [author == authors[0] for author in authors]
    # Without names, a reply that reports back is taken for the asker's.
    return [True, *(not _REPORTS_BACK.isdisjoint(wording.cues) for wording in wordings[1:])]
