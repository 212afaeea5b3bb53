"""How much of a thread is masked before it is stored."""

from collections.abc import Callable

from msgspec.structs import replace

from knowledge.text.secrets import mask_keys, mask_secrets
from knowledge.threads import Thread
from knowledge.viewer import audience_by_link

_LONGEST_TITLE = 1000
_PUBLISHED_IDS = ("discourse:", "github:", "stackexchange:", "mail:", "page:", "title:")  # of those with no link


def _is_published(thread: Thread) -> bool:
    """Whether a forum, tracker, list or docs site shows it to anyone already. Chat and pastes never count."""
    if thread.audience or thread.kind == "note":
        return False
    return not audience_by_link(thread.key) if thread.url else thread.id.startswith(_PUBLISHED_IDS)


def mask_for(thread: Thread) -> Callable[[str], str]:
    return mask_keys if _is_published(thread) else mask_secrets


def masked(thread: Thread) -> Thread:
    mask = mask_for(thread)
    posts = tuple(replace(post, body=mask(post.body)) for post in thread.posts)
    return replace(thread, title=mask(thread.title)[:_LONGEST_TITLE], posts=posts)
