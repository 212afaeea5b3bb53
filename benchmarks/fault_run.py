"""Is anything lost when seenit is killed, or the disk fills, while people ask, vote and mark?

    python -m benchmarks.fault_run [--kills 300] [--seed 1] [--small-disk FOLDER]

Each command runs in a process of its own and gets SIGKILL at a random moment. This process plays the running bot,
but leaves index writing to them. A sixth of the kills go to `serve` itself: see `fault_serving.py`. A full disk is a
limit on file size, and with --small-disk also a real one: FOLDER is an empty file system of about 30 MB, which is then
filled.
"""

import argparse
import json
import logging
import multiprocessing
import random
import resource
import shutil
import signal
import tempfile
import threading
import time
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from click.testing import CliRunner
from tqdm import tqdm

from benchmarks.fault_serving import kill_while_serving, made_up_error
from bot.cli.main import cli
from bot.core.answering import Answerer
from bot.core.archive import Archive
from bot.core.home import Home
from bot.maintenance.backups import back_up
from bot.settings import Settings
from index.encoders import load_encoder
from knowledge.problems import SeenitError
from knowledge.sources.files.jsonl import to_record
from knowledge.store import Store
from knowledge.text.addresses import address_key
from tests.fakes.discourse import FakeDiscourse
from tests.samples import make_thread

Filling = Callable[[], AbstractContextManager[None]]

COMMANDS = ("import", "sync", "rebuild", "restore", "forget")
LOSSES = ("threads lost", "votes lost", "marks lost", "explicit questions lost")
_STEADY_THREADS, _NEW_THREADS, _CHANGED_THREADS = 30, 4, 25
# Loaded before the fork, so that the kills land in the work and not in the imports.
_PRELOADED = [f"bot.cli.{name}" for name in ("import_", *COMMANDS[1:])]
_PRELOADED += ["click.testing", "faiss", "tokenizers", "tqdm"]


def _run_command(pipe: Connection, home: Path, arguments: list[str], file_limit: int | None) -> None:
    tqdm.set_lock(threading.RLock())  # Its own is a semaphore, which a kill would leak.
    if file_limit:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
    pipe.send("started")
    result = CliRunner().invoke(cli, arguments, env={"SEENIT_HOME": str(home)})
    crash = None if isinstance(result.exception, SystemExit | None) else repr(result.exception)
    pipe.send((result.exit_code, result.output, crash))


class FaultRun(logging.Handler):
    def __init__(self, home: Home, scratch: Path, forum: FakeDiscourse, seed: int) -> None:
        super().__init__(logging.WARNING)
        self.home, self.forum, self.chance = home, forum, random.Random(seed)
        self.file, self.backup, self.later_voter = scratch / "threads.jsonl", scratch / "backup.zip", ""
        self.encoder = load_encoder()
        self.counts, self.faults = Counter[str](), list[str]()
        self.pastes: dict[str, str] = {}  # by key, for every thread that was offered
        self.stored: set[str] = set()  # the keys that have been seen in the store
        self.votes: list[str] = []
        self.marks: set[str] = set()
        self.doomed: set[str] = set()  # the keys of threads that were made to be forgotten
        self.forgotten: set[str] = set()
        self.people_wait = threading.Lock()
        self.filed = 0
        self.disk_is_full = False
        self.seconds = dict.fromkeys(COMMANDS, 0.0)
        self.processes = multiprocessing.get_context("forkserver")
        self.processes.set_forkserver_preload(_PRELOADED)

    def emit(self, record: logging.LogRecord) -> None:
        if "made from another store" not in record.getMessage():  # which a restore brings about
            self.faults.append(f"The bot logged: {record.getMessage()}")

    def prepare(self, command: str, new: int = _NEW_THREADS) -> list[str]:
        """Gives the command something to do: new threads, and a new reply in some old ones."""
        news = f"Seen again in build {self.chance.randrange(10**6)}."
        if command == "import":
            self.filed += new
            lines = []
            for number in range(1, self.filed + 1):
                paste = made_up_error(f"file {number}")
                bodies = [f"```\n{paste}\n```", "Link the library.", *[news] * (number <= _CHANGED_THREADS)]
                thread = make_thread(number, f"Link fails {number}", *bodies, accepted=2)
                self.pastes[thread.key] = paste
                lines.append(json.dumps(to_record(thread)))
            self.file.write_text("\n".join(lines))
            return ["import", str(self.file)]
        if command == "sync":
            for number in self.chance.sample(list(self.forum.topics), min(len(self.forum.topics), _CHANGED_THREADS)):
                self.forum.edit(number, 3, news)
                self.forum.topics[number]["title"] = f"Link fails {self.chance.randrange(10**6)}"
            for _ in range(new):
                paste = made_up_error(f"forum {len(self.forum.topics)}")
                number = self.forum.add("Link fails", f"```\n{paste}\n```", "Link the library.", news, accepted=2)
                self.pastes[address_key(f"{self.forum.url}/t/{number}")] = paste
            return ["sync", self.forum.url]
        if command == "forget":
            thread = make_thread(10**6 + len(self.doomed), "To be forgotten", "Please remove this.")
            self.doomed.add(thread.key)
            with closing(Store(self.home.store_file)) as store:
                store.threads.put([thread])
                store.votes.cast("a doomed error", thread.key, thread.key, helpful=True)
            return ["forget", *self.chance.choice([[thread.url], [thread.url], ["--author", thread.posts[0].author]])]
        if command == "restore":
            back_up(self.home, self.backup)
            with closing(Store(self.home.store_file)) as store:
                store.votes.cast("a later error", "a thread", news, helpful=True)
            self.later_voter = news
            return ["restore", str(self.backup)]
        return ["rebuild"]

    def attempt(self, command: str, new: int = _NEW_THREADS, fill: Filling = nullcontext, **fault: Any) -> str:
        """A restore goes back in time on purpose, and leaves no index until it ends, so nobody acts during one."""
        with self.people_wait if command == "restore" else nullcontext():
            arguments = self.prepare(command, new)
            with fill():
                outcome = self.run(arguments, **fault)
            if command == "restore":
                self.after_restore()
        return outcome

    def after_restore(self) -> None:
        """What came after the backup is still in the store, or else in the copy that the restore set aside."""
        with Archive(self.home, Settings()) as fresh:
            fresh.encoder = self.encoder
            fresh.indexer.catch_up()  # as `serve` would
            is_kept = fresh.store.database.value("SELECT 1 FROM votes WHERE voter = ?", (self.later_voter,))
        for aside in self.home.path.glob("before-restore-*"):
            with zipfile.ZipFile(aside) as packed:
                is_kept = is_kept or self.later_voter.encode() in packed.read("store.sqlite")
            aside.unlink()
        self.counts["votes lost"] += not is_kept
        if left := list(self.home.path.glob(".*")):
            self.faults.append(f"A restore left {left[0].name} behind.")

    def run(self, arguments: list[str], kill_after: float | None = None, file_limit: int | None = None) -> str:
        """Returns "finished", "killed" or "refused"."""
        ours, theirs = self.processes.Pipe()
        process = self.processes.Process(target=_run_command, args=(theirs, self.home.path, arguments, file_limit))
        process.start()
        theirs.close()
        ours.recv()
        started = time.monotonic()
        if not ours.poll(kill_after):
            process.kill()
            process.join()
            return "killed"
        seconds, (status, output, crash) = time.monotonic() - started, (1, "", "")
        with suppress(EOFError):
            status, output, crash = ours.recv()
        process.join()
        if process.exitcode not in (0, -signal.SIGKILL):
            crash = f"exit status {process.exitcode}"
        if crash or "damaged" in output or (status and not (self.disk_is_full and "disk space" in output)):
            self.faults.append(f"{arguments[0]}: {crash or output.strip()}")
        if status == 0:
            self.seconds[arguments[0]] = seconds
        return "refused" if status else "finished"

    def ask(self, answerer: Answerer, key: str, who: str) -> None:
        self.counts["questions"] += 1
        try:
            matches = answerer.ask(self.pastes[key]).matches
            if not matches or matches[0].key != key or matches[0].fix is None:
                raise LookupError(f"{key} was not the first match")
        except Exception as problem:
            self.counts["failed answers"] += 1
            self.faults.append(f"{who} failed to answer: {problem!r}")

    def ask_and_vote(self, bot: Archive, steady: list[str], stop: threading.Event) -> None:
        chance, answerer = random.Random(0), Answerer(bot)
        while not stop.wait(0.05):
            with self.people_wait:
                self.ask(answerer, chance.choice(steady), "The running bot")
                voter, was_full = f"voter {self.counts['questions']}", self.disk_is_full
                try:
                    bot.store.votes.cast("an error", steady[0], voter, helpful=True)
                    self.votes.append(voter)
                    if chance.random() < 0.2 and (unmarked := sorted(self.stored - self.marks)):
                        bot.store.threads.mark_fix(unmarked[0], 2)
                        self.marks.add(unmarked[0])
                except SeenitError as problem:
                    if not (was_full or self.disk_is_full):
                        self.faults.append(f"A vote or a mark was refused: {problem}")

    def inspect(self, keys: list[str]) -> None:
        """Opens the home afresh, as a bot that is started now would."""
        with Archive(self.home, Settings()) as fresh:
            fresh.encoder, database = self.encoder, fresh.store.database
            if (verdict := database.value("PRAGMA integrity_check")) != "ok":
                self.faults.append(f"The store is damaged: {verdict}")
            cast, marked = set(self.votes), set(self.marks)
            present = {key for (key,) in database.rows("SELECT key FROM threads WHERE NOT removed")}
            self.counts["threads lost"] += len(self.stored - present)
            for loss, made, query in (
                ("votes lost", cast, "SELECT voter FROM votes"),
                ("marks lost", marked, "SELECT thread_key FROM marks"),
            ):
                self.counts[loss] = max(self.counts[loss], len(made - {value for (value,) in database.rows(query)}))
            if self.forgotten & present:
                self.faults.append("A forgotten thread has come back.")
            self.forgotten = self.doomed - present
            self.stored = present - self.doomed
            for key in keys:
                self.ask(Answerer(fresh), key, "A newly started bot")

    def kill_one(self, command: str) -> None:
        if self.chance.random() < 0.05:  # A whole run now and then keeps the range of moments true.
            self.attempt(command)
        while self.attempt(command, kill_after=self.chance.uniform(0, self.seconds[command])) != "killed":
            if self.faults:
                return
        self.counts[f"kills of {command}"] += 1

    def fill_disk(self, command: str, small_disk: Path | None, room: int) -> None:
        @contextmanager
        def filled() -> Iterator[None]:
            self.disk_is_full = True
            if small_disk:
                with suppress(OSError):  # A vote may take the last of the room first.
                    (small_disk / "ballast").write_bytes(bytes(max(0, shutil.disk_usage(small_disk).free - room)))
            yield
            if small_disk:
                (small_disk / "ballast").unlink()
            self.disk_is_full = False

        outcome = self.attempt(command, fill=filled, file_limit=None if small_disk else room)
        self.counts[f"runs on a {'full disk' if small_disk else 'file size limit'}, {outcome}"] += 1

    def play(self, kills: int, full_disks: int, small_disk: Path | None) -> None:
        for command in COMMANDS:
            self.attempt(command, _STEADY_THREADS)
        steady, stop = list(self.pastes), threading.Event()
        with Archive(self.home, Settings()) as bot:
            bot.encoder = self.encoder
            self.inspect(steady[:1])
            people = threading.Thread(target=self.ask_and_vote, args=(bot, steady, stop))
            people.start()
            try:
                for turn in range(kills):
                    self.kill_one(COMMANDS[turn % len(COMMANDS)])
                    self.inspect([self.chance.choice(steady)])
                for disk in (None, small_disk) if small_disk else (None,):
                    for turn in range(full_disks):
                        room = int(4096 * 1024 ** (turn / full_disks))  # 4 kB to 4 MB, so each stage runs out
                        self.fill_disk(COMMANDS[turn % len(COMMANDS)], disk, room)
                        self.inspect([self.chance.choice(steady)])
                for command in ("import", "sync"):  # No rebuild, which would hide what the kills left behind.
                    self.attempt(command, 0)
            finally:
                stop.set()
                people.join()
            self.inspect(list(self.pastes))
            self.counts["threads lost"] += len(self.pastes.keys() - self.stored)
            made = {"threads": len(self.stored), "votes": len(self.votes), "marks": len(self.marks)}
            self.counts.update(made | {"failed answers": 0})
            if (indexed := bot.index().counts().threads) != (stored := bot.store.threads.count()):
                self.faults.append(f"The index holds {indexed} threads, and the store {stored}.")

    @property
    def passed(self) -> bool:
        return not (self.faults or any(self.counts[loss] for loss in LOSSES))


def measure(scratch: Path, kills: int, full_disks: int, small_disk: Path | None = None, seed: int = 1) -> FaultRun:
    of_serve = kills // (len(COMMANDS) + 1)
    with FakeDiscourse() as forum, tempfile.TemporaryDirectory(dir=small_disk or scratch) as home:
        run = FaultRun(Home(Path(home)), scratch, forum, seed)
        logging.getLogger("index").addHandler(run)
        try:
            run.play(kills - of_serve, full_disks, small_disk)
        finally:
            logging.getLogger("index").removeHandler(run)
    counts, faults = kill_while_serving(scratch / "served", of_serve, seed)
    run.counts.update(counts)
    run.faults += faults
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=300)
    parser.add_argument("--full-disks", type=int, default=30, help="how many commands run out of room")
    parser.add_argument("--small-disk", type=Path, metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.small_disk and shutil.disk_usage(arguments.small_disk).total > 200 << 20:
        parser.error("--small-disk would be filled to the brim, so it must be a file system of under 200 MB")
    with tempfile.TemporaryDirectory() as scratch:
        run = measure(Path(scratch), arguments.kills, arguments.full_disks, arguments.small_disk, arguments.seed)
    for label, count in sorted(run.counts.items()):
        print(f"{label.capitalize():<42}{count:>7,}")
    print(f"{'Other faults':<42}{len(run.faults) - run.counts['failed answers']:>7,}")
    for fault, count in Counter(run.faults).most_common(20):
        print(f"{count} times: {fault}")
    raise SystemExit(0 if run.passed else 1)


if __name__ == "__main__":
    main()
