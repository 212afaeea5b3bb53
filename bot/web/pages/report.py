"""The report, and the page of one error in it."""

from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from bot.reports.json_form import report_json
from bot.reports.report import DEFAULT_DAYS, DEFAULT_LIMIT, ErrorReport, Reporter
from bot.web.access import viewer_of
from bot.web.bodies import read_query
from bot.web.refusals import no_such_error
from bot.web.rendering import report_file
from bot.web.site import SITE, json_response
from knowledge.notes.editing import keys_by_signature
from knowledge.viewer import PUBLIC, Viewer

routes = web.RouteTableDef()

_POSTS_LISTED = 100


class _Options(Struct):
    limit: Annotated[int, Meta(ge=1, le=200)] = DEFAULT_LIMIT
    days: Annotated[int, Meta(ge=1, le=3650)] = DEFAULT_DAYS


async def _report(request: web.Request, viewer: Viewer) -> ErrorReport:
    site, options = request.app[SITE], read_query(request, _Options)
    return await site.costly(request, lambda: Reporter(site.todays_answers, viewer, options.days).report(options.limit))


@routes.get("/report")
async def page(request: web.Request) -> web.Response:
    report = await _report(request, viewer_of(request))
    return await request.app[SITE].page(request, "report.html", report=report)


@routes.get("/api/report")
async def as_json(request: web.Request) -> web.Response:
    return json_response(report_json(await _report(request, viewer_of(request))))


@routes.get("/report.html")
async def as_file(request: web.Request) -> web.Response:
    """A file gets passed around, so it holds only what is public, whoever asks."""
    text = await request.app[SITE].work(report_file, await _report(request, PUBLIC))
    attachment = {"Content-Disposition": 'attachment; filename="seenit-report.html"'}
    return web.Response(text=text, content_type="text/html", headers=attachment)


@routes.get("/report/{id}")
async def one_error(request: web.Request) -> web.Response:
    site = request.app[SITE]

    def rendered() -> web.Response:
        reporter = Reporter(site.todays_answers, viewer_of(request))
        if (cause := reporter.causes.find(request.match_info["id"])) is None:
            raise no_such_error()
        row, labels = reporter.row(cause, _POSTS_LISTED), reporter.periods.labels
        note_key = keys_by_signature(site.archive.store).get(cause.signature)
        return site.render(
            request, "error.html", row=row, labels=labels, note_key=note_key, waiting=note_key in site.waiting()
        )

    return await site.costly(request, rendered)
