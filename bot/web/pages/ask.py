"""Paste a log, read the fix: the first page, and POST /api/ask."""

import time
from collections.abc import Callable

from aiohttp import web
from msgspec.structs import replace

from bot.core.answer_json import Json, answer_json, error_json
from bot.core.asker import Asker
from bot.core.decision_log import log_decision
from bot.core.forum import where_to_ask
from bot.core.sharing import WorkTurn
from bot.inputs import Reading, inputs_of
from bot.inputs.model import ReadPart
from bot.replies import labels
from bot.replies.new_topic import new_topic_link
from bot.reports.error_excerpts import excerpt_of
from bot.web.access import client_of, is_maintainer, role_of, viewer_of
from bot.web.bodies import paste_text, read_paste
from bot.web.log_view import log_stretches
from bot.web.refusals import RefusalError
from bot.web.site import SITE, json_response
from bot.web.tokens import Role
from index.results import Answer, Hints
from knowledge.errors import FoundError
from knowledge.text.secrets import mask_secrets

routes = web.RouteTableDef()

_LONGEST_IN_A_LINK = 600
_LONGEST_MASKED = 20_000

EXAMPLE = """\
$ make
cc -O2 -c distance.c -o distance.o
cc distance.o -o distance
/usr/bin/ld: distance.o: in function `distance':
distance.c:(.text+0x37): undefined reference to `sqrt'
collect2: error: ld returned 1 exit status
make: *** [Makefile:5: distance] Error 1
"""


@routes.get("/")
async def form(request: web.Request) -> web.Response:
    site = request.app[SITE]
    status = await site.work(site.answerer.status)
    return await site.page(request, "ask.html", 200, archive=status, example=EXAMPLE, **_form_values(request))


@routes.post("/")
async def ask(request: web.Request) -> web.Response:
    site = request.app[SITE]
    forum = await site.work(where_to_ask, site.archive)

    def respond(reading: Reading, answer: Answer) -> web.Response:
        shown = {one.key for one in answer.fixes} | {match.key for match in answer.suggestions}
        error = next(iter(answer.errors), None)
        words = "" if error else mask_secrets(reading.text[:_LONGEST_MASKED]).strip()[:_LONGEST_IN_A_LINK]
        part, errors = _errors_by_file(reading, answer)
        passed_over = [f"I did not read {name}, since I had enough to go on." for name in reading.passed_over]
        return site.render(
            request,
            "answer.html",
            200,
            here="/?asked",
            answer=answer,
            heading=labels.heading(answer),
            advice=labels.next_step(answer),
            remarks=[*reading.remarks, *passed_over, *[labels.INDEXING] * answer.indexing],
            words=words,
            first=next(iter(errors), None),
            file=part.name,
            other_files=[other.name for other in reading.parts if other.name and other is not part],
            log=log_stretches(part.text, errors),
            others=[match for match in answer.matches if match.key not in shown],
            nearest=labels.NEAREST,
            excerpt=_excerpt(reading.text, answer) if is_maintainer(request) else None,
            new_topic=new_topic_link(forum, error, words) if forum else None,
            **_form_values(request),
        )

    return await _answer(request, respond)


@routes.post("/api/ask")
async def ask_for_json(request: web.Request) -> web.Response:
    def placed(reading: Reading, error: FoundError) -> Json:
        part, before = reading.locate(error.line)
        return error_json(error) | {"file": mask_secrets(part.name) or None, "line": error.line - before}

    def respond(reading: Reading, answer: Answer) -> web.Response:
        fields = answer_json(answer) | ({"remarks": reading.remarks} if reading.remarks else {})
        if len(reading.parts) > 1:
            fields["errors"] = [placed(reading, error) for error in answer.errors]
        return json_response(fields)

    return await _answer(request, respond)


def _asker(request: web.Request) -> Asker | None:
    """None where the language model may not be used."""
    site = request.app[SITE]
    settings, role = site.archive.settings.assistant, role_of(request)
    if not settings.url or (role is Role.VISITOR and not settings.visitors):
        return None
    return Asker(site.tokens.sign(Role.MAINTAINER, f"asker {role.name} {client_of(request)}")[:32])


def _form_values(request: web.Request) -> dict[str, object]:
    site = request.app[SITE]
    return {"limit": site.paste_bytes, "model": _asker(request) and site.archive.settings.assistant.model}


def _errors_by_file(reading: Reading, answer: Answer) -> tuple[ReadPart, list[FoundError]]:
    """The file that holds the first error, and its errors by its own line numbers."""
    if not answer.errors:
        return ReadPart("", ""), []
    part, before = reading.locate(answer.errors[0].line)
    inside = (error for error in answer.errors if reading.locate(error.line)[1] == before)
    return part, [replace(error, line=error.line - before) for error in inside]


def _excerpt(text: str, answer: Answer) -> str | None:
    """What "Write a fix" starts from."""
    if answer.verdict == "answer" or not answer.errors or answer.errors[0].role == "wrapper":
        return None
    error = answer.errors[0]
    return excerpt_of(error, text, _LONGEST_IN_A_LINK) or error.message[:_LONGEST_IN_A_LINK]


async def _answer(request: web.Request, respond: Callable[[Reading, Answer], web.Response]) -> web.Response:
    site = request.app[SITE]
    async with site.question(request) as (turn, take_room):
        reading = await _read(request, turn, take_room)
        started, hints = time.perf_counter(), Hints(misread=reading.misread)
        answer = await site.answerer.answer(
            reading.text, viewer_of(request), reading.errors, hints, compute=turn.compute, asker=_asker(request)
        )
        log_decision("web", "replied", "asked", verdict=answer.verdict, seconds=round(time.perf_counter() - started, 4))
        return await turn.compute(lambda: respond(reading, answer))


async def _read(request: web.Request, turn: WorkTurn, take_room: Callable[[int], None]) -> Reading:
    site = request.app[SITE]
    paste = await read_paste(request, site.paste_bytes, take_room)
    turn.weigh(sum(map(len, paste.texts)))
    text = await turn.compute(lambda: paste_text(paste.texts, request.content_type))
    paste.texts.clear()  # up to 20 MB that the rest does not need
    inputs, most_mb = inputs_of(site.archive), site.paste_bytes / 2**20
    reading = await inputs.read(text, paste.files, most_mb, compute=turn.compute, weigh=turn.weigh)
    if not reading.text or reading.text.isspace():
        nothing = "There is nothing to read. Send a log, an error or a question."
        raise RefusalError(400, " ".join(reading.remarks) or nothing)
    return reading
