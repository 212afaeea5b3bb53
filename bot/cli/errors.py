"""seenit errors"""

from pathlib import Path

import click

from bot.cli.home_folder import find_home
from bot.cli.pastes import PasteCommand, paste_options, read_paste, require_one_input, run_batch
from bot.cli.terminal import plain, print_json
from bot.core.answer_json import error_json
from bot.core.teacher import Teacher
from bot.settings import load_settings
from knowledge.errors import read_errors


def _result(text: str) -> dict[str, object]:
    return {"errors": [error_json(error) for error in read_errors(text)]}


@click.command("errors", cls=PasteCommand)
@paste_options
def command(text: str | None, file: Path | None, batch: Path | None, as_json: bool) -> None:
    """Read the errors in TEXT, a file or standard input, most likely cause first. Needs no index and no model.

    The [errors] of the home's settings count, so this is the way to try them on a log.
    """
    require_one_input(text, file, batch)
    home = find_home()
    Teacher(home, load_settings(home.settings_file).errors).teach()
    if batch:
        run_batch(batch, _result)
    elif as_json:
        print_json(_result(read_paste(text, file).text))
    else:
        errors = read_errors(read_paste(text, file).text)
        for error in errors:
            facts = [error.tool, error.role, *[f"{error.repeats} times"] * (error.repeats > 1)]
            click.echo(plain(f"line {error.line} ({', '.join(facts)}): {error.text}"))
        if not errors:
            click.echo("No error found.")
