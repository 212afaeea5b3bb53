"""From the model's reply, which is untrusted, to fixes."""

import hashlib
import re
from typing import Annotated

import msgspec
from msgspec.structs import replace

from index.assistant.client import ModelError
from index.assistant.request import ModelRequest
from index.results import ScoredFix
from knowledge.fixes import Fix, Resolution
from knowledge.fixes.model import GENERATED_KEY
from knowledge.fixes.spans import fix_at
from knowledge.text.addresses import is_loopback
from knowledge.text.secrets import mask_secrets

Percentage = Annotated[float, msgspec.Meta(ge=0, le=100)]
_MOST_QUOTES = 3
_LONGEST_SUGGESTION, _LONGEST_TITLE = 1150, 100
_LABELLED_LINK = re.compile(r"!?\[([^\[\]\n]{0,200})\]\(([^\s)]{1,2000})\)")
_ADDRESS = re.compile(
    r"(?:\b[a-z][a-z0-9+]{1,10}://|\bwww\.|(?<![\w./-])(?=[\w.-]{1,80}\.(?:com|org|net|io|dev|app|xyz|ru|cn|gg|me)/))"
    r"(?P<host>[^\s/:<>()`\"']*)[^\s<>()`\"']*",
    re.IGNORECASE,
)


class _Pick(msgspec.Struct):
    first: int
    last: int
    chance: Percentage


class _Suggestion(msgspec.Struct):
    text: str
    chance: Percentage
    title: str = ""
    source: int = 0


class _ModelReply(msgspec.Struct):
    quotes: list[_Pick]
    suggestion: _Suggestion | None = None


def fixes_in(reply: str, request: ModelRequest) -> list[ScoredFix]:
    """With the chances that the model states. Raises ModelError for another shape, or for lines that are not there."""
    said = reply.rpartition("</think>")[2]
    try:
        read = msgspec.json.decode(said[said.find("{") : said.rfind("}") + 1], type=_ModelReply)
    except (msgspec.DecodeError, RecursionError):
        raise ModelError("malformed", "its reply does not have the shape that was asked for") from None
    written = _generated(read.suggestion, request) if read.suggestion and request.writes else None
    quotes = [_quote(pick, request) for pick in read.quotes[:_MOST_QUOTES]]
    return [*quotes, *([written] if written else [])]


def _quote(pick: _Pick, request: ModelRequest) -> ScoredFix:
    """The words are cut from the post itself, so nobody is misquoted."""
    if not 1 <= pick.first <= pick.last <= len(request.lines):
        raise ModelError("malformed", "it named lines that it was not given")
    fix, thread, (start, _), _ = request.lines[pick.first - 1]
    if thread and (post := thread.post(fix.post_number)):
        picked = request.lines[pick.first - 1 : pick.last]
        end = max(line.span[1] for line in picked if line.thread is thread and line.fix.post_number == post.number)
        if (start, end) != fix.span:
            fix = fix_at(thread, post, start, end, Resolution(fix=None, solved=0.0, passages=(fix,)))
    return replace(ScoredFix.of(fix, pick.chance / 100), picked=True)


def _generated(suggestion: _Suggestion, request: ModelRequest) -> ScoredFix | None:
    """None where it needs an address that no source gave, since without that it may not work."""
    given = {_bare(found[0]) for line in request.lines for found in _ADDRESS.finditer(line.text)}

    def is_given(found: re.Match[str]) -> bool:
        return _bare(found[0]) in given or is_loopback(found["host"])

    if not 0 < len(suggestion.text.strip()) <= _LONGEST_SUGGESTION:
        return None
    text = _LABELLED_LINK.sub(lambda link: link[0] if _bare(link[2]) in given else link[1], suggestion.text.strip())
    if not all(map(is_given, _ADDRESS.finditer(text))):
        return None
    text, title = mask_secrets(text), mask_secrets(_ADDRESS.sub("", " ".join(suggestion.title[:400].split())))
    sources = request.sources
    cited = sources[suggestion.source - 1].posts[0][0].fix if 1 <= suggestion.source <= len(sources) else None
    cited = cited if cited and cited.thread_url else None
    fix = Fix(
        text=text,
        key=GENERATED_KEY + hashlib.sha256(text.encode()).hexdigest()[:20],
        kind="generated",
        title=cited.title if cited else title[:_LONGEST_TITLE],
        url=cited.thread_url if cited else None,
        thread_url=cited.thread_url if cited else None,
    )
    return replace(ScoredFix.of(fix, suggestion.chance / 100), picked=True)


def _bare(address: str) -> str:
    return address.rstrip(".,;:!?*/")
