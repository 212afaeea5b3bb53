"""The tools, as an assistant meets them. Their docstrings tell it when to call each."""

from collections.abc import Callable
from importlib.metadata import version
from inspect import getdoc
from typing import Annotated, TypeVar

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from bot.core.answering import Answerer
from bot.core.asker import Compute
from bot.mcp import lookups
from bot.mcp.results import FixResult, SearchResult, ThreadPage
from knowledge.problems import TooLargeError
from knowledge.text.decoding import well_formed

_Result = TypeVar("_Result")
_INSTRUCTIONS = (
    "seenit searches one open-source community's own forum, issues, docs and chat. When a build, test or command of "
    "that project fails, call find_fix before you guess: the community may have met the error since you were trained."
)
_READ_ONLY = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)


def make_server(answerer: Answerer, compute: Compute) -> MCPServer:
    async def look_up(words: str, lookup: Callable[[str], _Result]) -> _Result:
        if not words or words.isspace():
            raise ToolError("There is nothing to look up. Send a log, an error or some words.")
        try:
            return await compute(lambda: lookup(well_formed(words)))
        except TooLargeError as problem:
            raise ToolError(str(problem)) from problem

    async def find_fix(
        text: Annotated[str, Field(description="The failed command's output as it is, or a question in plain words.")],
    ) -> FixResult:
        """Call this first when a build, install, test or program fails, or for a how-to question about the project.

        It finds the real error in a log, and returns the fixes that the community gave for it, with who stands behind
        each. Send the output unedited, from the first error on. It is not stored.
        """
        return await look_up(text, lambda words: lookups.find_fix(answerer, words))

    async def search(
        query: Annotated[str, Field(max_length=2_000, description="A few words, a name or one line of an error.")],
        limit: Annotated[int, Field(ge=1, le=10)] = 5,
    ) -> SearchResult:
        """List the community's nearest threads and docs, solved or not.

        Call it to learn whether something was reported or discussed, or when find_fix had no fix.
        """
        return await look_up(query, lambda words: lookups.search(answerer, words, limit))

    async def read_thread(
        thread: Annotated[str, Field(max_length=2_000, description="A `thread` or `url` from find_fix or search.")],
        page: Annotated[int, Field(ge=1)] = 1,
    ) -> ThreadPage:
        """Read a thread's posts, a page at a time.

        Call it to check that a fix suits the user's system and version, or to read what was said after it.
        """
        return await look_up(thread, lambda name: lookups.read_thread(answerer, name.strip(), page))

    server = MCPServer(
        "seenit", instructions=_INSTRUCTIONS, version=version("seenit"), log_level=None, subscriptions=False
    )
    for tool in (find_fix, search, read_thread):
        server.add_tool(tool, description=getdoc(tool), annotations=_READ_ONLY)
    return server
