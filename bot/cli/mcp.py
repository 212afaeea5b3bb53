"""seenit mcp"""

import asyncio
from collections.abc import Callable

import click

from bot.cli.opening import open_archive
from bot.core.answering import Answerer, Found
from bot.mcp import require_sdk


@click.command("mcp")
def command() -> None:
    """Serve the public threads to a coding assistant, over MCP on standard input and output.

    The assistant starts this command itself. Its tools are find_fix, search and read_thread.
    """
    require_sdk()
    from bot.mcp.server import make_server

    with open_archive() as archive:
        answerer = Answerer(archive)

        async def compute(work: Callable[[], Found]) -> Found:
            # Not at the start, since an assistant gives a server only seconds to greet it.
            await asyncio.to_thread(archive.indexer.catch_up)
            return await asyncio.to_thread(work)

        make_server(answerer, compute).run()
