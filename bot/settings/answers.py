"""The [answers] and [model] tables."""

from datetime import date
from typing import Annotated, Literal

from msgspec import Meta

from bot.settings.section import SettingsSection
from index.defaults import DEFAULT_MIN_CONFIDENCE, DEFAULT_MODEL


class ModelSettings(SettingsSection, frozen=True):
    name: Annotated[
        str,
        Meta(
            min_length=1,
            description="The embedding model: a Hugging Face name, or a folder. Changing it builds the index again.",
        ),
    ] = DEFAULT_MODEL
    backend: Annotated[
        Literal["auto", "onnx", "sentence-transformers"],
        Meta(description='"auto", "onnx", or "sentence-transformers", which needs the extra `models`.'),
    ] = "auto"


class AnswerSettings(SettingsSection, frozen=True):
    caution: Annotated[
        float,
        Meta(
            gt=0,
            le=1,
            description="The confidence that an answer needs. Higher is quieter. `seenit replay` shows the effect.",
        ),
    ] = DEFAULT_MIN_CONFIDENCE
    stale_before: Annotated[
        date | None, Meta(description="A fix older than this is never called an answer.", examples=["2022-01-01"])
    ] = None
    marked_only: Annotated[
        bool, Meta(description="A fix from a thread is called an answer only if a person marked it.")
    ] = False
    builtin_unprompted: Annotated[
        bool, Meta(description="Built-in notes and packages may answer someone who did not ask.")
    ] = True
