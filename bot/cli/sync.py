"""seenit sync"""

import asyncio

import click

from bot.cli.opening import open_archive
from bot.cli.terminal import plain, print_json, print_problem, print_skipped, progress_bar
from bot.core.archive import Archive
from bot.maintenance.import_summary import ImportSummary
from bot.sync.running import add_sources, platforms_with_history, sync_chat, sync_source
from knowledge.problems import SeenitError
from knowledge.store.sources import Source


class _Run:
    """One source's failure does not stop the others."""

    def __init__(self, archive: Archive, full: bool, allow_removals: bool) -> None:
        self._archive, self._full, self._allow_removals = archive, full, allow_removals
        self.summary = ImportSummary()
        self.chats: dict[str, ImportSummary] = {}
        self.failed: list[str] = []

    async def sync(self, addresses: tuple[str, ...]) -> None:
        archive = self._archive
        named = {source.url: source for address in addresses for source in await add_sources(archive, address)}
        sources = list(named.values()) or archive.store.sources.all()
        chats = [] if addresses else platforms_with_history(archive)
        if not sources and not chats:
            raise SeenitError("There is nothing to sync yet. Add a forum or a repository with `seenit sync URL`.")
        for source in sources:
            await self._sync_source(source)
        for platform in chats:
            try:
                self.chats[platform.name] = await sync_chat(archive, platform, full=self._full)
            except SeenitError as problem:
                self._fail(platform.name, str(problem))

    async def _sync_source(self, source: Source) -> None:
        try:
            await sync_source(
                self._archive,
                source,
                self.summary,
                print_skipped,
                full=self._full,
                allow_removals=self._allow_removals,
                progress=progress_bar,
                announce=lambda forecast: click.echo(plain(forecast), err=True),
            )
        except SeenitError as problem:
            self._fail(source.url, str(problem))

    def _fail(self, name: str, cause: str) -> None:
        self.failed.append(name)
        print_problem(f"Could not finish {name}. {cause}")


@click.command("sync")
@click.argument("addresses", metavar="[URL]...", nargs=-1)
@click.option("--full", is_flag=True, help="Read every thread again, to catch edits that the source does not show.")
@click.option("--allow-removals", is_flag=True, help="Remove what the source no longer has, however much that is.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON.")
def command(addresses: tuple[str, ...], full: bool, allow_removals: bool, as_json: bool) -> None:
    """Add a live source and sync it, or with no URL bring every source up to date.

    URL is a Discourse forum, one of its categories, a GitHub repository, or a docs site with a sitemap. A sync that
    is stopped goes on from there the next time. If a source or a thread could not be read, the exit status is 1.
    """
    with open_archive() as archive:
        run = _Run(archive, full, allow_removals)
        asyncio.run(run.sync(addresses))
        if not archive.indexer.catch_up():
            print_problem("Another seenit is writing the index, and will add these threads to it.")
        if as_json:
            figures = {platform: summary.figures(archive) for platform, summary in run.chats.items()}
            print_json(run.summary.figures(archive) | {"chats": figures, "failed": run.failed})
        else:
            lines = run.summary.lines(archive) if not run.summary.is_empty or not (run.chats or run.failed) else []
            for platform, summary in run.chats.items():
                lines += [f"{platform.title()}:", *(f"  {line}" for line in summary.lines(archive))]
            for line in lines:
                click.echo(plain(line))
    if run.failed or any(summary.broken for summary in (run.summary, *run.chats.values())):
        raise SystemExit(1)
