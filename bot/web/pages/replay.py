"""The replay: its figures, its answers, and the buttons that judge them."""

import math
from typing import Annotated, Literal

from aiohttp import web
from msgspec import Meta, Struct

from bot.replay.caution import Standing
from bot.replay.progress import read_progress
from bot.replay.review import Review, short_id
from bot.replay.saved_replay import load_replay
from bot.reports.formatting import CAUTION_IN_WORDS, progress_in_words
from bot.reports.json_form import replay_json
from bot.web.access import is_maintainer, viewer_of
from bot.web.bodies import read_form, read_query
from bot.web.refusals import RefusalError
from bot.web.site import SITE, Site, json_response, redirect

routes = web.RouteTableDef()

_PER_PAGE = 10
_MOST_KEPT = 500


class _ReplayQuery(Struct):
    caution: Annotated[float, Meta(ge=0, le=1)] | None = None
    below: Annotated[float, Meta(ge=0, le=1)] | None = None
    show: Standing | None = None
    page: Annotated[int, Meta(ge=1)] = 1
    kept: str = ""  # the questions that were judged from this list, which keep their places in it


class _Judgement(Struct):
    question: str
    answer: str
    judgement: Literal["right", "wrong", "undo"]
    fix: str = ""  # its id
    back: str = ""


def _review(request: web.Request) -> Review | None:
    archive = request.app[SITE].archive
    replay = load_replay(archive)
    return Review(archive, replay, viewer_of(request)) if replay else None


@routes.get("/replay")
async def page(request: web.Request) -> web.Response:
    site, view = request.app[SITE], read_query(request, _ReplayQuery)

    def rendered() -> web.Response:
        state = {
            "progress": _progress(site),
            "failed": site.replayer.failed,
            "empty": not site.archive.store.threads.count(),
        }
        if (review := _review(request)) is None:
            return site.render(request, "replay.html", 200, summary=None, **state)
        summary = review.summary()
        caution = summary.caution if view.caution is None else view.caution
        kept = view.kept.split()[-_MOST_KEPT:]
        answered = review.answered(caution, view.show, view.below, kept)
        pages = max(1, math.ceil(len(answered) / _PER_PAGE))
        number = min(view.page, pages)
        cases = review.cases(answered[(number - 1) * _PER_PAGE : number * _PER_PAGE])
        listing = {"cases": cases, "caution": caution, "show": view.show, "page": number, "pages": pages}
        settings = site.archive.home.settings_file
        return site.render(
            request,
            "replay.html",
            200,
            summary=summary,
            below=view.below,
            kept=" ".join(kept) or None,
            keeping=lambda case: " ".join(dict.fromkeys([*kept, short_id(case.question.key)])) if view.show else None,
            caution_in_words=CAUTION_IN_WORDS,
            settings_file=settings if is_maintainer(request) else settings.name,
            **state,
            **listing,
        )

    return await site.costly(request, rendered)


def _progress(site: Site) -> dict[str, object]:
    running = site.replayer.is_running()
    progress = read_progress(site.archive.home) if running else None
    done, total = (progress.done, progress.total) if progress else (0, 0)
    return {"running": running, "done": done, "total": total, "words": progress_in_words(progress) if running else ""}


@routes.get("/replay/progress")
async def progress(request: web.Request) -> web.Response:
    site = request.app[SITE]
    return json_response(await site.work(_progress, site))


@routes.get("/api/replay")
async def as_json(request: web.Request) -> web.Response:
    def rendered() -> web.Response:
        if (review := _review(request)) is None:
            raise RefusalError(404, "No replay has been saved by this release. Run `seenit replay` first.")
        return json_response(replay_json(review))

    return await request.app[SITE].costly(request, rendered)


@routes.post("/replay/run")
async def run(request: web.Request) -> web.Response:
    site = request.app[SITE]
    if await site.work(site.archive.store.threads.count):
        site.replayer.start()
    return redirect("/replay")


@routes.post("/replay/judge")
async def judge(request: web.Request) -> web.Response:
    site, form = request.app[SITE], await read_form(request, _Judgement)
    store = site.archive.store

    def record() -> None:
        replay = load_replay(site.archive)
        offered = (
            {asked.offer.key for asked in replay.questions if asked.offer and asked.offer.built_in} if replay else set()
        )
        if not (store.threads.get(form.question) and (form.answer in offered or store.threads.get(form.answer))):
            raise RefusalError(404, "That thread is no longer in the archive. Open the replay again.")
        is_right = None if form.judgement == "undo" else form.judgement == "right"
        store.judgements.record(form.question, form.answer, is_right, form.fix or None)

    await site.work(record)
    return redirect(form.back, "/replay")
