"""Where a maintainer writes the fix for an error, and the list of those notes."""

from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct
from msgspec.structs import replace

from bot.core.archive import Archive
from bot.reports.causes import gather_causes
from bot.reports.error_excerpts import excerpt_for
from bot.web.access import is_maintainer, viewer_of
from bot.web.bodies import read_form, read_query
from bot.web.note_form import NoteForm, back_from_note, conflict_values
from bot.web.pages.threads import visible_thread
from bot.web.refusals import RefusalError, no_such_error
from bot.web.rendering import address
from bot.web.site import SITE, redirect
from knowledge.notes.editing import (
    NoteConflictError,
    UnusableNoteError,
    copy_of,
    delete_note,
    error_of,
    make_note,
    restore_note,
    save_note,
    version_of,
)
from knowledge.store.note_history import KEPT_DAYS, Notes
from knowledge.store.note_origins import origin_of
from knowledge.threads import Post
from knowledge.viewer import MAINTAINER, PUBLIC

routes = web.RouteTableDef()

_PER_PAGE = 50


class _NotesQuery(Struct):
    page: Annotated[int, Meta(ge=1)] = 1
    deleted: int = 0  # the id of the note that has just been deleted


class _Restoring(Struct):
    id: int
    replace: str = ""


@routes.get("/notes")
async def listing(request: web.Request) -> web.Response:
    site, view = request.app[SITE], read_query(request, _NotesQuery)

    def rendered() -> web.Response:
        notes = Notes(site.archive.store.database)
        shown = [note for note in notes.all() if len(note.posts) > 1 and viewer_of(request).may_see(note.audience)]
        deleted = notes.deleted() if is_maintainer(request) else []
        pages = (len(shown) - 1) // _PER_PAGE + 1
        page = max(1, min(view.page, pages))
        return site.render(
            request,
            "notes.html",
            notes=shown[(page - 1) * _PER_PAGE : page * _PER_PAGE],
            page=page,
            pages=pages,
            waiting=site.waiting(),
            deleted=deleted,
            just_deleted=next((one for one in deleted if one.id == view.deleted), None),
            kept_days=KEPT_DAYS,
        )

    return await site.work(rendered)


def _filled_from_report(archive: Archive, form: NoteForm, cause_id: str) -> NoteForm:
    """From public posts where there are any."""
    for viewer in (PUBLIC, MAINTAINER):
        if cause := gather_causes(archive, viewer).find(cause_id):
            return replace(form, error=excerpt_for(cause, archive.store), private=viewer is MAINTAINER)
    raise no_such_error()


def _filled_from_note(request: web.Request, form: NoteForm) -> NoteForm:
    note = visible_thread(request, form.key)
    if note.kind != "note" or not note.posts:
        raise RefusalError(400, "Only a note can be edited. In a thread, mark another post instead.")
    fix = note.posts[-1]
    return replace(
        form,
        title=note.title[:200],
        error=error_of(note),
        fix=fix.body,
        author=fix.author or "",
        version=version_of(note),
        origin=origin_of(note) or "",
        private=note.audience is not None,
    )


@routes.get("/note")
async def editor(request: web.Request) -> web.Response:
    site, form = request.app[SITE], read_query(request, NoteForm)
    if not is_maintainer(request):
        raise RefusalError(401, "Writing a fix needs the maintainer's token. Sign in with it.")
    if form.key:
        form = await site.work(_filled_from_note, request, form)
    elif cause := request.query.get("cause"):
        form = await site.costly(request, lambda: _filled_from_report(site.archive, form, cause))
    return await site.page(request, "note.html", note=form, problem=None)


def _credited(archive: Archive, form: NoteForm) -> Post:
    """The fix of the form. One that was taken from a post keeps its link, and its date while it is still a quote."""
    threads, written = archive.store.threads, Post(number=2, body=form.fix, author=form.author.strip() or None)
    edited = threads.get(form.key)
    if edited and edited.kind == "note" and origin_of(edited):
        source = edited.posts[1]
    elif (origin := threads.get(form.origin)) and (post := origin.post(form.post)):
        source = copy_of(post, origin)
    else:
        return written
    return replace(
        source,
        body=written.body,
        author=written.author,
        author_id=source.author_id if written.author == source.author else None,
        created_at=source.created_at if " ".join(form.fix.split()) in " ".join(source.body.split()) else None,
    )


@routes.post("/note")
async def save(request: web.Request) -> web.Response:
    site, form = request.app[SITE], await read_form(request, NoteForm)

    threads = site.archive.store.threads

    def change() -> str:
        if form.private and not form.publish:
            raise UnusableNoteError("This came from a private channel. Tick the box to make it public.")
        note = make_note(title=form.title, error=form.error, fix=_credited(site.archive, form))
        key = save_note(site.archive.store, note, editing=form.key, version=form.version, replacing=form.replace)
        site.archive.store.suggestions.drop(form.suggestion)
        site.archive.indexer.apply_edits()
        return key

    try:
        key = await site.work(change)
        return back_from_note(form.back, address("/thread", key=key), await site.work(threads.get, key))
    except UnusableNoteError as problem:
        return await site.page(request, "note.html", 422, note=form, problem=str(problem))
    except NoteConflictError as conflict:
        return await site.page(request, "note.html", 409, note=form, **conflict_values(conflict))


@routes.post("/note/delete")
async def delete(request: web.Request) -> web.Response:
    site, form = request.app[SITE], await read_form(request, NoteForm)
    try:
        deleted_id = await site.work(delete_note, site.archive.store, form.key, form.version)
    except NoteConflictError as conflict:
        raise RefusalError(409, str(conflict)) from conflict
    if deleted_id is None:
        raise RefusalError(404, "There is no such note. It may have been deleted already.")
    await site.work(site.archive.indexer.apply_edits)
    return redirect(form.back, address("/notes", deleted=deleted_id))


@routes.post("/note/restore")
async def restore(request: web.Request) -> web.Response:
    site, form = request.app[SITE], await read_form(request, _Restoring)
    try:
        key = await site.work(restore_note, site.archive.store, form.id, replacing=form.replace)
    except NoteConflictError as conflict:
        return await site.page(request, "restore.html", 409, id=form.id, **conflict_values(conflict))
    if key is None:
        raise RefusalError(404, f"That note is back already, or was deleted over {KEPT_DAYS} days ago.")
    await site.work(site.archive.indexer.apply_edits)
    return redirect(address("/thread", key=key))
