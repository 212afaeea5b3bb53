"""Where `ask` and `errors` get their text: an argument, a file, standard input or a batch."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, TypeVar

import click
import msgspec

from bot.cli.terminal import print_json, print_problem
from knowledge.decoding import decode_text, open_text, well_formed
from knowledge.errors import MAX_PASTE_BYTES
from knowledge.problems import SeenitError, TooLargeError

Command = TypeVar("Command", bound=Callable[..., Any])
_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
_LONGEST_BATCH_LINE = 6 * MAX_PASTE_BYTES  # JSON may spell one character in six
_MOST_BAD_FIRST_LINES = 20
_BATCH_FORM = 'Each line must be a JSON object with an "id" and a "text" string.'
_PACKED = (b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zXZ", b"BZh9", b"\x28\xb5\x2f\xfd")
# Without the control characters that real logs hold: colours, bells, padding and Docker's stream marks.
_NEVER_IN_TEXT = re.compile(r"[\x03-\x06\x10-\x19]")
_FILE_NAME = re.compile(r"\S+\.(?:log|txt)")


class PasteCommand(click.Command):
    """Takes a quoted line such as "-- Could NOT find Boost" or "-bash: cmake: not found" as text, not as an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        pasted = [arg for arg in args if re.match(r"-(?!-file=|-batch=)\S*\s", arg)]
        if pasted and "--" not in args:
            args = [*(arg for arg in args if arg not in pasted), "--", *pasted]
        return super().parse_args(ctx, args)


def _joined(_context: click.Context, _argument: click.Parameter, words: tuple[str, ...]) -> str | None:
    return " ".join(words) if words else None


def paste_options(command: Command) -> Command:
    for option in (
        click.option("--json", "as_json", is_flag=True, help="Print JSON."),
        click.option("--batch", type=_FILE, help='JSON Lines of {"id", "text"}; prints one JSON result a line.'),
        click.option("--file", "-f", type=_FILE, help="Read the log from this file."),
        click.argument("text", nargs=-1, callback=_joined),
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
        if os.path.isfile(text) or _FILE_NAME.fullmatch(text):  # noqa: PTH113 (Path raises for a long text)
            print_problem(f"Taking {text} as the text itself. To read that file, put --file before it.")
        return well_formed(text)
    with _open(file) as stream:
        content = stream.read(MAX_PASTE_BYTES + 1)
    _require_text(content[:4096], str(file or "The input"))
    if len(content) > MAX_PASTE_BYTES:
        raise TooLargeError("The log is larger than 20 MB. Give the part around the failure, such as `tail -n 2000`.")
    paste = decode_text(content)
    if not paste.strip():
        print_problem("The input is empty. Build tools write errors to standard error, so capture it too, with 2>&1.")
    return paste


def _require_text(head: bytes, name: str) -> None:
    if head.startswith(_PACKED):
        raise SeenitError(f"{name} is compressed. Unpack it first, or pipe it in: zcat build.log.gz | seenit ask")
    if len(_NEVER_IN_TEXT.findall(decode_text(head))) > max(2, len(head) / 200):
        raise SeenitError(f"{name} is not text. seenit reads no screenshots or programs: give the output as text.")


def _batch_lines(file: Path) -> Iterator[tuple[int, str]]:
    with _open(file) as stream:
        lines = open_text(stream)
        lines.reconfigure(newline=None)  # JSON holds no raw CR, so one can only end a line
        for number, line in enumerate(iter(lambda: lines.readline(_LONGEST_BATCH_LINE), ""), 1):
            if len(line) == _LONGEST_BATCH_LINE:
                raise TooLargeError(f"{file}, line {number}: the text is larger than 20 MB. Shorten it.")
            if line.strip():
                yield number, line


def _read_case(line: str) -> tuple[object, str]:
    import json  # it accepts the lone surrogates of a cut-off emoji, which msgspec refuses

    try:
        case = json.loads(line)
    except json.JSONDecodeError as problem:
        raise ValueError(f"not JSON at column {problem.colno}. {_BATCH_FORM}") from problem
    if not (isinstance(case, dict) and isinstance(case.get("text"), str)):
        raise ValueError(f"no text found. {_BATCH_FORM}")
    return case.get("id"), well_formed(case["text"])


def run_batch(file: Path, result_for: Callable[[str], dict[str, object]]) -> None:
    """A bad line is named and the rest still run. The exit status then is 1."""
    done = failed = 0
    for number, line in _batch_lines(file):
        try:
            case_id, text = _read_case(line)
            print_json({"id": case_id} | result_for(text))
            done += 1
        except (ValueError, RecursionError, TooLargeError, msgspec.EncodeError) as problem:
            print_problem(f"{file}, line {number}: {problem}")
            failed += 1
        if not done and failed == _MOST_BAD_FIRST_LINES:
            break
    if failed and not done:
        raise SeenitError(f"{file} does not seem to be a batch. For a single log, use --file.")
    if not done:
        print_problem(f"{file} is empty, so there are no results.")
    if failed:
        raise SystemExit(1)
