"""The [inputs] table."""

from typing import Annotated

from msgspec import Meta

from bot.settings.section import SettingsSection
from knowledge.text.addresses import is_web_address


class InputSettings(SettingsSection, frozen=True):
    screenshots: Annotated[bool, Meta(description="Read the text in screenshots. It needs the extra `ocr`.")] = True
    max_megapixels: Annotated[float, Meta(gt=0, le=80, description="The largest screenshot.")] = 20
    screenshot_queue: Annotated[
        int, Meta(ge=1, le=100, description="Screenshots that may wait to be read. Past that, askers are told so.")
    ] = 8
    github_links: Annotated[
        bool,
        Meta(description="Open links to gists, and to Actions runs of the public repositories that seenit follows."),
    ] = True
    paste_sites: Annotated[
        tuple[str, ...],
        Meta(
            description="Paste sites whose links are opened, each as the address of a paste's plain text, with {id} "
            "in place of its id. There are none by default.",
            examples=['["https://pastebin.com/raw/{id}", "https://dpaste.com/{id}.txt", "https://bpa.st/raw/{id}"]'],
        ),
    ] = ()

    def __post_init__(self) -> None:
        for site in self.paste_sites:
            if not is_web_address(site) or "{id}" not in site.split("/", 3)[-1] or site.count("{id}") != 1:
                raise ValueError(
                    "each of paste_sites must be an address with {id} in its path, such as "
                    "https://pastebin.com/raw/{id}"
                )
            if site.count("/") < 3 or "@" in site.split("/")[2]:
                raise ValueError("an address in paste_sites must start with its host alone, and hold no login")
