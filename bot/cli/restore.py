"""seenit restore"""

from pathlib import Path

import click

from bot.cli.home_folder import find_home
from bot.cli.opening import open_archive
from bot.maintenance.backups import restore


@click.command("restore")
@click.argument("backup", metavar="FILE", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(backup: Path) -> None:
    """Replace the store with a backup's, and build the index for it. The bot may go on running.

    The store that was there is saved first. Whatever has been forgotten since the backup stays forgotten.
    """
    restored = restore(find_home(), backup)
    click.echo(f"Restored {backup}. Threads: {restored.threads:,}.")
    if restored.former_store and restored.former_store.suffix == ".zip":
        click.echo(f"To undo this, restore {restored.former_store}.")
    elif restored.former_store:
        click.echo(f"The damaged store is now {restored.former_store}. If `seenit serve` is running, restart it.")
    if restored.other_settings:
        click.echo(f"Your settings were kept. The backup's differ, and are in {restored.other_settings}.")
    with open_archive() as archive:
        if not archive.indexer.catch_up():
            click.echo("Another seenit is building the index for it.")
