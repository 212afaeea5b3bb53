import multiprocessing
import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from index.extract.analyser import Analyser
from index.storage import analysis_workers
from index.storage.analysis_workers import analysed, workers_for
from knowledge.problems import SeenitError
from tests.samples import FORUM, SITE

ROOT = Path(__file__).parents[3]
READ_FOR_EVER = """
import itertools, signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it as ignored
from index.extract.analyser import Analyser
from index.storage.analysis_workers import analysed
from tests.samples import FORUM

def batches():
    for number in itertools.count():
        if number == {signal_at}:
            print("now", flush=True)
        yield number, FORUM

try:
    for _ in analysed(batches(), Analyser(), 2, ahead=2):
        pass
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(analysis_workers, "usable_cores", lambda: 2)


def contents(index):
    records = {number: record for page in index.table.pages() for number, record in page.items()}
    return records, [index.keywords.fields_of(number) for number in records], index.vectors.to_bytes()


def test_workers_build_the_same_index_as_one_process(archive, monkeypatch):
    monkeypatch.setattr(analysis_workers, "usable_cores", lambda: 1)
    threads = [replace(thread, url=f"{SITE}/t/{copy}{thread.id}") for copy in range(1, 81) for thread in FORUM]
    archive.store.threads.put(threads)
    archive.store.threads.remove([threads[70].key])
    archive.indexer.rebuild()
    alone = contents(archive.index())
    monkeypatch.setattr(analysis_workers, "usable_cores", lambda: 2)
    monkeypatch.setattr(Analyser, "analyse", None)  # in this process
    archive.indexer.rebuild()
    assert len(alone[0]) == 319
    assert contents(archive.index()) == alone
    assert not multiprocessing.active_children()


def test_only_a_long_job_on_several_cores_gets_workers(two_cores, monkeypatch):
    assert [workers_for(threads) for threads in (0, 1, 200, 3000)] == [0, 0, 0, 2]
    monkeypatch.setattr(analysis_workers, "usable_cores", lambda: 1)
    assert workers_for(3000) == 0


def test_it_reads_a_bounded_way_ahead_and_a_dead_worker_is_explained():
    numbers = iter(range(10_000))
    read = analysed(((number, FORUM) for number in numbers), Analyser(), 1, ahead=3)
    assert next(read)[0] == 0
    assert next(numbers) == 4
    (worker,) = multiprocessing.active_children()
    worker.kill()
    with pytest.raises(SeenitError, match="died"):
        list(read)


@pytest.fixture
def reading():
    started = []

    def start(signal_at):
        command = [sys.executable, "-c", READ_FOR_EVER.format(signal_at=signal_at)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(process := subprocess.Popen(command, cwd=ROOT, text=True, start_new_session=True, **pipes))
        assert process.stdout.readline() == "now\n"
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate(timeout=60)


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_ctrl_c_while_the_workers_start_ends_them_without_a_traceback(reading):
    process = reading(signal_at=3)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60) == ("stopped\n", "")


@pytest.mark.skipif(sys.platform == "win32", reason="selects on a pipe")
def test_no_worker_outlives_a_killed_parent(reading):
    process = reading(signal_at=10)
    process.kill()
    # The workers hold the pipe too, so it ends only when they have.
    assert select.select([process.stdout], [], [], 60)[0]
    assert process.stdout.read() == ""
