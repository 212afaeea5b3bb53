"""A whole thread, where a maintainer confirms, changes or rejects its fix."""

from typing import Annotated, Literal

from aiohttp import web
from msgspec import Meta, Struct
from msgspec.structs import replace

from bot.core.whole_threads import ThreadReader
from bot.reports.doubted import doubted
from bot.web.access import is_maintainer, viewer_of
from bot.web.bodies import read_form, read_query
from bot.web.refusals import RefusalError
from bot.web.rendering import address
from bot.web.site import SITE, redirect
from knowledge.fixes.quoting.passages import remedy_in_question
from knowledge.text.edits import words_digest
from knowledge.threads import Thread

routes = web.RouteTableDef()

_POSTS_PER_PAGE = 100
_Number = Annotated[int, Meta(ge=0, le=2**62)]


class _ThreadQuery(Struct):
    key: str
    page: Annotated[int, Meta(ge=1)] = 1
    post: int | None = None  # instead of `page`: the one that holds this post


class _Mark(Struct):
    key: str
    post: _Number | Literal["none", "undo"] | None = None
    wrong: _Number | None = None  # in place of `post`: this one is no fix
    restore: _Number | None = None  # and this one may be again
    words: str = ""  # the digest of the post as the page showed it
    back: str = ""


class _Votes(Struct):
    key: str
    fix: str = ""
    signature: str = ""
    back: str = ""


def visible_thread(request: web.Request, key: str) -> Thread:
    thread = ThreadReader(request.app[SITE].archive, viewer_of(request)).find(key)
    if thread is None:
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
        posts = thread.posts[first : first + _POSTS_PER_PAGE]
        if not is_maintainer(request):
            reader = ThreadReader(site.archive, viewer_of(request))
            posts, fix = tuple(reader.post(thread, post) for post in posts), reader.view.quotable(fix)
            thread = replace(thread, title=reader.title(thread.title))
        return site.render(
            request,
            "thread.html",
            thread=thread,
            posts=posts,
            page=number,
            pages=pages,
            fix=fix,
            waiting=thread.key in site.waiting(),
            marked=site.archive.store.threads.is_marked(thread.key),
            doubted=doubted(site.answerer, thread.key) if is_maintainer(request) else None,
        )

    return await site.work(rendered)


@routes.post("/thread/fix")
async def mark(request: web.Request) -> web.Response:
    site, form = request.app[SITE], await read_form(request, _Mark)
    store = site.archive.store

    def change() -> None:
        thread = visible_thread(request, form.key)
        if thread.kind != "thread":
            raise RefusalError(400, "Only a thread's fix can be marked. A note is edited or deleted instead.")
        number = next((one for one in (form.post, form.wrong, form.restore) if isinstance(one, int)), None)
        if form.post == "undo":
            store.threads.unmark(form.key)
        elif form.post == "none":
            store.threads.mark_fix(form.key, None)
        elif number is None:
            raise RefusalError(400, "The form names no post. Open the thread again.")
        elif (post := thread.post(number)) is None:
            raise RefusalError(404, "That post is no longer in the thread. Open the thread again.")
        elif form.post is None:
            store.threads.doubt(form.key, number, None if form.wrong is None else "rejected")
        elif form.words not in ("", words_digest(post.body)):
            raise RefusalError(409, "That post has been rewritten since you read it. Open the thread again.")
        elif post is thread.posts[0] and not remedy_in_question(post.body):
            raise RefusalError(422, "That post is the question, and holds no fix. Mark a reply, or write a note.")
        else:
            store.threads.mark_fix(form.key, number)
            store.votes.overrule_askers(form.key, number)
        site.archive.indexer.apply_edits()

    await site.work(change)
    place = f"#post-{form.wrong}" if form.wrong else ""
    return redirect(form.back, address("/thread", key=form.key, post=form.wrong) + place)


@routes.post("/votes/clear")
async def clear_votes(request: web.Request) -> web.Response:
    site, form = request.app[SITE], await read_form(request, _Votes)
    await site.work(site.archive.store.votes.clear, form.key, form.fix, form.signature)
    return redirect(form.back, "/queue")
