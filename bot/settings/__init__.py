"""The settings file. It is read once, at start-up, and passed in. Tokens come from the environment instead."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bot.settings.answers import AnswerSettings, ModelSettings
from bot.settings.assistant import AssistantSettings
from bot.settings.chat import ChatSettings, DiscordSettings, SlackSettings
from bot.settings.errors import ErrorSettings
from bot.settings.inputs import InputSettings
from bot.settings.log import LogSettings
from bot.settings.mistakes import syntax_mistake, value_mistake
from bot.settings.section import SettingsSection
from bot.settings.sync import SyncSettings
from bot.settings.web import WebSettings
from knowledge.problems import SeenitError
from knowledge.text.decoding import decode_text

_WRITTEN_AS_PATH = re.compile(r"[/\\~.]|[A-Za-z]:")


class Settings(SettingsSection, frozen=True):
    """In the order of the file that `seenit init` writes: what a new operator needs comes first."""

    discord: DiscordSettings = msgspec.field(default_factory=DiscordSettings)
    slack: SlackSettings = msgspec.field(default_factory=SlackSettings)
    chat: ChatSettings = msgspec.field(default_factory=ChatSettings)
    answers: AnswerSettings = msgspec.field(default_factory=AnswerSettings)
    assistant: AssistantSettings = msgspec.field(default_factory=AssistantSettings)
    errors: ErrorSettings = msgspec.field(default_factory=ErrorSettings)
    sync: SyncSettings = msgspec.field(default_factory=SyncSettings)
    web: WebSettings = msgspec.field(default_factory=WebSettings)
    inputs: InputSettings = msgspec.field(default_factory=InputSettings)
    model: ModelSettings = msgspec.field(default_factory=ModelSettings)
    log: LogSettings = msgspec.field(default_factory=LogSettings)


def load_settings(file: Path) -> Settings:
    """A missing file means the defaults."""
    try:
        text = re.sub(r"\r\n?", "\n", decode_text(file.read_bytes())).replace("\N{NO-BREAK SPACE}", " ")
    except FileNotFoundError:
        return Settings()
    try:
        settings = msgspec.convert(tomllib.loads(text), Settings, strict=False)
    except tomllib.TOMLDecodeError as problem:
        raise SeenitError(f"{file}: {syntax_mistake(problem, text)}") from problem
    except msgspec.ValidationError as problem:
        raise SeenitError(f"{file}: {value_mistake(problem, Settings)}") from problem
    except (RecursionError, ValueError) as problem:
        raise SeenitError(f"{file}: a value is too long or nested too deeply. Shorten it.") from problem
    return replace(settings, model=replace(settings.model, name=_located_model(settings.model.name, file)))


def _located_model(name: str, file: Path) -> str:
    """A relative folder starts at the home, so that it is the same model wherever a command is run."""
    written = Path(name)
    with suppress(RuntimeError):  # "~name" for a user who does not exist
        written = written.expanduser()
    folder = file.parent.absolute() / written
    if folder.is_dir():
        return name if written.is_absolute() else str(folder)
    if _WRITTEN_AS_PATH.match(name):
        raise SeenitError(
            f"{file}: `model.name`: there is no folder {folder}. Name the folder that holds the model's files."
        )
    return name
