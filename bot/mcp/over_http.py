"""Streamable HTTP inside aiohttp. The SDK speaks ASGI, and with no sessions each request gets one JSON reply."""

import asyncio
from collections.abc import MutableMapping
from typing import Any

from aiohttp import web
from mcp.server import MCPServer
from mcp.server.transport_security import TransportSecuritySettings

# The web front end has checked the token, the host and the origin already.
_CHECKED = TransportSecuritySettings(enable_dns_rebinding_protection=False)
_UNPACKED_ALREADY = (b"content-length", b"content-encoding")


async def respond(server: MCPServer, request: web.Request, body: bytes) -> web.Response:
    headers = [(name.lower(), value) for name, value in request.raw_headers if name.lower() not in _UNPACKED_ALREADY]
    scope = {"type": "http", "method": request.method, "path": request.path, "query_string": b"", "headers": headers}
    incoming: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
    incoming.put_nowait({"type": "http.request", "body": body})
    sent: list[MutableMapping[str, Any]] = []

    async def send(message: MutableMapping[str, Any]) -> None:
        sent.append(message)

    server.streamable_http_app(json_response=True, stateless_http=True, transport_security=_CHECKED)
    manager = server.session_manager  # the one that was just made
    async with manager.run():
        await manager.handle_request(scope, incoming.get, send)
    start, *parts = sent
    return web.Response(
        status=start["status"],
        headers=[(name.decode(), value.decode()) for name, value in start["headers"]],
        body=b"".join(part.get("body", b"") for part in parts),
    )
