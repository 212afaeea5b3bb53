"""The fields of the note editor, and how they outlast a sign-in."""

from typing import Annotated, Any

import msgspec
from aiohttp import web
from msgspec import Meta, Struct
from yarl import URL

from bot.web.bodies import read_form
from bot.web.refusals import RefusalError
from bot.web.site import redirect
from knowledge.notes.editing import NoteConflictError, version_of
from knowledge.threads import Thread


class NoteForm(Struct, omit_defaults=True):
    key: str = ""  # of the note being edited
    title: Annotated[str, Meta(max_length=200)] = ""
    error: Annotated[str, Meta(max_length=20_000)] = ""
    fix: Annotated[str, Meta(max_length=4_000)] = ""
    author: Annotated[str, Meta(max_length=80)] = ""
    version: str = ""  # of the note being edited, when the form was filled
    replace: str = ""  # the version of another note that may be replaced
    origin: str = ""  # the key of the thread that the fix was taken from
    post: Annotated[int, Meta(ge=0, le=2**62)] = 0  # and the number of the post there
    suggestion: str = ""  # the key of the generated text that it was taken from
    private: bool = False  # the form was filled from a private channel
    publish: bool = False  # and the maintainer agrees to make that public
    back: str = ""


def conflict_values(conflict: NoteConflictError) -> dict[str, Any]:
    """What a page needs to show the other note, and to offer replacing it."""
    return {"problem": str(conflict), "other": conflict.other, "other_version": version_of(conflict.other)}


def back_from_note(back: str, fallback: str, saved: Thread | None) -> web.Response:
    """The queue is told which version was saved, for its Undo."""
    response = redirect(back, fallback)
    place = URL(response.headers["Location"])
    if saved and "done" in place.query:
        response.headers["Location"] = str(place.update_query(version=version_of(saved)))
    return response


async def read_draft(request: web.Request) -> str:
    """The form of a refused request as one value, for the sign-in form to carry. The server keeps none of it."""
    try:
        form = await read_form(request, NoteForm)
    except RefusalError:
        return ""
    return msgspec.json.encode(form).decode() if form.fix or form.error else ""


def form_of_draft(draft: str) -> NoteForm:
    try:
        return msgspec.json.decode(draft, type=NoteForm)
    except (msgspec.DecodeError, RecursionError) as problem:
        raise RefusalError(400, "The note that came with that is damaged. Go back, and copy its text.") from problem
