"""Where `ask` and `errors` get their text: an argument, a link, a file, standard input or a batch."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

import click
import msgspec

from bot.cli.terminal import print_json, print_problem
from bot.core.home import Home
from bot.inputs import Inputs, has_more_to_read
from bot.inputs.files import holds_picture, logs_in
from bot.inputs.model import OversizeError, UnreadError
from bot.inputs.reading import MAY_BE_MISREAD
from knowledge.errors import MAX_PASTE_BYTES
from knowledge.problems import SeenitError, TooLargeError
from knowledge.text.decoding import open_text, well_formed

Command = TypeVar("Command", bound=Callable[..., Any])
_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
_LONGEST_BATCH_LINE = 6 * MAX_PASTE_BYTES  # JSON may spell one character in six
_MOST_BAD_FIRST_LINES = 20
_BATCH_FORM = 'Each line must be a JSON object with an "id" and a "text" string.'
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
        click.option("--file", "-f", type=_FILE, help="Read this file: a log, a .gz or .zip of one, or a screenshot."),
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


class GivenPaste(NamedTuple):
    text: str
    misread: bool = False  # it comes from a screenshot


def read_paste(text: str | None, file: Path | None) -> GivenPaste:
    if text is not None and text != "-":
        if os.path.isfile(text) or _FILE_NAME.fullmatch(text):  # noqa: PTH113 (Path raises for a long text)
            print_problem(f"Taking {text} as the text itself. To read that file, put --file before it.")
        return _with_links(well_formed(text))
    with _open(file) as stream:
        content = stream.read(MAX_PASTE_BYTES + 1)
    try:
        if len(content) > MAX_PASTE_BYTES:
            raise OversizeError
        if holds_picture(content):
            return _from_screenshot(content)
        paste = "\n".join(part.text for part in logs_in(content, MAX_PASTE_BYTES)[0])
    except OversizeError:
        remedy = "Give the part around the failure, such as `tail -n 2000`."
        raise TooLargeError(f"The log is larger than 20 MB. {remedy}") from None
    except UnreadError as problem:
        raise SeenitError(f"{file or 'The input'} was not read: {problem}") from problem
    if not paste.strip():
        print_problem("The input is empty. Build tools write errors to standard error, so capture it too, with 2>&1.")
    # A log is full of addresses that its writer never meant as the question.
    return GivenPaste(paste) if "\n" in paste.strip() else _with_links(paste)


def _from_screenshot(content: bytes) -> GivenPaste:
    from bot.inputs.screenshots import read_screenshot
    from bot.settings import load_settings

    text = read_screenshot(content, load_settings(Home.from_environment().settings_file).inputs.max_megapixels)
    print_problem(MAY_BE_MISREAD if text.strip() else "No text was found in the picture.")
    return GivenPaste(text, misread=True)


def _with_links(text: str) -> GivenPaste:
    if not has_more_to_read(text):
        return GivenPaste(text)
    import asyncio

    from bot.settings import load_settings
    from knowledge.store import Store
    from knowledge.store.sources import Source

    home = Home.from_environment()

    def sources() -> list[Source]:
        if not home.store_file.exists():
            return []
        with closing(Store(home.store_file)) as store:
            return store.sources.all()

    inputs = Inputs(load_settings(home.settings_file).inputs, sources)
    reading = asyncio.run(inputs.read(text, max_mb=MAX_PASTE_BYTES >> 20))
    for remark in reading.remarks:
        print_problem(remark)
    return GivenPaste(reading.text)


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
