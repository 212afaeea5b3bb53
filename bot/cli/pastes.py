"""Where `ask` and `errors` get their text: an argument, a file, standard input or a batch."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, TypeVar

import click
import msgspec

from bot.cli.terminal import print_json, print_problem
from knowledge.decoding import decode_text, open_text, well_formed
from knowledge.errors import MAX_PASTE_BYTES
from knowledge.problems import TooLargeError

Command = TypeVar("Command", bound=Callable[..., Any])
_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
_LONGEST_BATCH_LINE = 6 * MAX_PASTE_BYTES  # JSON may spell one character in six


def paste_options(command: Command) -> Command:
    for option in (
        click.option("--json", "as_json", is_flag=True, help="Print JSON."),
        click.option("--batch", type=_FILE, help='JSON Lines of {"id", "text"}; prints one JSON result a line.'),
        click.option("--file", "-f", type=_FILE, help="Read the log from this file."),
        click.argument("text", required=False),
    ):
        command = option(command)
    return command


def require_one_input(text: str | None, file: Path | None, batch: Path | None) -> None:
    given = sum(source is not None for source in (text, file, batch))
    if given > 1:
        raise click.UsageError("Give only one of TEXT, --file and --batch.")
    if not given and sys.stdin.isatty():
        raise click.UsageError("Give the error as TEXT, with --file, or through a pipe: make 2>&1 | seenit ask")


def _open(file: Path | None) -> IO[bytes]:
    return click.open_file(str(file or "-"), "rb")


def read_paste(text: str | None, file: Path | None) -> str:
    if text is not None and text != "-":
        return well_formed(text)
    with _open(file) as stream:
        content = stream.read(MAX_PASTE_BYTES + 1)
    if len(content) > MAX_PASTE_BYTES:
        raise TooLargeError("The log is larger than 20 MB. Give the part around the failure, such as `tail -n 2000`.")
    return decode_text(content)


def _batch_lines(file: Path) -> Iterator[tuple[int, str]]:
    with _open(file) as stream:
        lines = open_text(stream)
        for number, line in enumerate(iter(lambda: lines.readline(_LONGEST_BATCH_LINE), ""), 1):
            if len(line) == _LONGEST_BATCH_LINE:
                raise TooLargeError(f"{file}, line {number}: the text is larger than 20 MB. Shorten it.")
            if line.strip():
                yield number, line


def run_batch(file: Path, result_for: Callable[[str], dict[str, object]]) -> None:
    """A bad line is named and the rest still run. The exit status then is 1."""
    import json  # it accepts the lone surrogates of a cut-off emoji, which msgspec refuses

    failed = False
    for number, line in _batch_lines(file):
        try:
            case = json.loads(line)
            if not (isinstance(case, dict) and isinstance(case.get("text"), str)):
                raise ValueError('each line must be an object with an "id" and a "text" string')
            print_json({"id": case.get("id")} | result_for(well_formed(case["text"])))
        except (ValueError, RecursionError, TooLargeError, msgspec.EncodeError) as problem:
            print_problem(f"{file}, line {number}: {problem}")
            failed = True
    if failed:
        raise SystemExit(1)
