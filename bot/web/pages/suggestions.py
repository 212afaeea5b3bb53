"""A language model's suggestion that worked for its asker. Confirmed by a maintainer, it becomes a note."""

from typing import Literal

from aiohttp import web
from msgspec import Struct

from bot.web.bodies import read_form
from bot.web.note_form import NoteForm, conflict_values
from bot.web.refusals import RefusalError
from bot.web.rendering import address
from bot.web.site import SITE, redirect
from knowledge.notes.editing import NoteConflictError, UnusableNoteError, make_note, save_note
from knowledge.threads import Post

routes = web.RouteTableDef()

_CREDIT = "a language model"


class _Ruling(Struct):
    key: str
    action: Literal["confirm", "edit", "reject"]


@routes.post("/queue/suggestion")
async def rule(request: web.Request) -> web.Response:
    site, form = request.app[SITE], await read_form(request, _Ruling)
    store = site.archive.store

    def ruled() -> web.Response:
        waiting = next((one for one in store.suggestions.confirmed() if one.fix.key == form.key), None)
        if waiting is None:
            raise RefusalError(404, "That suggestion has been dealt with already. Open the queue again.")
        if form.action == "reject":
            store.suggestions.drop(form.key)
            return redirect("/queue")
        fix, error = waiting.fix, waiting.error
        draft = NoteForm(error=error, fix=fix.text, author=_CREDIT, private=bool(fix.audience), suggestion=fix.key)
        if not error:
            problem = (
                "The asker's words were not kept. In place of an error, write the question, with its question mark."
            )
            return site.render(request, "note.html", note=draft, problem=problem)
        if form.action == "edit" or draft.private:
            return site.render(request, "note.html", note=draft, problem=None)
        try:
            key = save_note(store, make_note(title="", error=error, fix=Post(number=2, body=fix.text, author=_CREDIT)))
        except UnusableNoteError as problem:
            return site.render(request, "note.html", 422, note=draft, problem=str(problem))
        except NoteConflictError as conflict:
            return site.render(request, "note.html", 409, note=draft, **conflict_values(conflict))
        store.suggestions.drop(form.key)
        site.archive.indexer.apply_edits()
        return redirect(address("/thread", key=key))

    return await site.work(ruled)
