#!/usr/bin/env python3
"""Runs seenit from a clone, setting up .venv the first time.

python3 run.py ask --file examples/link-error.log    any seenit command
python3 run.py test                                  the tests; further arguments go to pytest
python3 run.py lint                                  style, types and the import rules
"""

import hashlib
import os
import subprocess
import sys
import venv
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LOCK = ROOT / "requirements-dev.txt"
LINTERS = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports", "--no-logo"])


def set_up(extras: str) -> None:
    """Installs again only when the declared dependencies have changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + LOCK.read_bytes()).hexdigest()
    stamp = ENVIRONMENT / f"installed{extras}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up .venv. This takes a minute or two, once.", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True)
    install = [str(PROGRAMS / "python"), "-m", "pip", "install", "-q", "-c", LOCK.name, "-e", f".{extras}"]
    if subprocess.call(install, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("The install failed. Mend what pip says above, and run the command again.")
    stamp.write_text(wanted)


def needs_ocr(arguments: list) -> bool:
    """The extra is as large as all the rest, so it waits until a screenshot can come."""
    return arguments[:1] in (["serve"], ["doctor"]) or any(is_picture(word.split("file=")[-1]) for word in arguments)


def extras_for(arguments: list) -> str:
    wanted = ["ocr"] * needs_ocr(arguments) + ["mcp"] * (arguments[:1] in (["serve"], ["mcp"]))
    return f"[{','.join(wanted)}]" if wanted else ""


def is_picture(name: str) -> bool:
    if not os.path.isfile(name):  # noqa: PTH113  # Path raises for a long text
        return False
    with suppress(OSError), Path(name).open("rb") as file:
        return file.read(4).startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"BM"))
    return False


def lint() -> bool:
    """Runs every check, so that one run shows all that is wrong."""
    statuses = [subprocess.call([str(PROGRAMS / program), *options], cwd=ROOT) for program, *options in LINTERS]
    return not any(statuses)


def main(arguments: list) -> None:
    if not (3, 11) <= sys.version_info < (3, 15):  # Some of its libraries have no wheels for a later one.
        sys.exit(f"seenit needs Python 3.11 to 3.14; this is {sys.version.split()[0]}. Use one of those.")
    if arguments == ["lint"]:
        set_up("[dev]")
        sys.exit(0 if lint() else 1)
    if arguments[:1] == ["test"]:
        set_up("[dev]")
        os.chdir(ROOT)
        command = [str(PROGRAMS / "python"), "-m", "pytest", *arguments[1:]]
    else:
        set_up(extras_for(arguments))
        command = [str(PROGRAMS / "seenit"), *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
