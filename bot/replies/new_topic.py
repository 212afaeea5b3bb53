"""A link that opens a new forum topic with the error filled in."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from bot.replies.error_line import error_line
from bot.replies.model import MAX_URL_LENGTH, Link, one_line, printable
from knowledge.errors import FoundError
from knowledge.markup.drafts import fenced

_TITLE_LENGTH = 80
_GITHUB = re.compile(r"(https://github\.com/[^/]+/[^/]+)(?:/issues.*)?")


def _template(forum: str) -> str:
    if "{title}" in forum or "{body}" in forum:
        return forum
    if repository := _GITHUB.fullmatch(forum.rstrip("/")):
        return repository[1] + "/issues/new?title={title}&body={body}"
    return forum.rstrip("/") + "/new-topic?title={title}&body={body}"


def _drafts(error: FoundError | None, words: str) -> Iterator[tuple[str, str]]:
    """Titles and bodies, ever shorter. A message may open with its context, so only a whole one is used."""
    if error:
        yield error_line(error.text, _TITLE_LENGTH), fenced(printable(error.message[:MAX_URL_LENGTH])) + "\n"
        for length in range(400, 0, -20):
            yield error_line(error.text, min(length, _TITLE_LENGTH)), fenced(error_line(error.text, length)) + "\n"
    elif words:
        for length in (MAX_URL_LENGTH, *range(400, 0, -20)):
            yield one_line(words, min(length, _TITLE_LENGTH)), printable(words[:length])
    yield "", ""


def new_topic_link(forum: str, error: FoundError | None, words: str = "") -> Link | None:
    """`forum` is a Discourse site, a GitHub repository, or any address with {title} and {body} in it.

    `words` are a question with no error in it, already masked.
    """
    template = _template(forum)
    for title, body in _drafts(error, words):
        url = template.replace("{title}", quote(title, safe="")).replace("{body}", quote(body, safe=""))
        if len(url) <= MAX_URL_LENGTH:
            return Link("Ask on the forum", url)
    return None
