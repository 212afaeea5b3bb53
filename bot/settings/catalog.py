"""Every setting with its explanation, read from the fields of `Settings`."""

import json
from dataclasses import dataclass
from typing import get_args

from msgspec import Meta, structs, to_builtins

from bot.settings import Settings
from bot.settings.section import FIRST, SettingsSection


@dataclass(frozen=True)
class Setting:
    name: str
    explanation: str
    default: str | None  # as TOML, which cannot write "unset"
    example: str | None  # as TOML
    bounds: str  # of a number, in words


def settings_by_table() -> dict[str, list[Setting]]:
    return {table: _settings_of(section) for table, section in structs.asdict(Settings()).items()}


def _settings_of(section: SettingsSection) -> list[Setting]:
    fields = sorted(structs.fields(section), key=lambda field: _meta(field).extra != FIRST)
    return [_setting(section, field) for field in fields]


def _setting(section: SettingsSection, field: structs.FieldInfo) -> Setting:
    meta, default = _meta(field), getattr(section, field.name)
    return Setting(
        field.name,
        meta.description or "",
        default=None if default is None else json.dumps(to_builtins(default)),
        example=meta.examples[0] if meta.examples else section.examples.get(field.name),
        bounds=_bounds(field),
    )


def _bounds(field: structs.FieldInfo) -> str:
    words = {"gt": "above", "ge": "from", "le": "up to"}
    limits = ((word, getattr(meta, name, None)) for meta in get_args(field.type) for name, word in words.items())
    return " ".join(f"{word} {limit:,}" for word, limit in limits if limit is not None).replace(" up to", " to")


def _meta(field: structs.FieldInfo) -> Meta:
    for meta in get_args(field.type):
        if isinstance(meta, Meta) and meta.description:
            return meta
    raise TypeError(f"The setting {field.name} needs Annotated[..., Meta(description=...)].")
