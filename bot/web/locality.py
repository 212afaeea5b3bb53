"""Telling the operator at this machine from a proxy on it."""

import os
import re
from contextlib import suppress
from pathlib import Path

from aiohttp import HttpVersion11, web

from knowledge.text.addresses import is_loopback

_PROXY_HEADER = re.compile(r"forwarded|^via$|^x-(?:real-ip|original-)|-client-ip$|-connecting-ip$", re.IGNORECASE)


def is_local(request: web.Request) -> bool:
    """Whether the operator, at this machine, asked for this machine by name.

    Another name in Host comes from a proxy, or from a site that has pointed its own name here. A plain proxy
    rewrites Host and adds no header, but speaks HTTP/1.0 or runs under an account of its own.
    """
    host = re.sub(r":\d+$", "", request.headers.get("Host", ""))
    if not (is_loopback(request.remote or "") and is_loopback(host) and request.transport):
        return False
    if request.version < HttpVersion11 or any(map(_PROXY_HEADER.search, request.headers)):
        return False
    theirs, ours = (request.transport.get_extra_info(end)[1] for end in ("peername", "sockname"))
    account = _account_behind(theirs, ours)
    return not account or account == os.getuid()  # root can read the home anyway


def _account_behind(their_port: int, our_port: int) -> int | None:
    """The user id of a connection's other end, which only Linux tells."""
    row = re.compile(rf"^ *\d+: \w+:{their_port:04X} \w+:{our_port:04X} (?:\S+ +){{4}}(\d+) ", re.MULTILINE)
    for table in ("tcp", "tcp6"):
        with suppress(OSError):
            if found := row.search(Path("/proc/net", table).read_text()):
                return int(found[1])
    return None
