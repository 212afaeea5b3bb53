"""An OpenAI-compatible server whose model does as a test tells it."""

import asyncio
import json
import re

from aiohttp import web
from msgspec.structs import replace

from bot.settings.assistant import AssistantSettings
from tests.fakes.sites import FakeSite


def saying(quote=None, suggestion=None, chance=97, source=0):
    """A model that picks the line that holds the words `quote`, if there is one, and writes `suggestion`."""

    def reply(material):
        lines = re.findall(rf"^(\d+)\| .*{re.escape(quote)}", material, re.MULTILINE) if quote else []
        quotes = [{"first": int(line), "last": int(line), "chance": chance} for line in lines[:1]]
        written = suggestion and {"title": "A problem", "text": suggestion, "source": source, "chance": chance}
        return json.dumps({"quotes": quotes, "suggestion": written})

    return reply


class FakeModel(FakeSite):
    def __init__(self):
        super().__init__()
        self.reply = saying()  # from the user message to the model's text
        self.delay = 0
        self.refuses = ()  # fields of a request
        self.prompt_tokens = None
        self.bodies = []
        self.at_once = self.most_at_once = 0

    def routes(self):
        return [web.post("/v1/chat/completions", self._complete)]

    @property
    def read(self):
        """What the model was given besides its instructions, by request."""
        return [body["messages"][-1]["content"] for body in self.bodies]

    def serve(self, archive, **settings):
        """Makes it the archive's model, without the test."""
        assistant = AssistantSettings(**{"url": f"{self.origin}/v1", "model": "fake", "check": False} | settings)
        archive.settings = replace(archive.settings, assistant=assistant)

    async def _complete(self, request):
        self.bodies.append(body := await request.json())
        for field in set(self.refuses) & set(body):
            message = f"Unsupported parameter: '{field}' is not supported with this model."
            return web.json_response({"error": {"message": message, "param": field}}, status=400)
        material = body["messages"][-1]["content"]
        self.at_once += 1
        self.most_at_once = max(self.most_at_once, self.at_once)
        try:
            await asyncio.sleep(self.delay)
        finally:
            self.at_once -= 1
        usage = {"prompt_tokens": self.prompt_tokens or len(json.dumps(body["messages"])) // 3, "completion_tokens": 20}
        choice = {"message": {"role": "assistant", "content": self.reply(material)}, "finish_reason": "stop"}
        return web.json_response({"choices": [choice], "usage": usage})
