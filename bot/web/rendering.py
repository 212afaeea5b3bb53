"""The templates, and the helpers that they call."""

import base64
import hashlib
from functools import cache
from importlib import resources
from urllib.parse import urlencode

import jinja2
from markupsafe import Markup

from bot.replies.labels import fix_label, is_accepted, offered_label, state_in_list, support
from bot.replies.model import printable
from bot.reports.confirming import mark_of
from bot.reports.formatting import (
    RESPONSES,
    chat_judgements_in_words,
    counted,
    day,
    duration,
    notes_in_words,
    percent,
    standing_in_words,
)
from bot.reports.report import ErrorReport
from bot.web.markdown import post_html
from knowledge.notes.editing import error_of, version_of
from knowledge.text.addresses import is_web_address
from knowledge.text.edits import words_digest


def address(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value is not None}
    return f"{path}?{urlencode(given)}" if given else path


def _printable(value: object) -> object:
    """Autoescaping leaves control characters in, and some of them turn the writing round."""
    return printable(value) if type(value) is str else value


@cache
def asset(name: str) -> str:
    return resources.files("bot.web").joinpath("static", name).read_text("utf-8")


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("bot.web"),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    environment.filters.update(post=post_html, counted=counted, day=day, duration=duration, percent=percent)
    environment.tests.update(web_address=is_web_address)
    helpers = (
        address,
        chat_judgements_in_words,
        error_of,
        fix_label,
        is_accepted,
        mark_of,
        notes_in_words,
        offered_label,
        standing_in_words,
        state_in_list,
        support,
        version_of,
        words_digest,
    )
    environment.globals.update({helper.__name__: helper for helper in helpers}, responses=RESPONSES)
    return environment


def report_file(report: ErrorReport) -> str:
    """One page that needs no server and loads nothing."""
    style = asset("style.css")
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return templates().get_template("report_file.html").render(report=report, style=Markup(style), style_digest=digest)
