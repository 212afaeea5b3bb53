"""seenit backup"""

import os
from pathlib import Path

import click

from bot.cli.home_folder import find_home
from bot.maintenance.backups import back_up, dated_name


@click.command("backup")
@click.argument("place", metavar="[FILE | FOLDER]", default=".", type=click.Path())
def command(place: str) -> None:
    """Save the store and the settings in one ZIP file. The bot may go on running.

    It holds the threads, marks, votes, sources and what was forgotten, but no tokens and no index. In a folder,
    by default the current one, the file gets a dated name.
    """
    target = Path(place)
    if target.is_dir() or place.endswith(("/", os.sep)):
        target /= f"{dated_name('seenit')}.zip"
    threads = back_up(find_home(), target)
    click.echo(f"Saved {target} ({target.stat().st_size / 1e6:,.1f} MB). Threads: {threads:,}.")
