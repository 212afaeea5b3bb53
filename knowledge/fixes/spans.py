"""Any span of a post as a fix, and a fix found again by its id."""

import re

from knowledge.fixes.conversation.confirming import confirmed_posts
from knowledge.fixes.conversation.reading import read_conversation
from knowledge.fixes.model import Fix, Resolution
from knowledge.fixes.quoting.passages import fix_from
from knowledge.fixes.quoting.quotes import Excerpt
from knowledge.fixes.resolving import fix_in_post
from knowledge.threads import Post, Thread

_ID = re.compile(r"(?P<key>.*?)(?: (?P<post>\d{1,9})(?::(?P<start>\d{1,9})-(?P<end>\d{1,9}):\w+)?)?", re.DOTALL)
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)", re.MULTILINE)


def key_of(fix_id: str) -> str:
    named = _ID.fullmatch(fix_id)
    return named["key"] if named else fix_id


def fix_at(thread: Thread, post: Post, start: int, end: int, known: Resolution) -> Fix:
    """The very words of that span. Only a fence is added, where the span begins or ends inside a block of code."""
    body = post.body
    opens_inside, ends_inside = (len(_FENCE.findall(body, 0, place)) % 2 for place in (start, end))
    text = "```\n" * opens_inside + body[start:end].strip("\n").rstrip() + "\n```" * ends_inside
    excerpt = Excerpt(text, 0.0, bool(body[:start].strip() or body[end:].strip()), (start, end))
    chance = max((one.chance for one in known.passages if one.post_number == post.number), default=0.0)
    return fix_from(thread, post, excerpt, chance, confirmed_posts(read_conversation(thread)))


def fix_named(fix_id: str, thread: Thread, known: Resolution) -> Fix | None:
    """None once its post is gone or its words have changed."""
    own = [known.fix] if known.fix else []
    if listed := next((fix for fix in (*own, *known.passages) if fix.is_named_by(fix_id)), None):
        return listed if own or fix_id != thread.key else None
    named = _ID.fullmatch(fix_id)
    post = thread.post(int(named["post"])) if named and named["post"] else None
    if not (named and post and post.is_quotable):
        return None
    if named["start"] is None:
        return fix_in_post(thread, post, 0.0)
    fix = fix_at(thread, post, int(named["start"]), int(named["end"]), known)
    return fix if fix.id == fix_id else None
