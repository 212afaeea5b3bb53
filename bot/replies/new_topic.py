"""A link that opens a new forum topic with the error filled in."""

import re
from urllib.parse import quote

from bot.replies.model import MAX_URL_LENGTH, Link, clip, one_line, printable
from knowledge.errors import FoundError

_GITHUB = re.compile(r"(https://github\.com/[^/]+/[^/]+)(?:/issues.*)?")


def _template(forum: str) -> str:
    if "{title}" in forum or "{body}" in forum:
        return forum
    if repository := _GITHUB.fullmatch(forum.rstrip("/")):
        return repository[1] + "/issues/new?title={title}&body={body}"
    return forum.rstrip("/") + "/new-topic?title={title}&body={body}"


def new_topic_link(forum: str, error: FoundError | None) -> Link | None:
    """`forum` is a Discourse site, a GitHub repository, or any address with {title} and {body} in it."""
    for length in range(400, 0, -20):
        title = one_line(error.text, min(80, length)) if error else ""
        message = clip(printable(error.message), length) if error else ""
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", message))])
        body = f"{fence}\n{message}\n{fence}\n" if error else ""
        url = _template(forum).replace("{title}", quote(title, safe="")).replace("{body}", quote(body, safe=""))
        if len(url) <= MAX_URL_LENGTH:
            return Link("Ask on the forum", url)
    return None
