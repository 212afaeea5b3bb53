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
    notes_off: Annotated[
        tuple[str, ...],
        Meta(
            description="Built-in notes and packages never to offer. `seenit ask --explain` prints their names.",
            examples=['["system-port-in-use", "package/libssl-dev"]'],
        ),
    ] = ()

    def __post_init__(self) -> None:
        if self.notes_off:
            from knowledge.notes.builtin.cues import cue_table

            slugs = {note.slug for note in cue_table().notes}
            if unknown := [name for name in self.notes_off if name not in slugs and not name.startswith("package/")]:
                raise ValueError(
                    f"notes_off names {unknown[0]!r}, which is no built-in note. "
                    "`seenit ask --explain` prints the name of each that it offers"
                )
