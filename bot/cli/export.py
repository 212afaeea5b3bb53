"""seenit export"""

import click

from bot.cli.opening import open_archive
from bot.cli.terminal import print_json
from bot.core.answer_json import fix_json
from knowledge.fixes import Fix
from knowledge.fixes.quoting.pointers import follow
from knowledge.sources.files.jsonl import to_record
from knowledge.sources.github_changes import to_rest_record
from knowledge.text.addresses import address_key
from knowledge.viewer import PUBLIC


@click.command("export")
@click.option("--changes", is_flag=True, help="Also print the pull requests and releases, as GitHub spells them.")
@click.option("--public", is_flag=True, help="Only what anyone may see, for an export that you will publish.")
def command(changes: bool, public: bool) -> None:
    """Print every thread as JSON Lines, each with its fix. `seenit import` reads it back.

    Threads from chat are included, with their `audience`.
    """
    with open_archive() as archive:

        def fix_at(url: str) -> Fix | None:
            thread = archive.store.threads.get(address_key(url))
            return archive.fix_of(thread) if thread and PUBLIC.may_see(thread.audience) else None

        for thread in archive.store.threads:
            if public and not PUBLIC.may_see(thread.audience):
                continue
            fix = archive.fix_of(thread)
            print_json(to_record(thread) | {"fix": fix_json(fix and follow(fix, fix_at))})
        for change in archive.store.changes if changes else ():
            print_json(to_rest_record(change))
