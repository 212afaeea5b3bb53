"""The queue of screenshots. Each is read in a process of its own, which takes its memory with it when it ends."""

import logging
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from bot.inputs.model import UnreadError

log = logging.getLogger(__name__)

HOW_TO_INSTALL = "In a clone, run `pip install '.[ocr]'` in seenit's environment, or `pipx install --force '.[ocr]'`."
REFUSED = 3  # the reader's exit status when it prints why, in place of the text
_MOST_SECONDS = 120
_INSTEAD = "Paste the error as text."


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def read_screenshot(data: bytes, max_megapixels: float) -> str:
    """Blocks for a second or more. Raises UnreadError."""
    if not is_installed():
        raise UnreadError(f"reading screenshots needs the extra `ocr`. {HOW_TO_INSTALL}")
    # The decoders meet strangers' files, so they get none of our tokens.
    kept = ("PATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "SYSTEMROOT", "HOME", "APPDATA")
    environment = {name: os.environ[name] for name in kept if name in os.environ}
    try:
        done = subprocess.run(
            [sys.executable, "-m", "bot.inputs.ocr", str(max_megapixels)],
            input=data,
            capture_output=True,
            timeout=_MOST_SECONDS,
            cwd=Path(__file__).parents[2],
            env=environment | {"OPENBLAS_NUM_THREADS": "1", "ORT_DISABLE_TELEMETRY": "1"},
        )
    except subprocess.TimeoutExpired:
        raise UnreadError("it took too long. Crop it to the error, or paste that as text.") from None
    if done.returncode == REFUSED:
        raise UnreadError(done.stdout.decode())
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        log.error("The screenshot reader ended with status %d. %s", done.returncode, cause)
        raise UnreadError(f"the screenshot reader failed. {_INSTEAD}")
    return done.stdout.decode()


class ScreenshotQueue:
    """One at a time, so that screenshots never take more than one core from the searches."""

    def __init__(self, size: int, max_megapixels: float) -> None:
        self._size, self._max_megapixels = size, max_megapixels
        self._waiting = 0
        self._reader = ThreadPoolExecutor(1, "screenshots")

    @contextmanager
    def place(self, *, asked: bool) -> Iterator[None]:
        """Held from before the download. Raises UnreadError at once. Half is kept for people who asked."""
        if self._waiting >= (self._size if asked else (self._size + 1) // 2):
            raise UnreadError("too many screenshots are waiting. Send it again in a minute, or paste the error.")
        self._waiting += 1
        try:
            yield
        finally:
            self._waiting -= 1

    async def read(self, data: bytes) -> str:
        import asyncio

        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._reader, read_screenshot, data, self._max_megapixels)
