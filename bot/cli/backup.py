"""seenit backup"""

from pathlib import Path

import click

from bot.backups import back_up, dated_name
from bot.home import Home


@click.command("backup")
@click.argument("target", metavar="[FILE | FOLDER]", default=".", type=click.Path(path_type=Path))
def command(target: Path) -> None:
    """Save the store and the settings in one ZIP file. The bot may go on running.

    It holds the threads, marks, votes, sources and what was forgotten, but no tokens and no index. In a folder,
    by default the current one, the file gets a dated name.
    """
    if target.is_dir():
        target /= f"{dated_name('seenit')}.zip"
    threads = back_up(Home.from_environment(), target)
    click.echo(f"Saved {target} ({target.stat().st_size / 1e6:,.1f} MB). Threads: {threads:,}.")
