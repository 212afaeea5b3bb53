import multiprocessing
import os
import re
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
KILL_A_WORKER = """
import itertools, multiprocessing
from index.extract.analyser import Analyser
from index.storage.analysis_workers import analysed
from msgspec.structs import replace
from tests.samples import FORUM

def batches():
    for number in itertools.count():
        if number == 3:
            multiprocessing.active_children()[0].kill()
        yield number, [replace(FORUM[0], title="More than a pipe holds. " * 9000)]

list(analysed(batches(), Analyser(), 1))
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


@pytest.mark.parametrize("python", [sys.executable, "/usr/bin/python{}.{}".format(*sys.version_info)])
def test_a_worker_that_dies_with_work_on_its_way_hangs_nothing(python):
    """The system's Python is tried too, since Debian 12 has one that is old enough to hang."""
    if not Path(python).exists():
        pytest.skip("the system has no Python of this series")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(re.compile("-packages").search, sys.path))}
    command = [python, "-S", "-c", KILL_A_WORKER]
    ended = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=40, check=False)
    assert "reading threads died" in ended.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="removes the working folder")
def test_no_worker_is_started_in_a_folder_that_it_could_not_enter(two_cores, tmp_path, monkeypatch):
    (folder := tmp_path / "gone").mkdir()
    monkeypatch.chdir(folder)
    folder.rmdir()
    assert workers_for(3000) == 0
