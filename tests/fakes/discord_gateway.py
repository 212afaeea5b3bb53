"""The fake's gateway: sessions, heartbeats, and the replay of what a resumed session missed."""

import asyncio
import contextlib
import json
import secrets

from aiohttp import WSMsgType, web

MESSAGE_CONTENT = 1 << 15


class Session:
    def __init__(self, intents):
        self.id, self.intents = secrets.token_hex(8), intents
        self.events, self.socket, self.transport, self.confirmed = [], None, None, 0

    async def send(self, frame):
        if self.socket is not None and not self.socket.closed:
            with contextlib.suppress(ConnectionError):
                await self.socket.send_str(json.dumps(frame))

    async def dispatch(self, name, data):
        # A copy, since a message may be edited before it is replayed.
        self.events.append({"op": 0, "t": name, "s": len(self.events) + 1, "d": json.loads(json.dumps(data))})
        await self.send(self.events[-1])


class Gateway:
    def __init__(self, world):
        self.world = world
        self.sessions = {}  # by shard
        self.identifies = self.resumes = self.heartbeats = 0
        self.heartbeat_interval = 41_250

    def session_for(self, guild_id):
        return self.sessions.get((int(guild_id or 0) >> 22) % self.world.shards)

    async def dispatch(self, name, data):
        if session := self.session_for(data.get("guild_id")):
            await session.dispatch(name, data)

    async def delivered(self):
        """Returns when the client has taken in every event so far."""
        async with asyncio.timeout(10):
            for session in self.sessions.values():
                wanted = len(session.events)
                while session.confirmed < wanted:
                    await session.send({"op": 1, "d": None})
                    for _ in range(100):
                        if session.confirmed < wanted:
                            await asyncio.sleep(0.002)

    async def ask_to_reconnect(self):
        for session in self.sessions.values():
            await session.send({"op": 7, "d": None})
            session.socket = None

    def drop(self):
        """Cuts every connection with no goodbye."""
        for session in self.sessions.values():
            session.socket = None
            session.transport.abort()

    async def handle(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": self.heartbeat_interval}})
        session = None
        async for frame in socket:
            if frame.type is not WSMsgType.TEXT:
                break
            op, data = (json.loads(frame.data)[field] for field in ("op", "d"))
            if op == 1:
                self.heartbeats += 1
                if session:
                    session.confirmed = data or 0
                with contextlib.suppress(ConnectionError):
                    await socket.send_json({"op": 11, "d": None})
            elif op in (2, 6) and data["token"] != self.world.token:
                await socket.close(code=4004)
            elif op == 2 and data["intents"] & MESSAGE_CONTENT and not self.world.message_content:
                await socket.close(code=4014)
            elif op in (2, 6):
                session = await (self._identify if op == 2 else self._resume)(socket, request.transport, data)
        return socket

    async def _identify(self, socket, transport, data):
        self.identifies += 1
        world, shard = self.world, data.get("shard", [0, 1])
        session = self.sessions[shard[0]] = Session(data["intents"])
        session.socket, session.transport = socket, transport
        guilds = [guild for guild in world.guilds if self.session_for(guild) is session]
        ready = {
            "user": world.user(world.bot),
            "guilds": [{"id": guild, "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": world.gateway_url,
            "shard": shard,
        }
        await session.dispatch("READY", ready)
        for guild in guilds:
            await session.dispatch("GUILD_CREATE", world.guild(guild, whole=True))
        return session

    async def _resume(self, socket, transport, data):
        session = next((session for session in self.sessions.values() if session.id == data["session_id"]), None)
        if session is None:
            await socket.send_json({"op": 9, "d": False})
            return None
        self.resumes += 1
        sent = data["seq"]
        while sent < len(session.events):
            await socket.send_json(session.events[sent])
            sent += 1
        session.socket, session.transport = socket, transport
        await session.dispatch("RESUMED", {})
        return session
