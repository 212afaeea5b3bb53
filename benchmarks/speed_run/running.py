"""What is measured on a home that is already built: embedding again, and serving."""

import asyncio
import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.served import served
from benchmarks.speed_run.processes import SEENIT, run
from bot.core.archive import Archive
from bot.core.home import Home
from bot.maintenance.importing import store_all
from bot.settings import Settings
from index.encoders import Encoder
from knowledge.sources.files.reading import read_paths
from knowledge.sources.model import ReadOptions

NEW_ERROR = "main.c:(.text+0x1a): undefined reference to `wombat_dig'"
NEW_FIX = "Link with the burrow library."


class CountingEncoder:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self.id, self.workers, self.texts = encoder, encoder.id, encoder.workers, 0

    def encode(self, texts: Sequence[str]):
        self.texts += len(texts)
        return self._encoder.encode(texts)


def texts_embedded_again(home: Path, file: Path, base_url: str | None) -> int:
    """By a second import of the same archive, and then by a rebuild."""
    with Archive(Home(home), Settings()) as archive:
        archive.encoder = counting = CountingEncoder(archive.encoder)
        store_all(archive.store, read_paths([file], ReadOptions(base_url=base_url)), print)
        archive.indexer.update()
        archive.indexer.rebuild()
        return counting.texts


class Serving(NamedTuple):
    peak_mb: float
    new_thread_seconds: float  # from the start of `seenit import` to a reply on Discord that quotes its fix


async def measure_serving(home: Path, pastes: Sequence[str]) -> Serving:
    async with served(home) as bot:
        for number, paste in enumerate(pastes):
            await (bot.ask_on_discord if number % 2 else bot.ask_on_slack)(paste)
        file = bot.log_file.with_name("new.jsonl")
        posts = [{"number": 1, "body": NEW_ERROR}, {"number": 2, "body": NEW_FIX, "accepted": True}]
        thread = {"id": "new", "url": "https://example.org/t/1", "title": "wombat_dig does not link", "posts": posts}
        file.write_text(json.dumps(thread))
        started = time.perf_counter()
        await asyncio.to_thread(run, [*SEENIT, "import", file], bot.log_file.with_name("home"))
        if NEW_FIX not in await bot.ask_on_discord(NEW_ERROR):
            raise RuntimeError("The new thread did not answer.")
        return Serving(bot.resident_mb(peak=True), time.perf_counter() - started)
