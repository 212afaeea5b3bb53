"""A larger archive, made of altered copies of a real one."""

import gzip
import json
import re
import zlib
from collections import Counter
from functools import cache
from pathlib import Path

_WORD = re.compile(r"<[^>]*>|&\w+;|([A-Za-z]{4,})")  # tags and entities are passed over
_COMMON_WORDS = 3000
_IDS_APART = 1_000_000


def write_copies(archive: Path, copies: int, target: Path) -> None:
    """The first copy is the archive. In each other, a third of the rarer words get a suffix, and the title gains one.

    So the vocabulary grows, common words and errors keep their share, and every text has to be embedded.
    """
    with gzip.open(archive, "rt", encoding="utf-8", newline="\n") as lines:
        counts = Counter(word.lower() for line in lines for word in _WORD.findall(line))
    common = {word for word, _ in counts.most_common(_COMMON_WORDS)}
    with gzip.open(target, "wt", encoding="utf-8", compresslevel=1) as out:
        for copy in range(copies):
            with gzip.open(archive, "rt", encoding="utf-8", newline="\n") as lines:
                alter = _alteration(copy, common)
                out.writelines(json.dumps(alter(json.loads(line))) + "\n" if copy else line for line in lines)


def _alteration(copy: int, common: set[str]):
    suffix = "x" + chr(ord("a") + copy)

    @cache
    def spelling(word: str) -> str:
        return word if word.lower() in common or zlib.crc32((word.lower() + suffix).encode()) % 3 else word + suffix

    def respelt(text: str) -> str:
        return _WORD.sub(lambda found: spelling(found[1]) if found[1] else found[0], text)

    def alter(thread: dict) -> dict:
        start, _, number = thread["url"].rpartition("/")
        number = int(number) + copy * _IDS_APART
        posts = [post | {"body": respelt(post["body"])} for post in thread["posts"]]
        title = f"{respelt(thread['title'])} {suffix}"
        return thread | {"id": str(number), "url": f"{start}/{number}", "title": title, "posts": posts}

    return alter
