"""What one thread shows of who helps and of which sites the project uses."""

from collections.abc import Iterable
from typing import NamedTuple

from knowledge.fixes import Fix
from knowledge.text.sites import URL, site_of
from knowledge.threads import Thread

_SITES_PER_THREAD, _READ = 30, 20_000
PROJECT = ""  # stands for the person, where the project itself names a site


class Credit(NamedTuple):
    helper: str
    asker: str


class Mention(NamedTuple):
    site: str
    person: str
    by_staff: bool
    day: int


def credits_in(thread: Thread, passages: Iterable[Fix]) -> tuple[Credit, ...]:
    """For other people's fixes that were marked, or that the asker confirmed."""
    if thread.kind != "thread" or not thread.posts:
        return ()
    asker = thread.person(thread.posts[0])
    helpers = {fix.person for fix in passages if fix.accepted or "confirmed" in fix.traits}
    return tuple(Credit(helper, asker) for helper in sorted(helpers - {asker, ""}))


def mentions_in(thread: Thread) -> tuple[Mention, ...]:
    """A question's links count for nothing, since a log names whatever its writer's machine does."""
    is_projects = thread.kind in ("page", "note")
    mentions = {Mention(site, PROJECT, True, 0): None} if (site := site_of(thread.url or "")) else {}
    for post in thread.posts[1:]:
        person = PROJECT if is_projects else thread.person(post)
        if "://" in post.body and (is_projects or person):
            day = post.created_at.toordinal() if post.created_at else 0
            sites = filter(None, map(site_of, URL.findall(post.body[:_READ])))
            mentions |= dict.fromkeys(Mention(site, person, post.staff or post.approved, day) for site in sites)
    return tuple(mentions)[:_SITES_PER_THREAD]
