"""The [web] table."""

from typing import Annotated

from msgspec import Meta

from bot.settings.section import SettingsSection


class WebSettings(SettingsSection, frozen=True):
    enabled: Annotated[bool, Meta(description="Serve the web page, the JSON API, /healthz and /metrics.")] = True
    host: Annotated[
        str,
        Meta(min_length=1, description="The address to listen on. Any but a loopback address needs SEENIT_WEB_TOKEN."),
    ] = "127.0.0.1"
    # 0 takes any free port.
    port: Annotated[int, Meta(ge=0, le=65535, description="The port to listen on.")] = 8377
    public: Annotated[bool, Meta(description="Let anyone ask and read public threads, with no token.")] = False
    max_paste_mb: Annotated[float, Meta(gt=0, le=20, description="The largest paste.")] = 20
    asks_per_minute: Annotated[int, Meta(ge=1, description="The most questions from one client.")] = 60
    requests_per_minute: Annotated[int, Meta(ge=1, description="The most requests of any kind from one client.")] = 600
