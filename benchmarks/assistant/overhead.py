"""What seenit's own work adds to a call, against a server that answers at once.

python -m benchmarks.assistant.overhead HOME QUESTIONS.jsonl
"""

import asyncio
import statistics
import sys
import time
from pathlib import Path

from benchmarks.data import rows
from bot.core.answering import Answerer
from bot.core.archive import Archive
from bot.core.asker import OPERATOR, Asker
from bot.core.home import Home
from bot.settings import Settings
from tests.fakes.model import FakeModel, saying


async def added(answerer: Answerer, texts: list[str]) -> list[float]:
    async def milliseconds(text: str, asker: Asker | None) -> float:
        started = time.perf_counter()
        await answerer.answer(text, compute=asyncio.to_thread, asker=asker)
        return 1000 * (time.perf_counter() - started)

    await milliseconds("warm up", OPERATOR)
    differences = []
    for text in texts:
        await milliseconds(text, None)
        differences.append(await milliseconds(text, OPERATOR) - await milliseconds(text, None))
    return differences


if __name__ == "__main__":
    with Archive(Home(Path(sys.argv[1])), Settings()) as archive, FakeModel() as model:
        archive.indexer.update()
        model.serve(archive, per_day=10**6)
        model.reply = saying(quote="the", suggestion="Build again from a clean folder.")
        spent = asyncio.run(added(Answerer(archive), [row["text"] for row in rows(Path(sys.argv[2]))]))
    most = statistics.quantiles(spent, n=20)[-1]
    print(f"Added to a call: median {statistics.median(spent):.0f} ms, 95th percentile {most:.0f} ms")
