"""The archive, for coding assistants, over the Model Context Protocol. It needs the extra `mcp`."""

from importlib.util import find_spec

from knowledge.problems import SeenitError


def require_sdk() -> None:
    if not find_spec("mcp"):
        raise SeenitError("MCP needs the extra `mcp`. Install seenit with it, as in `pipx install --force '.[mcp]'`.")
