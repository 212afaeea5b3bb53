"""The log of a running bot: one line a record, as text or JSON, with no token and no message's text."""

import json
import logging
import re
import sys
import traceback
from collections.abc import Mapping
from datetime import UTC, datetime

from bot.core.decision_log import CALL_LOGGER, DECISION_LOGGER
from knowledge.problems import SeenitError
from knowledge.text.secrets import mask_credentials, mask_secrets

_OUR_LOGGERS = ("bot", "index", "knowledge", "seenit")
_SECRET_VARIABLE = re.compile(r"(?:SEENIT|DISCORD|SLACK|DISCOURSE|GITHUB|GH|HF)_\w*(?:TOKEN|SECRET|KEY)")
# Discord's interaction tokens, Slack's response URLs and its socket tickets are parts of addresses.
_SECRET_IN_ADDRESS = re.compile(r"(/(?:webhooks|interactions|commands|actions)/\w+/|[?&]ticket=)[^\s'\"]+")
_PAYLOAD = re.compile(r"(?:[{\n]|\b(?:message|body|text|payload|data)\s*[:=]).*", re.DOTALL)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
_BARE_VALUE = re.compile(r"[\w.:/@+-]+", re.ASCII)
_HIDDEN = "[hidden]"


class LineFormatter(logging.Formatter):
    def __init__(self, style: str, environment: Mapping[str, str]) -> None:
        super().__init__()
        self._as_json = style == "json"
        values = (value.strip("\"' \r\n") for name, value in environment.items() if _SECRET_VARIABLE.fullmatch(name))
        self._secrets = sorted((value for value in values if len(value) >= 6), key=len, reverse=True)
        folders = (environment.get(name, "").rstrip("/\\") for name in ("SEENIT_HOME", "HOME", "USERPROFILE"))
        self._own_folder = re.compile(rf"({'|'.join(map(re.escape, filter(None, folders))) or '(?!)'})(?![\w@-]|\.\w)")

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        message = self._without_secrets(record.getMessage())
        if record.name.partition(".")[0] not in _OUR_LOGGERS:
            message = _PAYLOAD.sub("…", message)[:300]  # The chat libraries quote whole events.
        fields = {
            name: value if isinstance(value, int | float) else self._without_secrets(str(value))
            for name, value in getattr(record, "fields", {}).items()
            if value is not None
        }
        problem = record.exc_info[1] if record.exc_info else None
        trace = [self._without_secrets(line) for line in _describe(problem)]
        if self._as_json:
            head = {"time": time, "level": record.levelname.lower(), "logger": record.name, "event": message}
            return json.dumps(head | fields | head | ({"exception": trace} if trace else {}))
        pairs = "".join(f" {name}={_spelled(value)}" for name, value in fields.items())
        lines = [f"{time} {record.levelname:<7} {record.name}: {message}{pairs}", *(f"    {line}" for line in trace)]
        return "\n".join(_UNPRINTABLE.sub(" ", line) for line in lines)

    def _without_secrets(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, _HIDDEN)
        # Masking hides whose home a path is in, but operators must be able to follow their own.
        parts = self._own_folder.split(mask_credentials(_SECRET_IN_ADDRESS.sub(rf"\1{_HIDDEN}", text)))
        parts[::2] = map(mask_secrets, parts[::2])
        return "".join(parts)


def _spelled(value: object) -> str:
    return value if isinstance(value, str) and _BARE_VALUE.fullmatch(value) else json.dumps(value)


def _describe(problem: BaseException | None) -> list[str]:
    """Types and places. An exception's own text is left out, unless it cannot quote what was being read."""
    lines: list[str] = []
    seen = set()
    while problem is not None and id(problem) not in seen:
        seen.add(id(problem))
        said = problem if isinstance(problem, SeenitError | ImportError | OSError) else None
        lines.append(f"{'caused by ' * bool(lines)}{type(problem).__qualname__}{f': {said}' if said else ''}")
        frames = traceback.extract_tb(problem.__traceback__)[-12:]
        lines += [f"  {frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
        problem = problem.__cause__ or (None if problem.__suppress_context__ else problem.__context__)
    return lines


def set_up_logging(style: str, level: str, environment: Mapping[str, str]) -> None:
    """Libraries stay at warnings whatever the level, since below that they log what people wrote."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(LineFormatter(style, environment))
    handler.setLevel(level.upper())
    handler.addFilter(lambda record: record.levelno >= logging.WARNING or record.name.partition(".")[0] in _OUR_LOGGERS)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # A full disk under the log must not print a record's arguments.
    for name in _OUR_LOGGERS:
        logging.getLogger(name).setLevel(level.upper())
    for name in (DECISION_LOGGER, CALL_LOGGER):
        logging.getLogger(name).setLevel(logging.INFO)  # The metrics count these at any level.
