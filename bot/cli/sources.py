"""seenit sources"""

import click

from bot.cli.opening import open_archive
from bot.cli.tables import print_table
from bot.cli.terminal import plain, print_json
from knowledge.problems import SeenitError
from knowledge.sources.live.access import web_address
from knowledge.store.sources import Source
from knowledge.text.addresses import address_key


def _last_sync(source: Source) -> str:
    when = f"{source.synced_at:%Y-%m-%d %H:%M} UTC" if source.synced_at else "never finished"
    return when + (", then failed" if source.problem else ", full pass under way" if source.rereading else "")


@click.group("sources", invoke_without_command=True)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """List or remove live sources. `seenit sync URL` adds one."""
    if context.invoked_subcommand is None:
        context.invoke(list_sources, as_json=as_json)


@command.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def list_sources(as_json: bool) -> None:
    """Show each source and its last sync."""
    with open_archive() as archive:
        sources = archive.store.sources
        counted = [(source, sources.thread_count(source.url)) for source in sources.all()]
    if as_json:
        print_json(
            [
                {
                    "url": source.url,
                    "kind": source.kind,
                    "threads": count,
                    "synced_at": source.synced_at,
                    "full_pass_at": source.reread_at,
                    "problem": source.problem,
                }
                for source, count in counted
            ]
        )
    elif not counted:
        click.echo("There are no live sources. Add a forum or a repository with `seenit sync URL`.")
    else:
        rows = [(source.url, source.kind, f"{count:,}", _last_sync(source)) for source, count in counted]
        print_table(("Source", "Kind", ">Threads", "Last sync"), rows)
        for source, _ in counted:
            if source.problem:
                click.echo(plain(f"\n{source.url}: {source.problem}"))


@command.command("remove")
@click.argument("address", metavar="URL")
@click.option("--keep-threads", is_flag=True, help="Stop syncing, but go on answering from what is stored.")
def remove_source(address: str, keep_threads: bool) -> None:
    """Stop following a source, and remove its threads.

    A repository's address means its issues, discussions and docs. Marks and votes stay, in case it comes back.
    """
    key = address_key(str(web_address(address))).lower()
    with open_archive() as archive:
        sources = archive.store.sources
        urls = [source.url for source in sources.all()]
        keys = [key, *(f"{key}/{section}" for section in ("issues", "discussions", "docs"))]
        meant = [
            source.url
            for source in sources.all()
            if address_key(source.url).lower() in (keys if source.kind.startswith("github") else keys[:1])
        ]
        if not meant:
            known = f"The sources are: {', '.join(urls)}." if urls else "There are none."
            raise SeenitError(plain(f"{address} is not a source. {known}"))
        for url in meant:
            removed = sources.remove(url, keep_threads=keep_threads)
            click.echo(
                plain(f"Removed {url}. " + ("Its threads stay." if keep_threads else f"Threads removed: {removed:,}."))
            )
        archive.indexer.catch_up()
