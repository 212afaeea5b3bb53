"""The maintainer's work queue: the frequent errors that the bot cannot answer, each with fixes to confirm."""

from itertools import islice
from typing import Annotated, Literal

from aiohttp import web
from msgspec import Meta, Struct

from bot.reports.causes import gather_causes
from bot.reports.confirming import mark_of, note_confirming, title_of
from bot.reports.doubted import doubted
from bot.reports.report import Reporter
from bot.web.access import is_maintainer, viewer_of
from bot.web.bodies import read_form, read_query
from bot.web.note_form import NoteForm, back_from_note, conflict_values
from bot.web.refusals import RefusalError, no_such_error
from bot.web.rendering import address
from bot.web.site import SITE
from knowledge.notes.editing import NoteConflictError, UnusableNoteError, keys_by_signature, save_note
from knowledge.viewer import MAINTAINER, is_private

routes = web.RouteTableDef()

_PER_PAGE = 20


class _QueueQuery(Struct):
    show: Literal["open", "all"] = "open"
    start: Annotated[int, Meta(ge=0)] = 0  # among the recurring errors
    done: str = ""  # the error that has just been given a note, which keeps its place once more
    version: str = ""  # of that note, so that Undo takes back no other


class _Confirming(Struct):
    cause: str
    fix: str = ""
    edit: str = ""  # in place of `fix`: open that one in the editor first
    back: str = ""


@routes.get("/queue")
async def page(request: web.Request) -> web.Response:
    site, view = request.app[SITE], read_query(request, _QueueQuery)

    def rendered() -> web.Response:
        reporter = Reporter(site.todays_answers, viewer_of(request))
        due = (
            (place, cause)
            for place, cause in enumerate(reporter.recurring)
            if place >= view.start and (view.show == "all" or cause.id == view.done or not reporter.is_answered(cause))
        )
        listed = list(islice(due, _PER_PAGE))
        notes = keys_by_signature(site.archive.store)
        following = listed[-1][0] + 1 if len(listed) == _PER_PAGE else len(reporter.recurring)
        causes, maintainer = [cause for _, cause in listed], is_maintainer(request)
        if (done := reporter.causes.find(view.done)) and done not in causes:  # confirmed in the report
            causes.insert(0, done)
        return site.render(
            request,
            "queue.html",
            view=view,
            rows=[(reporter.row(cause), notes.get(cause.signature)) for cause in causes],
            held={cause.id: site.todays_answers.to(cause).held for cause in causes if maintainer},
            suggestions=site.archive.store.suggestions.confirmed() if maintainer and not view.start else [],
            doubted=doubted(site.answerer) if maintainer and not view.start else None,
            waiting=site.waiting(),
            any_recurring=bool(reporter.recurring),
            following=following if following < len(reporter.recurring) else None,
        )

    return await site.costly(request, rendered)


@routes.post("/queue/confirm")
async def confirm(request: web.Request) -> web.Response:
    site, form = request.app[SITE], await read_form(request, _Confirming)
    store = site.archive.store

    def confirmed() -> web.Response:
        cause = gather_causes(site.archive, MAINTAINER).find(form.cause)
        if cause is None:
            raise no_such_error()
        today = site.todays_answers.to(cause)
        candidates = (*today.candidates, *(one.fix for one in today.held))
        fix = next((fix for fix in candidates if mark_of(fix) == (form.fix or form.edit)), None)
        if fix is None:
            raise RefusalError(
                409, "That fix is no longer among this error's candidates. Go back, and reload the page."
            )
        private = cause.is_private or fix.audience is not None
        draft = NoteForm(
            title=title_of(fix)[:200],
            error=today.asked,
            fix=fix.whole_text,
            author=(fix.author or "")[:80],
            origin="" if is_private(fix.audience) or fix.kind == "note" else fix.key,
            post=fix.post_number,
            private=private,
            back=form.back,
        )
        if form.edit or private:
            return site.render(request, "note.html", note=draft, problem=None)
        try:
            note = store.threads.get(save_note(store, note_confirming(fix, cause, today, store)))
        except UnusableNoteError as problem:
            return site.render(request, "note.html", 422, note=draft, problem=str(problem))
        except NoteConflictError as conflict:
            return site.render(request, "note.html", 409, note=draft, **conflict_values(conflict))
        site.archive.indexer.apply_edits()
        return back_from_note(form.back, f"{address('/queue', done=cause.id)}#error-{cause.id}", note)

    return await site.work(confirmed)
