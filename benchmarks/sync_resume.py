"""Does a sync that is killed half-way end with what the file import gives, and is the next one cheap?

    python -m benchmarks.sync_resume ../shared/data/archives/urho3d.tar.gz

A fake Discourse on loopback serves the saved topics, with 429s, dropped connections and cut-off replies.
Only the stores are compared, so nothing is embedded.
"""

import argparse
import asyncio
import json
import multiprocessing
import random
import tarfile
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web

from bot.core.archive import Archive
from bot.core.home import Home
from bot.maintenance.import_summary import ImportSummary
from bot.maintenance.importing import store_all
from bot.settings import Settings
from bot.sync.running import add_sources, sync_source
from knowledge.fixes.resolving import resolve
from knowledge.sources.files.reading import read_paths
from knowledge.sources.model import ReadOptions
from knowledge.store import Store
from tests.fakes.discourse import FakeDiscourse
from tests.fakes.sites import cut_off, dropped, reply

FAULT_RATE = 0.02
MAX_SHARE = 0.02
_FAULTS = {"429": reply(429, b"Slow down", Retry_After=0), "dropped": dropped, "cut off": cut_off}


@dataclass
class Result:
    topics: int
    faults: Counter[str]
    stored_when_killed: int
    read_twice: int
    requests: int  # of the killed sync and the one that finished it, without those that met a fault
    next_requests: int
    imported: int
    synced: int
    fixes: int
    different_threads: int
    different_fixes: int

    @property
    def passed(self) -> bool:
        same = self.imported == self.synced and not self.different_threads and not self.different_fixes
        return same and 0 < self.stored_when_killed < self.synced and self.next_requests < MAX_SHARE * self.requests


def _sync(folder: Path, url: str) -> None:
    async def run(archive: Archive) -> None:
        for source in await add_sources(archive, url):
            await sync_source(archive, source, ImportSummary(), print)

    with Archive(Home(folder), Settings()) as archive:
        asyncio.run(run(archive))


def _sync_until_killed(forum: FakeDiscourse, folder: Path) -> None:
    process = multiprocessing.get_context("spawn").Process(target=_sync, args=(folder, forum.url))
    read = 0

    async def kill_half_way(request: web.Request) -> None:
        nonlocal read
        read += "/t/" in request.path and "/posts" not in request.path
        if read == len(forum.topics) // 2 + 3:
            process.kill()

    forum.faults.append(kill_half_way)
    process.start()
    process.join()
    forum.faults.remove(kill_half_way)


def measure(saved_topics: Path, folder: Path, per_page: int = 100) -> Result:
    chance, faults, served = random.Random(1), Counter[str](), Counter[str]()

    async def now_and_then(request: web.Request) -> web.StreamResponse | None:
        if chance.random() < FAULT_RATE:
            faults[name := chance.choice(sorted(_FAULTS))] += 1
            return await _FAULTS[name](request)
        served[request.path_qs] += 1
        return None

    with FakeDiscourse(max_per_page=per_page) as forum:
        with tarfile.open(saved_topics, "r|*") as packed:
            for member in packed:
                if file := packed.extractfile(member):
                    forum.load(json.load(file))
        forum.faults.append(now_and_then)
        home = Home(folder / "synced")
        _sync_until_killed(forum, home.path)
        with closing(Store(home.store_file)) as store:
            stored_when_killed = store.threads.count()
        _sync(home.path, forum.url)
        requests = served.total()
        read_twice = sum(count > 1 for path, count in served.items() if "/t/" in path and "/posts" not in path)
        _sync(home.path, forum.url)

    with closing(Store(folder / "imported.sqlite")) as imported, closing(Store(home.store_file)) as synced:
        store_all(imported, read_paths([saved_topics], ReadOptions(base_url=forum.url)), print)
        fixes = different_threads = different_fixes = 0
        for thread in imported.threads:
            twin, fix = synced.threads.get(thread.key), resolve(thread).fix
            fixes += fix is not None
            different_threads += twin != thread
            different_fixes += twin is None or resolve(twin).fix != fix
        return Result(
            topics=len(forum.topics),
            faults=faults,
            stored_when_killed=stored_when_killed,
            read_twice=read_twice,
            requests=requests,
            next_requests=served.total() - requests,
            imported=imported.threads.count(),
            synced=synced.threads.count(),
            fixes=fixes,
            different_threads=different_threads,
            different_fixes=different_fixes,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("topics", type=Path, help="a tar file of Discourse topics as JSON")
    parser.add_argument("--per-page", type=int, default=100, help="the longest list page; older forums give 30")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        result = measure(arguments.topics, Path(folder), arguments.per_page)
    rows = {
        "Topics served": f"{result.topics:,}",
        "Faults met": ", ".join(f"{count} {name}" for name, count in sorted(result.faults.items())),
        "Threads stored when killed": f"{result.stored_when_killed:,}",
        "Topics read twice": result.read_twice,
        "Threads: imported, synced": f"{result.imported:,}, {result.synced:,}",
        "Threads that differ": result.different_threads,
        "Fixes that differ": f"{result.different_fixes} of {result.fixes:,}",
        "Requests of the first sync": f"{result.requests:,}",
        "Requests of the next": f"{result.next_requests} ({result.next_requests / result.requests:.1%})",
        "CPU seconds of this process": f"{time.process_time():.0f}",
    }
    for label, value in rows.items():
        print(f"{label:<30}{value}")
    raise SystemExit(0 if result.passed else "A target was missed.")


if __name__ == "__main__":
    main()
