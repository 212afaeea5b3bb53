"""seenit import"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
from msgspec.structs import replace

from bot.cli.opening import open_archive
from bot.cli.terminal import plain, print_json, print_skipped, progress_bar
from bot.maintenance.importing import store_all
from knowledge.sources.files.reading import read_paths, size_on_disk
from knowledge.sources.model import Item, ReadOptions
from knowledge.store import Store
from knowledge.text.addresses import is_web_address
from knowledge.text.decoding import well_formed
from knowledge.threads import Thread
from knowledge.viewer import audience_by_link, is_private


def _with_audiences(items: Iterable[Item], store: Store, open_keys: defaultdict[str, list[str]]) -> Iterator[Item]:
    """A chat's thread is known by its link, in whatever format it comes. Notes the keys of each open audience."""
    for item in items:
        if isinstance(item, Thread) and item.kind in ("thread", "title"):
            audience = item.audience or audience_by_link(item.key)
            if audience and not is_private(audience) and (stored := store.threads.get(item.key)):
                audience = stored.audience or audience  # Its channel may have turned private since the export.
            item = replace(item, audience=audience)
            if item.audience and not is_private(item.audience):
                open_keys[item.audience].append(item.key)
        yield item


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--base-url", metavar="URL", help="The site's address, for archives that hold no links of their own.")
@click.option("--tag", "tags", multiple=True, help="Only threads with this tag, label or channel name. Repeatable.")
@click.option("--include-private", is_flag=True, help="Also read private channels. Each is shown only in itself.")
@click.option("--public", is_flag=True, help="Let anyone see the threads of a chat's open channels.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON.")
def command(
    paths: tuple[Path, ...],
    base_url: str | None,
    tags: tuple[str, ...],
    include_private: bool,
    public: bool,
    as_json: bool,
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
            open_keys: defaultdict[str, list[str]] = defaultdict(list)
            items = _with_audiences(read_paths(paths, options, advance), archive.store, open_keys)
            summary = store_all(archive.store, items, print_skipped)
        for audience, keys in open_keys.items() if public else ():
            archive.store.threads.change_audience(keys, old=audience, new=None)
        archive.indexer.update()
        if as_json:
            print_json(summary.figures(archive))
        else:
            click.echo(plain("\n".join(summary.lines(archive))))
    if summary.broken:
        raise SystemExit(1)
