"""seenit import"""

import re
from pathlib import Path

import click

from bot.cli.opening import open_archive
from bot.cli.terminal import plain, print_json, print_skipped, progress_bar
from bot.maintenance.importing import store_all
from knowledge.sources.files.reading import read_paths, size_on_disk
from knowledge.sources.model import ReadOptions
from knowledge.text.addresses import is_web_address
from knowledge.text.decoding import well_formed


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--base-url", metavar="URL", help="The site's address, for archives that hold no links of their own.")
@click.option("--tag", "tags", multiple=True, help="Only threads with this tag, label or channel name. Repeatable.")
@click.option("--include-private", is_flag=True, help="Also read private channels. Each is shown only in itself.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON.")
def command(
    paths: tuple[Path, ...], base_url: str | None, tags: tuple[str, ...], include_private: bool, as_json: bool
) -> None:
    """Store the threads, pull requests and docs pages in files, folders and packed archives, and index them.

    The format is detected. What is broken is named and skipped, and the exit status is then 1.
    """
    if base_url and not is_web_address(base_url):
        raise click.BadParameter("give a whole address, such as https://forum.example.org", param_hint="--base-url")
    if any(re.match(r"https?:[/\\]", str(path)) for path in paths):
        raise click.UsageError("`seenit import` reads files. For a live site or repository, use `seenit sync URL`.")
    options = ReadOptions(base_url=base_url and well_formed(base_url), tags=tags, include_private=include_private)
    with open_archive() as archive, archive.indexer.writing():
        with progress_bar("Reading", sum(map(size_on_disk, paths)), "B") as advance:
            summary = store_all(archive.store, read_paths(paths, options, advance), print_skipped)
        archive.indexer.update()
        if as_json:
            print_json(summary.figures(archive))
        else:
            click.echo(plain("\n".join(summary.lines(archive))))
    if summary.broken:
        raise SystemExit(1)
