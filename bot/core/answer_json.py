"""The JSON form of answers. It is public: fields may be added, but never renamed or dropped."""

from datetime import datetime
from typing import TYPE_CHECKING

import msgspec

from knowledge.errors import FoundError

if TYPE_CHECKING:
    from index.results import Answer, Match, ScoredFix
    from knowledge.fixes import Fix

Json = dict[str, object]


def _moment(moment: datetime | None) -> str | None:
    return moment.isoformat().replace("+00:00", "Z") if moment else None


def error_json(error: FoundError) -> Json:
    return {
        "line": error.line,
        "text": error.text,
        "tool": error.tool,
        "message": error.message,
        "code": error.code,
        "names": list(error.names),
        "role": error.role,
        "signature": error.signature,
        "repeats": error.repeats,
    }


def fix_json(fix: "Fix | None") -> Json | None:
    if fix is None:
        return None
    return {
        "post_number": fix.post_number,
        "url": fix.url,
        "author": fix.author,
        "created_at": _moment(fix.created_at),
        "text": fix.text,
        "kind": "accepted" if fix.accepted else "inferred",
        "probability": 1.0 if fix.accepted else round(fix.chance, 3),
        "shortened": fix.shortened,
        "licence": fix.licence,
        "follow_up": msgspec.to_builtins(fix.follow_up),
        "leads_to": fix_json(fix.leads_to),
    }


def match_json(match: "Match", *, explain: bool = False) -> Json:
    fields: Json = {
        "url": match.url,
        "title": match.title,
        "confidence": round(match.confidence, 3),
        "same_problem": round(match.same_problem, 3),
        "kind": match.kind,
        "created_at": _moment(match.created_at),
        "replies": match.reply_count,
        "version_gap": msgspec.to_builtins(match.version_gap),
        "fix": fix_json(match.fix),
    }
    if explain:
        fields["explanation"] = {part: round(weight, 2) for part, weight in match.reasons.items()}
    return fields


def offered_json(fix: "ScoredFix") -> Json:
    return {
        "text": fix.whole_text,
        "kind": fix.kind,
        "confidence": round(fix.confidence, 3),
        "title": fix.title,
        "url": fix.url,
        "author": fix.author,
        "created_at": _moment(fix.created_at),
        "licence": fix.licence,
        "accepted": fix.accepted,
        "backing": fix.backing,
        "shortened": fix.shortened,
        "threads": fix.threads,
        "systems": list(fix.systems),
    }


def answer_json(answer: "Answer", *, explain: bool = False) -> Json:
    return {
        "verdict": answer.verdict,
        "reason": answer.reason,
        "errors": [error_json(error) for error in answer.errors],
        "fixes": [offered_json(part) for fix in answer.fixes for part in (fix, fix.leads_to) if part],
        "alternatives": [offered_json(fix) for fix in answer.alternatives],
        "matches": [match_json(match, explain=explain) for match in answer.matches],
        "links": [match.url for match in answer.suggestions if match.url],
        "assisted": answer.assisted,
        "indexing": answer.indexing,
    }
