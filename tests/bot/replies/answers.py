"""Answers made by hand, for what no search would give on demand."""

from datetime import UTC, datetime

from msgspec.structs import replace

from bot.replies import Quote
from index.results import Answer, Match, ScoredFix
from knowledge.errors import FoundError
from knowledge.fixes import Fix
from tests.samples import SITE

URL = f"{SITE}/t/topic/1"
WRITTEN, NOW = datetime(2023, 5, 4, tzinfo=UTC), datetime(2025, 6, 1, tzinfo=UTC)


def error_of(text="a.c:1:1: error: it broke", **fields):
    return FoundError(**{"line": 1, "text": text, "message": text, "tool": "gcc", "signature": "s"} | fields)


def fix_of(text="Add the flag.", **fields):
    known = {
        "post_number": 2,
        "key": "k",
        "kind": "thread",
        "title": "",
        "accepted": True,
        "url": f"{URL}/2",
        "created_at": WRITTEN,
    }
    return Fix(**known | {"text": text, "author": "ben"} | fields)


def match_of(fix=None, **fields):
    known = {"key": "k", "title": "It broke", "url": URL, "kind": "thread", "confidence": 0.9, "same_problem": 0.9}
    return Match(**known | {"fix": fix} | fields)


def offered_from(match):
    if match.fix is None:
        return None
    source = {"key": match.key, "title": match.title, "thread_url": match.url, "kind": match.kind}
    return replace(ScoredFix.of(match.fix, match.confidence), **source, version_gap=match.version_gap)


def answer_of(verdict, *matches, error=error_of(), **fields):  # noqa: B008
    suggestions = list(matches) if verdict == "maybe" else []
    fixes = list(filter(None, map(offered_from, matches)))[
        : {
            "answer": 1,
            "maybe": 3,
        }.get(verdict, 0)
    ]
    fields = {"fixes": fixes} | fields
    errors = [error] if error else []
    return Answer(verdict=verdict, reason="", errors=errors, matches=list(matches), suggestions=suggestions, **fields)


def rows_of(reply):
    return [part.text for block in reply.blocks for part in (block.parts if isinstance(block, Quote) else [block])]
