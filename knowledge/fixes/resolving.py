"""From a thread to its fix."""

from msgspec.structs import replace

from knowledge.fixes.features import read_conversation
from knowledge.fixes.model import Fix, FollowUp, Resolution
from knowledge.fixes.pointers import link_numbers, pointer_in
from knowledge.fixes.quotes import answer_edited_in, news_of_release, quote_of
from knowledge.fixes.weighing import Scale, shipped_scale
from knowledge.fixes.wording import read_wording
from knowledge.threads import Post, Thread

# Low on purpose: the ranking weighs `solved` again, and can do nothing with a thread that has no fix.
MIN_SOLVED = 0.4
# A closed duplicate has no fix of its own. Whether it leads to one is up to the original.
_DUPLICATE_PROBABILITY = 0.5
_FOLLOW_UPS_READ = 30


def resolve(thread: Thread, scale: Scale | None = None) -> Resolution:
    """A person's mark if there is one, or else what the conversation suggests. `scale` replaces the shipped weights."""
    if thread.fix_rejected or thread.kind == "title" or not thread.posts:
        return Resolution(fix=None, solved=0.0, post_scores={})
    if marked := next((post for post in thread.posts if post.accepted), None):
        return Resolution(fix=_fix(thread, marked, 1.0), solved=1.0, post_scores={marked.number: 1.0})

    conversation = read_conversation(thread)
    solved, chances = (scale or shipped_scale()).weigh(conversation)
    scores = {post.number: chance for post, chance in zip(conversation.posts, chances, strict=True)}
    best = conversation.posts[chances.index(max(chances))]
    if solved >= MIN_SOLVED and best.body.strip():
        fix = _fix(thread, best, max(chances))
        if not thread.duplicate_of or solved > _DUPLICATE_PROBABILITY:
            return Resolution(fix=fix, solved=solved, post_scores=scores)
    if thread.duplicate_of:
        return Resolution(fix=_pointer_to_original(thread), solved=_DUPLICATE_PROBABILITY, post_scores=scores)
    return Resolution(fix=None, solved=solved, post_scores=scores)


def _fix(thread: Thread, post: Post, probability: float) -> Fix:
    is_note = thread.kind in ("note", "builtin")
    edited_in = answer_edited_in(post.body) if post is thread.posts[0] and not is_note else None
    quote = post.body if is_note else quote_of(edited_in or post.body)
    return Fix(
        post_number=post.number,
        text=link_numbers(quote, thread),
        kind="accepted" if post.accepted else "inferred",
        probability=probability,
        url=post.url or thread.url,
        author=post.author,
        created_at=post.created_at,
        shortened=quote.strip() != post.body.strip(),
        licence=post.licence,
        follow_up=_follow_up(thread, post),
        points_to=None if is_note or post is thread.posts[0] else pointer_in(post.body, thread),
    )


def _follow_up(thread: Thread, fix: Post) -> FollowUp | None:
    later = thread.posts[thread.posts.index(fix) + 1 :]
    for post in later[:_FOLLOW_UPS_READ]:
        if news := news_of_release(post.body):
            return FollowUp(post_number=post.number, text=link_numbers(news, thread), url=post.url, author=post.author)
    return None


def _pointer_to_original(thread: Thread) -> Fix:
    """The reply that names the original. Trackers also close duplicates without one."""
    for post in thread.posts[:0:-1][:_FOLLOW_UPS_READ]:
        if "duplicate" in read_wording(post.body).cues:
            return replace(_fix(thread, post, _DUPLICATE_PROBABILITY), points_to=thread.duplicate_of)
    return Fix(
        post_number=thread.posts[0].number,
        text=f"Closed as a duplicate of {thread.duplicate_of}",
        kind="inferred",
        probability=_DUPLICATE_PROBABILITY,
        url=thread.url,
        points_to=thread.duplicate_of,
    )
