"""The [web] table."""

from typing import Annotated

from msgspec import Meta

from bot.settings.section import Section


class WebSettings(Section, frozen=True):
    enabled: bool = True
    host: Annotated[str, Meta(min_length=1)] = "127.0.0.1"  # any but a loopback address needs SEENIT_WEB_TOKEN
    port: Annotated[int, Meta(ge=0, le=65535)] = 8377  # 0: any free one
    max_paste_mb: Annotated[float, Meta(gt=0, le=20)] = 20
    asks_per_minute: Annotated[int, Meta(ge=1)] = 60  # for each client
    requests_per_minute: Annotated[int, Meta(ge=1)] = 600  # for each client, of any kind
