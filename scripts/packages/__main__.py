"""The command: python -m scripts.packages --help."""

from collections import Counter
from pathlib import Path

import click

from knowledge.notes.packages.table import TABLE, write_table
from scripts.packages.choosing import Chooser, load_preferences
from scripts.packages.debian import read_files, read_packages
from scripts.packages.names import normalised

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.option("--lists", type=_FOLDER, required=True, help="apt's Packages, Sources and Contents lists of one release.")
@click.option("--later-lists", type=_FOLDER, required=True, help="apt's Packages list of the release after it.")
@click.option(
    "--pip-names",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    required=True,
    help="The most downloaded Python packages, one name a line, the most downloaded first.",
)
def main(lists: Path, later_lists: Path, pip_names: Path) -> None:
    """Make knowledge/notes/packages/table.zip. Its __init__.py says how to fetch the lists."""
    for folder, part in ((lists, "Packages"), (lists, "Sources"), (lists, "Contents"), (later_lists, "Packages")):
        if not any(folder.glob(f"*_{part}*")):
            raise click.UsageError(f"{folder} has no {part} list. scripts/packages/__init__.py says how to fetch it.")
    ranks = {normalised(name): rank for rank, name in enumerate(pip_names.read_text("utf-8-sig").split())}
    chooser = Chooser(read_packages(lists), read_packages(later_lists), ranks, load_preferences())
    chooser.read(read_files(lists))
    try:
        holders = chooser.choose()
    except KeyError as error:
        raise click.ClickException(f"preferences.toml names a package that the lists lack: {error}") from error
    write_table(holders, TABLE)
    for kind, count in Counter(kind for kind, _ in holders).most_common():
        click.echo(f"{count:>8,} {kind}")
    click.echo(f"{TABLE.stat().st_size:>8,} bytes in {TABLE.name}")


if __name__ == "__main__":
    main()
