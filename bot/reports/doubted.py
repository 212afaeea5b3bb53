"""The fixes that wait for a maintainer's word: those that were rewritten after approval, and those in dispute."""

from typing import NamedTuple

from bot.core.answering import Answerer
from index.results import ScoredFix
from knowledge.errors import read_errors
from knowledge.markup.drafts import fenced
from knowledge.store.approvals import lapsed_posts
from knowledge.store.tallies import Dispute, disputes
from knowledge.threads import Post, Thread
from knowledge.viewer import MAINTAINER

_MOST = 50


class Doubted(NamedTuple):
    lapsed: list[tuple[Thread, Post]]
    disputed: list[tuple[Dispute, ScoredFix]]


def doubted(answerer: Answerer, key: str | None = None) -> Doubted:
    """For maintainers only. With a `key`, those of one thread or note."""
    store, found = answerer.archive.store, Doubted([], [])
    for thread_key, number in [] if key else lapsed_posts(store.database)[:_MOST]:
        if (thread := store.threads.get(thread_key)) and (post := thread.post(number)):
            found.lapsed.append((thread, post))
    for dispute in [one for one in disputes(store.database) if key in (None, one.thread_key)][:_MOST]:
        error = next(iter(read_errors(fenced(dispute.error or ""))), None)
        fixes = answerer.fixes([dispute.fix_id or dispute.thread_key], MAINTAINER, error)
        found.disputed.extend((dispute, fix) for fix in fixes)
    return found
