"""A whole thread, where a maintainer confirms, changes or rejects its fix."""

from typing import Annotated, Literal

from aiohttp import web
from msgspec import Meta, Struct

from bot.web.access import viewer_of
from bot.web.bodies import read_form, read_query
from bot.web.refusals import RefusalError
from bot.web.rendering import address
from bot.web.site import SITE, redirect
from knowledge.notes.builtin import builtin_threads
from knowledge.threads import Thread

routes = web.RouteTableDef()

_POSTS_PER_PAGE = 100


class _ThreadQuery(Struct):
    key: str
    page: Annotated[int, Meta(ge=1)] = 1
    post: int | None = None  # instead of `page`: the one that holds this post


class _Mark(Struct):
    key: str
    post: Annotated[int, Meta(ge=0, le=2**62)] | Literal["none", "undo"]
    back: str = ""


def visible_thread(request: web.Request, key: str) -> Thread:
    """A private thread looks just like one that does not exist."""
    thread = request.app[SITE].archive.store.threads.get(key)
    thread = thread or next((note for note in builtin_threads() if note.key == key), None)
    if thread is None or not viewer_of(request).may_see(thread.audience):
        raise RefusalError(404, "There is no such thread here. It may have been deleted.")
    return thread


def _page_of(thread: Thread, post_number: int) -> int:
    place = next((place for place, post in enumerate(thread.posts) if post.number == post_number), 0)
    return place // _POSTS_PER_PAGE + 1


@routes.get("/thread")
async def page(request: web.Request) -> web.Response:
    site, view = request.app[SITE], read_query(request, _ThreadQuery)

    def rendered() -> web.Response:
        thread = visible_thread(request, view.key)
        fix, pages = site.archive.fix_of(thread), (len(thread.posts) - 1) // _POSTS_PER_PAGE + 1
        number = _page_of(thread, view.post) if view.post else max(1, min(view.page, pages))
        first = (number - 1) * _POSTS_PER_PAGE
        return site.render(
            request,
            "thread.html",
            thread=thread,
            posts=thread.posts[first : first + _POSTS_PER_PAGE],
            page=number,
            pages=pages,
            fix=fix,
            waiting=thread.key in site.waiting(),
            marked=site.archive.store.threads.is_marked(thread.key),
        )

    return await site.work(rendered)


@routes.post("/thread/fix")
async def mark(request: web.Request) -> web.Response:
    site, form = request.app[SITE], await read_form(request, _Mark)
    threads = site.archive.store.threads

    def change() -> None:
        thread = visible_thread(request, form.key)
        if thread.kind != "thread":
            raise RefusalError(400, "Only a thread's fix can be marked. A note is edited or deleted instead.")
        if isinstance(form.post, int) and thread.post(form.post) is None:
            raise RefusalError(404, "That post is no longer in the thread. Open the thread again.")
        if form.post == "undo":
            threads.unmark(form.key)
        else:
            threads.mark_fix(form.key, None if form.post == "none" else form.post)
        site.archive.indexer.apply_edits()

    await site.work(change)
    return redirect(form.back, address("/thread", key=form.key))
