"""One call to an OpenAI-compatible server, whichever of their dialects it speaks."""

import asyncio
import ssl
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

import msgspec

from knowledge.problems import SeenitError

Failure = Literal["timeout", "unreachable", "refused", "too long", "malformed"]
# Far more than a reply needs, since a model that thinks first spends the same allowance on it.
_MOST_REPLY_TOKENS = 4000
# What to send in place of a field that a server refuses by name.
_INSTEAD_OF = {"max_tokens": "max_completion_tokens", "max_completion_tokens": None, "response_format": None}
_TOO_LONG = "the request does not fit the model's context. Raise it on the server, or lower `context` under [assistant]"
_REMEDIES = {
    401: "Check SEENIT_ASSISTANT_KEY",
    402: "The account has no credit",
    403: "Check SEENIT_ASSISTANT_KEY",
    404: "Check `model`, and that `url` ends as the server's docs say, mostly in /v1",
}


class ModelError(SeenitError):
    """Its text holds nothing that the server said, since that may repeat the question or the key."""

    def __init__(self, failure: Failure, cause: str) -> None:
        super().__init__(f"The language model gave no answer: {cause}.")
        self.failure = failure


class Completion(NamedTuple):
    text: str
    prompt_tokens: int  # 0 where the server does not count
    reply_tokens: int


class _Said(msgspec.Struct):
    content: str | None = None


class _Generated(msgspec.Struct):
    message: _Said
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completed(msgspec.Struct):
    choices: list[_Generated]
    usage: _Usage | None = None


class ModelServer:
    def __init__(self, url: str, model: str, key: str | None) -> None:
        self._url, self._model, self._key = url, model, key
        self._refused: set[str] = set()

    async def complete(
        self, request: Mapping[str, Any], tokens: int, seconds: float, turns: asyncio.Semaphore
    ) -> Completion:
        """`request` has the messages and the reply's format, and `tokens` is our estimate of it. Raises ModelError."""
        tls = await asyncio.to_thread(_load_client)
        try:
            async with asyncio.timeout(seconds), turns:
                return _completion(await self._post(request, tls), tokens)
        except TimeoutError:
            cause = f"it took over {seconds:g} seconds. Raise `timeout` under [assistant], or use a smaller model"
            raise ModelError("timeout", cause) from None

    def _body(self, request: Mapping[str, Any]) -> dict[str, Any]:
        body = {"model": self._model, **request, "max_tokens": _MOST_REPLY_TOKENS}
        for field, instead in _INSTEAD_OF.items():
            if field in self._refused and field in body:
                value = body.pop(field)
                body |= {instead: value} if instead else {}
        return body

    async def _post(self, request: Mapping[str, Any], tls: ssl.SSLContext) -> bytes:
        import openai

        # The library would send what OPENAI_* variables hold to whichever server is set.
        headers = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project"], openai.Omit())
        async with openai.AsyncOpenAI(
            base_url=self._url,
            api_key=self._key or "none",
            timeout=None,
            default_headers=headers,  # type: ignore[arg-type]
            http_client=openai.DefaultAsyncHttpxClient(verify=tls, follow_redirects=False),
        ) as client:
            while True:
                body = self._body(request)
                try:
                    return await client.post("/chat/completions", body=body, cast_to=bytes)
                except openai.APIStatusError as problem:
                    said, status = problem.response.text, problem.status_code
                    named = [field for field in _INSTEAD_OF if field in body and field in said]
                    if status in (400, 422) and named:
                        self._refused.add(named[0])
                    elif status in (400, 413) and "context" in said:
                        raise ModelError("too long", _TOO_LONG) from None
                    else:
                        remedy = _REMEDIES.get(status, "Its own log may say why")
                        raise ModelError("refused", f"the server answered {status}. {remedy}") from None
                except openai.APIConnectionError:
                    raise ModelError("unreachable", "its server cannot be reached. Start it, or mend `url`") from None


@cache
def _load_client() -> ssl.SSLContext:
    """Half a second of imports and certificates, which the event loop must not wait for."""
    import httpx2
    import openai

    openai.DefaultAsyncHttpxClient(verify=(tls := httpx2.create_ssl_context()))
    return tls


def _completion(body: bytes, tokens: int) -> Completion:
    try:
        completed = msgspec.json.decode(body, type=_Completed)
        first, usage = completed.choices[0], completed.usage or _Usage()
    except (msgspec.DecodeError, IndexError, UnicodeDecodeError):
        raise ModelError("malformed", "the server's reply is no chat completion. Check `url`") from None
    # Some servers silently drop the beginning of a prompt that is too long, and with it our instructions.
    if usage.prompt_tokens and usage.prompt_tokens < tokens / 2:
        raise ModelError("too long", _TOO_LONG)
    if first.finish_reason == "length" or not first.message.content:
        raise ModelError("malformed", "its reply was empty or cut short")
    return Completion(first.message.content, usage.prompt_tokens or 0, usage.completion_tokens or 0)
