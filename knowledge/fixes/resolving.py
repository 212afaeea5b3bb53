"""From a thread to its fix."""

import re

from knowledge.fixes.model import Fix, Resolution
from knowledge.fixes.quotes import quote_of
from knowledge.threads import Post, Thread

_THANKS = re.compile(r"\b(that|it|this) (work(s|ed)|fixed|solved|did)|works now", re.I)
_FIXES = re.compile(r"\b(fixe[sd]|solved|solution|workaround|you need)\b|/pull/\d|/commit/", re.I)


def resolve(thread: Thread) -> Resolution:
    if thread.fix_rejected or thread.kind == "title" or not thread.posts:
        return Resolution(fix=None, solved=0.0, post_scores={})
    if marked := next((post for post in thread.posts if post.accepted), None):
        return Resolution(fix=_fix(thread, marked, 1.0), solved=1.0, post_scores={marked.number: 1.0})
    scores = {}
    for post, later in zip(thread.posts[1:], (*thread.posts[2:], None), strict=False):
        confirmed = later is not None and _THANKS.search(later.body[:2000])
        scores[post.number] = 0.15 + 0.45 * bool(_FIXES.search(post.body[:2000])) + 0.35 * bool(confirmed)
    best = max(thread.posts, key=lambda post: scores.get(post.number, 0.0))
    solved = scores.get(best.number, 0.0)
    return Resolution(fix=_fix(thread, best, solved) if solved >= 0.5 else None, solved=solved, post_scores=scores)


def _fix(thread: Thread, post: Post, probability: float) -> Fix:
    text = post.body if thread.kind in ("note", "builtin") else quote_of(post.body)
    return Fix(
        post_number=post.number,
        text=text,
        kind="accepted" if post.accepted else "inferred",
        probability=probability,
        url=post.url or thread.url,
        author=post.author,
        created_at=post.created_at,
        shortened=text.strip() != post.body.strip(),
        licence=post.licence,
    )
