"""--with-model: a command that would call the language model many times first says how many."""

import asyncio
import sys

import click

from bot.core.answering import Answerer
from bot.core.archive import Archive
from bot.reports.formatting import counted
from knowledge.problems import SeenitError

with_model_option = click.option(
    "--with-model", is_flag=True, help="Use the language model too, after saying how many calls that takes."
)


def agree_on_calls(archive: Archive, calls: int) -> None:
    """In a terminal it waits for a yes. Raises SeenitError where there is no model to use."""
    settings = archive.settings.assistant
    if not settings.url:
        raise SeenitError("No language model is set. Set `url` and `model` under [assistant], or drop --with-model.")
    click.echo(
        f"This takes up to {counted(calls, 'call')} to {settings.model}. They count towards the day's "
        f"{settings.per_day:,}, which members share. Past that, it goes on without the model.",
        err=True,
    )
    if sys.stdin.isatty():
        click.confirm("Go on?", abort=True, err=True)
    if not asyncio.run(Answerer(archive).assistant.is_ready(wait=True)):
        raise SeenitError("The language model has not passed its test. `seenit doctor` says why.")
