"""Analyses threads in other processes, since reading them is Python's work and would keep to one core.

loky would not spare the handling of signals: its workers print tracebacks on Ctrl+C, and outlive a killed parent.
"""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from index.extract.analyser import Analyser
from index.extract.analysis import Analysis
from index.processes import collect_less, usable_cores
from knowledge.errors.teaching import Lessons, taught, teach
from knowledge.problems import SeenitError
from knowledge.threads import Thread

if TYPE_CHECKING:
    from concurrent.futures import Future

Label = TypeVar("Label")
_THREADS_PER_WORKER = 150  # fewer are read before a worker has started
_NICENESS = 5  # a bot's answers come before the index that it builds meanwhile


def workers_for(threads: int) -> int:
    """None for a small job, and none on one core."""
    workers = min(usable_cores(), threads // _THREADS_PER_WORKER)
    return workers if workers > 1 and _can_enter_working_folder() else 0


def _can_enter_working_folder() -> bool:
    """A worker enters it by its path, and dies if sudo has left us in another user's home."""
    try:
        return os.access(Path.cwd(), os.X_OK)
    except OSError:
        return False


def analysed(
    batches: Iterable[tuple[Label, Sequence[Thread]]], analyser: Analyser, workers: int, ahead: int = 16
) -> Generator[tuple[Label, list[Analysis]], None, None]:
    """Each batch's label with its analyses, in order. Each worker is given at most `ahead` batches in advance.

    With no workers, it reads here.
    """
    if not workers:
        yield from ((label, list(map(analyser.analyse, threads))) for label, threads in batches)
        return
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # Not forked: the model's and the database's threads may hold locks.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (taught(),))
    waiting: deque[tuple[Label, Future[list[Analysis]]]] = deque()
    try:
        for label, threads in batches:
            with _interrupts_held():
                waiting.append((label, pool.submit(_analyse, analyser.fix_weights, threads)))
            if len(waiting) > ahead * workers:
                oldest, future = waiting.popleft()
                yield oldest, future.result()
        yield from ((label, future.result()) for label, future in waiting)
    except BrokenProcessPool as problem:
        if sys.version_info < (3, 11, 5):  # Those wait for ever to send the dead their work: CPython's gh-94777.
            pool._call_queue._reader.close()  # type: ignore[attr-defined]
        raise SeenitError(
            "A process that was reading threads died, perhaps for lack of memory. Try again."
        ) from problem
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker that is started meanwhile inherits this, so Ctrl+C cannot reach it while it is still loading."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(lessons: Lessons) -> None:
    """Ctrl+C is the parent's to handle, and a parent that is killed cannot stop its workers."""
    import multiprocessing

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    teach(lessons)
    collect_less()
    if sys.platform != "win32":
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


@cache
def _analyser(fix_weights: Path) -> Analyser:
    return Analyser(fix_weights)


def _analyse(fix_weights: Path, threads: Sequence[Thread]) -> list[Analysis]:
    return list(map(_analyser(fix_weights).analyse, threads))
