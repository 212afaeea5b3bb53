"""The JSON of the replay and the report. It is public: fields may be added, but never renamed or dropped."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from bot.core.answer_json import Json, fix_json, offered_json
from bot.replay.review import Review
from bot.reports.listed_thread import ListedThread
from bot.reports.report import ErrorReport
from index.results import ScoredFix


def replay_json(review: Review) -> Json:
    return _fields(review.summary()) | {"answers": _plain(review.cases(review.answered()))}


def report_json(report: ErrorReport) -> Json:
    return _fields(report)


def _fields(value: Struct) -> Json:
    return {name: _plain(field) for name, field in asdict(value).items()}


def _plain(value: object) -> object:
    """A fix has the same form here as in an answer."""
    match value:
        case ListedThread():
            return _fields(replace(value, fix=None)) | {"fix": fix_json(value.fix)}
        case ScoredFix():
            return offered_json(value)
        case Struct():
            return _fields(value)
        case list():
            return [_plain(item) for item in value]
    return value
