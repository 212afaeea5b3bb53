"""From a thread to its fix."""

import re

from msgspec.structs import replace

from knowledge.fixes.conversation.confirming import confirmed_posts
from knowledge.fixes.conversation.reading import Conversation, read_conversation
from knowledge.fixes.conversation.weighing import ConversationModel, shipped_fix_model
from knowledge.fixes.conversation.wording import read_wording
from knowledge.fixes.model import Fix, Resolution
from knowledge.fixes.quoting.news import news_of_release
from knowledge.fixes.quoting.passages import (
    WRITTEN_KINDS,
    change_passages,
    fix_from,
    passages_of,
    start_of_edit,
    written_passages,
)
from knowledge.fixes.quoting.pointers import pointer_in
from knowledge.fixes.quoting.quotes import Excerpt, excerpt_of
from knowledge.threads import Post, Thread

# A thread gets a fix when it more likely than not has one. benchmarks/fit_fixes.py prints what other values do.
MIN_SOLVED = 0.5
# A pointer claims little: whether it leads to a fix is up to the other thread.
_MIN_SOLVED_BY_POINTER = 0.25
# Set by hand, for cases too rare in the labels to fit.
_DUPLICATE_PROBABILITY, _EDIT_PROBABILITY, _NO_REPLY_PROBABILITY = 0.5, 0.7, 0.02

_ANNOUNCEMENT = re.compile(r"^\W*(?:ann\b|announc)|\d.*\b(?:released|is (?:now )?(?:out|available))\W*$", re.I)
_FOLLOW_UPS_READ = 30
_NEWS_WORDS = 30
_SUBSTANCE = frozenset({"_pull", "_commit", "_ref", "_link", "_block"})


def resolve(thread: Thread, model: ConversationModel | None = None) -> Resolution:
    """A person's mark if there is one, or else what the conversation suggests. `model` replaces the shipped weights."""
    if thread.fix_rejected or thread.kind == "title" or not thread.posts:
        return Resolution(fix=None, solved=0.0)
    if thread.kind != "thread":
        written = written_passages(thread) if thread.kind in WRITTEN_KINDS else change_passages(thread)
        return Resolution(fix=written[0] if written else None, solved=bool(written) * 1.0, passages=tuple(written))

    conversation = read_conversation(thread)
    solved, chances, best = infer(conversation, model)
    passages = tuple(passages_of(conversation, chances))

    def fix_in(post: Post, probability: float) -> Fix:
        own = next((passage for passage in passages if post.number in (passage.post_number, passage.joined_post)), None)
        return replace(own, chance=probability) if own else fix_in_post(thread, post, probability, conversation)

    if marked := next((post for post in thread.posts if post.accepted), None):
        return Resolution(fix=fix_in(marked, 1.0), solved=1.0, passages=passages)
    post = conversation.posts[best]
    is_candidate = best > 0 or conversation.answered_in_question
    if not post.is_quotable:
        fix, solved = None, max((passage.chance for passage in passages), default=0.0)
    elif _ANNOUNCEMENT.search(thread.title[:200]) and "?" not in thread.title + thread.posts[0].body:
        fix = None  # nothing was asked, though a reply may still be a passage for an error that came up later
    elif is_candidate and solved >= MIN_SOLVED:
        fix = fix_in(post, chances[best])
    elif thread.duplicate_of:
        fix, solved = _pointer_to_original(thread), max(solved, _DUPLICATE_PROBABILITY)
    elif best > 0 and solved >= _MIN_SOLVED_BY_POINTER and pointer_in(post.body, thread):
        fix = fix_in(post, chances[best])
    else:
        fix = None
    return Resolution(fix=fix, solved=solved, passages=passages)


def infer(conversation: Conversation, model: ConversationModel | None = None) -> tuple[float, list[float], int]:
    """The probability that the thread holds a fix, that each post does, and the position of the post to quote."""
    if len(conversation.posts) > 1:
        solved, chances = (model or shipped_fix_model()).weigh(conversation)
    else:
        solved, chances = _NO_REPLY_PROBABILITY, [_NO_REPLY_PROBABILITY]
    if conversation.answered_in_question:
        solved, chances[0] = max(solved, _EDIT_PROBABILITY), _EDIT_PROBABILITY
    likeliest = chances.index(max(chances))
    best = _change_announced_by(likeliest, conversation)
    chances[best] = chances[likeliest]
    return solved, chances, best


def _change_announced_by(position: int, conversation: Conversation) -> int:
    """A bare "it is merged now" is news of a fix. The fix is the last post before it that names the change."""
    wordings = conversation.wordings
    is_bare = len(wordings[position].words) <= _NEWS_WORDS and _SUBSTANCE.isdisjoint(wordings[position].counts)
    if not (is_bare and news_of_release(conversation.posts[position].body)):
        return position
    return next((earlier for earlier in range(position - 1, 0, -1) if wordings[earlier].names_change), position)


def fix_in_post(thread: Thread, post: Post, chance: float, conversation: Conversation | None = None) -> Fix:
    """Whatever the post says. `conversation` is the thread's, if it has been read."""
    start = start_of_edit(post.body) if post is thread.posts[0] else 0
    confirmed = confirmed_posts(conversation or read_conversation(thread))
    return fix_from(thread, post, excerpt_of(post.body, start=start), chance, confirmed)


def _pointer_to_original(thread: Thread) -> Fix:
    """The reply that names the original. Trackers also close duplicates without one."""
    for post in thread.posts[:0:-1][:_FOLLOW_UPS_READ]:
        if "duplicate" in read_wording(post.body).cues:
            return replace(fix_in_post(thread, post, _DUPLICATE_PROBABILITY), points_to=thread.duplicate_of)
    notice = Excerpt(f"Closed as a duplicate of {thread.duplicate_of}", 0.0, False, (0, 0))
    fix = fix_from(thread, Post(number=thread.posts[0].number, body=""), notice, _DUPLICATE_PROBABILITY)
    return replace(fix, points_to=thread.duplicate_of)
