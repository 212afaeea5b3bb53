"""Runs `seenit replay` for the page, in a process of its own: its index and its CPU time stay out of the server."""

import asyncio
import contextlib
import logging
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE

from bot.core.home import Home
from bot.replay.progress import clear_progress
from bot.replay.saved_replay import is_running

log = logging.getLogger(__name__)

# -P keeps the server's working folder off the import path.
_COMMAND = ("-P", "-c", "from bot.cli.main import main; main()", "replay", "--show", "0")
_NICENESS = 10


class Replayer:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._task: asyncio.Task[None] | None = None
        self.failed = False  # the last one that was started here

    def is_running(self) -> bool:
        """Also for one that was started in a terminal."""
        return (self._task is not None and not self._task.done()) or is_running(self._home)

    def start(self) -> None:
        if not self.is_running():
            clear_progress(self._home)
            self.failed, self._task = False, asyncio.create_task(self._run())

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self) -> None:
        environment = os.environ | {"SEENIT_HOME": str(self._home.path)}
        try:
            process = await asyncio.create_subprocess_exec(
                sys.executable, *_COMMAND, env=environment, stdin=DEVNULL, stdout=DEVNULL, stderr=PIPE
            )
        except OSError as problem:
            self._fail(str(problem))
            return
        try:
            with contextlib.suppress(OSError, AttributeError):  # Windows has no setpriority
                os.setpriority(os.PRIO_PROCESS, process.pid, _NICENESS)
            _, output = await process.communicate()
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()
        if process.returncode:
            self._fail(output.decode(errors="replace").strip().rpartition("\n")[2] or f"status {process.returncode}")

    def _fail(self, cause: str) -> None:
        self.failed = True
        log.error("The replay failed: %s", cause)
