"""seenit forget"""

import click

from bot.cli.opening import open_archive
from bot.cli.terminal import plain
from bot.core.archive import Archive
from bot.maintenance.forgetting import forget_author, forget_thread
from knowledge.problems import BusyError
from knowledge.text.addresses import is_web_address
from knowledge.text.decoding import well_formed


@click.command("forget")
@click.argument("thread", metavar="[THREAD_URL]", required=False)
@click.option("--author", metavar="NAME", help="A name as replies show it, or a Discord or Slack user id.")
def command(thread: str | None, author: str | None) -> None:
    """Remove a thread or an author for good: later imports and syncs leave them out too.

    An author's threads go whole, their replies leave other threads, and with them go their votes, waiting marks
    and questions. This cannot be undone. Backups made earlier still hold it all.
    """
    thread, author = well_formed(thread or "").strip(), well_formed(author or "").strip().lstrip("@")
    if bool(thread) == bool(author):
        raise click.UsageError("Give either a thread's URL or --author NAME.")
    if thread and not is_web_address(thread) and not thread.startswith("id:"):
        raise click.UsageError(
            "Give the thread's whole URL, or id:ID for one that has none. For a person use --author."
        )
    with open_archive() as archive:
        if author:
            gone = forget_author(archive.store, author)
            click.echo(
                f"Forgot {plain(author)}. Threads changed: {gone.threads}. Votes: {gone.votes}. "
                f"Waiting marks: {gone.marks}. Questions: {gone.questions}."
            )
            if not (gone.threads or gone.votes or gone.marks or gone.questions):
                click.echo("Nothing was stored under that name. Check it against a reply or `seenit export`.")
        else:
            was_stored = forget_thread(archive.store, thread)
            click.echo("Forgot the thread." if was_stored else "That thread is not stored, and now it never will be.")
        # Also when the store held nothing: its source may have deleted it, or an earlier run was stopped halfway.
        _wipe_from_index(archive)


def _wipe_from_index(archive: Archive) -> None:
    try:
        archive.indexer.wipe()
    except BusyError:
        click.echo(
            "Another seenit is writing the index, and will take this change along. "
            "Run `seenit rebuild` afterwards, to wipe the words from the index's files too.",
            err=True,
        )
