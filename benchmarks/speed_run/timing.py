"""The commands that are timed, each in a process of its own."""

import json
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median, quantiles

import click

from benchmarks import baselines
from benchmarks.speed_run.processes import SEENIT, Run, run
from benchmarks.speed_run.warm import WARM_UP
from bot.core.archive import Archive
from bot.core.home import Home
from bot.replay.saved_replay import load_replay
from bot.settings import Settings

MODEL_CODE = ("onnxruntime", "torch", "faiss", "tokenizers")


@dataclass
class Subject:
    """One system with one community."""

    system: str  # "seenit", or a baseline's name
    home: Path
    archive: Path
    questions: Path
    base_url: str | None = None
    _asked: list[Run] = field(default_factory=list)

    def _run(self, *words: object, cores: int | None = None) -> Run:
        click.echo(f"{self.home.name}: {words[0]}", err=True)
        command = SEENIT if self.system == "seenit" else (*baselines.COMMAND, self.system)
        return run([*command, *words], self.home, cores)

    def import_archive(self) -> Run:
        shutil.rmtree(self.home, ignore_errors=True)
        return self._run("import", self.archive, *(["--base-url", self.base_url] if self.base_url else []))

    def rebuild(self, cores: int) -> float:
        return self._run("rebuild", cores=cores).seconds

    def cold(self, text: str = WARM_UP) -> float:
        return self._run("ask", text).seconds

    def batch_ms(self) -> float:
        """What each later question adds to a batch of the first alone."""
        first, *later = self.questions.read_bytes().splitlines()
        alone = self.home.with_name("first-question.jsonl")
        alone.write_bytes(first)
        whole, start = (self._run("ask", "--batch", file).seconds for file in (self.questions, alone))
        return 1000 * (whole - start) / len(later)

    def replay_ms(self) -> float:
        """The whole command's time, shared among its questions."""
        seconds = self._run("replay").seconds
        with Archive(Home(self.home), Settings()) as archive:
            return 1000 * seconds / len(load_replay(archive).questions)

    def ask_all(self) -> None:
        """One more round of the warm questions."""
        command = [sys.executable, "-m", "benchmarks.speed_run.warm", self.system, self.questions]
        self._asked.append(run(command, self.home))

    def _warm_ms(self) -> list[float]:
        """Each question's time is its median over the rounds."""
        rounds = [json.loads(one.printed.splitlines()[-1]) for one in self._asked]
        return [1000 * median(seconds) for seconds in zip(*rounds, strict=True)]

    @property
    def median_ms(self) -> float:
        return median(self._warm_ms())

    @property
    def p95_ms(self) -> float:
        return quantiles(self._warm_ms(), n=20)[-1]

    @property
    def peak_mb(self) -> float:
        return median(one.peak_mb for one in self._asked)


def model_code_loaded(home: Path) -> int:
    printed = [
        run([*SEENIT, *words], home, PYTHONPROFILEIMPORTTIME="1").printed for words in (["--help"], ["errors", WARM_UP])
    ]
    return sum(f" {module}\n" in imports for module in MODEL_CODE for imports in printed)
