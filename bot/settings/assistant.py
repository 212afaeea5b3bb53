"""The [assistant] table."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta

from bot.settings.section import SettingsSection
from knowledge.text.addresses import is_web_address


class AssistantSettings(SettingsSection, frozen=True):
    url: Annotated[
        str | None,
        Meta(
            description="A language model's OpenAI-compatible server. Its key, if it needs one, is read from "
            "SEENIT_ASSISTANT_KEY. With none set, no question leaves the machine.",
            examples=['"http://localhost:11434/v1"'],
        ),
    ] = None
    model: Annotated[str | None, Meta(description="The model's name on that server.", examples=['"NAME"'])] = None
    writes: Annotated[
        Literal["never", "asked", "always"],
        Meta(description='When it may add a suggestion of its own: "never", for someone who "asked", or "always".'),
    ] = "asked"
    check: Annotated[bool, Meta(description="Use the model only once it has passed seenit's own short test.")] = True
    private: Annotated[
        bool, Meta(description="Also send it questions and threads from private channels and direct messages.")
    ] = False
    context: Annotated[
        int, Meta(ge=2048, le=32768, description="The tokens that a request and its reply may take together.")
    ] = 4096
    timeout: Annotated[
        float, Meta(gt=0, le=600, description="The seconds after which the asker gets the reply without it.")
    ] = 60
    per_day: Annotated[int, Meta(ge=0, description="The most calls in a day.")] = 1000
    per_person: Annotated[int, Meta(ge=0, description="The most calls for one member in a day.")] = 20
    at_once: Annotated[int, Meta(ge=1, le=64, description="The most calls at one time.")] = 4
    turns: Annotated[
        int, Meta(ge=0, le=10, description="How often it responds in one conversation before a helper takes over.")
    ] = 3
    visitors: Annotated[bool, Meta(description="Also use it for visitors of the public page, who have no token.")] = (
        False
    )

    def __post_init__(self) -> None:
        if self.url and (not is_web_address(self.url) or urlsplit(self.url).username is not None):
            raise ValueError("url must be an address such as http://localhost:11434/v1, and hold no login")
        if self.url and not self.model:
            raise ValueError("with a url, also set model to the model's name on that server")
