from typing import ClassVar

from msgspec import Struct

# As a field's `extra`: list it ahead of the fields that its table inherits.
FIRST = {"first": True}


class SettingsSection(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of the settings file. An unknown key is refused, since it is most likely a misspelt one.

    Each field carries `Meta(description=...)`, and `examples=[TOML]` where its default does not show how to write
    one. The file that `seenit init` writes and the settings reference are made from those.
    """

    examples: ClassVar[dict[str, str]] = {}  # for inherited fields that each table writes its own way
