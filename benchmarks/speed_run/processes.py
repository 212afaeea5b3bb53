"""Timing whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

SEENIT = (str(Path(sys.executable).with_name("seenit")),)


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    printed: str


def run(command: Sequence[object], home: Path, **variables: str) -> Run:
    """Linux only. Python may keep its byte code, as it does in any installation."""
    environment = os.environ | {"SEENIT_HOME": str(home), "PYTHONDONTWRITEBYTECODE": ""} | variables
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen([*map(str, command)], env=environment, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, status
        output.seek(0)
        printed = output.read()
    if status:
        sys.exit(f"{command} failed:\n{printed[-3000:]}")
    return Run(seconds, usage.ru_maxrss * 1024 / 1e6, printed)
