"""A stand-in for a model's server, which records seenit's exact requests and plays back the answers to them."""

import hashlib
import json
from pathlib import Path

from aiohttp import web

from tests.fakes.sites import FakeSite


def name_of(messages: list[dict]) -> str:
    return hashlib.sha256(json.dumps(messages).encode()).hexdigest()[:12] + ".json"


class Relay(FakeSite):
    """Writes requests to FOLDER/requests/NAME.json, and replies with FOLDER/answers/NAME.json once that is there."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._requests, self._answers = folder / "requests", folder / "answers"
        for part in (self._requests, self._answers):
            part.mkdir(parents=True, exist_ok=True)

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/v1/chat/completions", self._complete)]

    async def _complete(self, request: web.Request) -> web.Response:
        body = await request.json()
        name = name_of(body["messages"])
        (self._requests / name).write_text(json.dumps(body), "utf-8")
        if not (answer := self._answers / name).exists():
            return web.json_response({"error": {"message": "recorded, and not answered yet"}}, status=404)
        return web.json_response({"choices": [{"message": {"content": answer.read_text("utf-8")}}]})
