"""The settings file. It is read once, at start-up, and passed in. Tokens come from the environment instead."""

import tomllib
from datetime import date
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from bot.settings.chat import ChatSettings, DiscordSettings, SlackSettings
from bot.settings.section import Section
from bot.settings.sync import SyncSettings
from bot.settings.web import WebSettings
from index.defaults import DEFAULT_MIN_CONFIDENCE, DEFAULT_MODEL
from knowledge.decoding import decode_text
from knowledge.problems import SeenitError


class ModelSettings(Section, frozen=True):
    name: Annotated[str, msgspec.Meta(min_length=1)] = DEFAULT_MODEL  # a Hugging Face name, or a folder
    backend: Literal["auto", "onnx", "sentence-transformers"] = "auto"


class AnswerSettings(Section, frozen=True):
    caution: Annotated[float, msgspec.Meta(gt=0, le=1)] = DEFAULT_MIN_CONFIDENCE  # the confidence an `answer` needs
    stale_before: date | None = None  # an older fix is at most a `maybe`
    marked_only: bool = False  # an inferred fix is at most a `maybe`


class LogSettings(Section, frozen=True):
    format: Literal["text", "json"] = "text"
    level: Literal["debug", "info", "warning", "error"] = "info"


class Settings(Section, frozen=True):
    model: ModelSettings = ModelSettings()
    answers: AnswerSettings = AnswerSettings()
    chat: ChatSettings = msgspec.field(default_factory=ChatSettings)
    discord: DiscordSettings = msgspec.field(default_factory=DiscordSettings)
    slack: SlackSettings = msgspec.field(default_factory=SlackSettings)
    sync: SyncSettings = msgspec.field(default_factory=SyncSettings)
    web: WebSettings = msgspec.field(default_factory=WebSettings)
    log: LogSettings = LogSettings()


def load_settings(file: Path) -> Settings:
    """A missing file means the defaults."""
    try:
        return msgspec.convert(tomllib.loads(decode_text(file.read_bytes())), Settings, strict=False)
    except FileNotFoundError:
        return Settings()
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as problem:
        cause = str(problem).replace("`$.", "`")
        raise SeenitError(f"{file}: {cause}. Correct it; docs/settings.md lists every setting.") from problem
