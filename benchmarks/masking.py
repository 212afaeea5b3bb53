"""What masking changes in published archives, and what it costs.

    python -m benchmarks.masking ARCHIVE... [--show]

It counts every reply, since any may be quoted as a fix. `--show` prints what led up to each mask, never the secret.
"""

import re
import time
from pathlib import Path

import click

from knowledge.sources.files.reading import read_paths
from knowledge.sources.model import ReadOptions
from knowledge.text.secrets import MASK, mask_keys, mask_secrets
from knowledge.threads import Thread


@click.command()
@click.argument("archives", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--show", is_flag=True)
def main(archives: tuple[Path, ...], show: bool) -> None:
    for archive in archives:
        items = read_paths([archive], ReadOptions(base_url="https://forum.example.org"))
        replies = [post.body for item in items if isinstance(item, Thread) for post in item.posts[1:]]
        for mask in (mask_secrets, mask_keys):
            started = time.process_time()
            changed = [masked for reply in replies if (masked := mask(reply)) != reply]
            seconds = time.process_time() - started
            click.echo(f"{archive.name}: {mask.__name__} changes {len(changed)} of {len(replies)} in {seconds:.2f} s")
        for masked in changed if show else ():
            click.echo(f"    {sorted(set(re.findall(f'.{{0,50}}{re.escape(MASK)}', masked)))[:3]}")


if __name__ == "__main__":
    main()
