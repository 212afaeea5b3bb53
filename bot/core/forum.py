"""Where to send someone whom the bot cannot help."""

import re
from collections import Counter

from bot.core.archive import Archive

_TAKES_QUESTIONS = ("discourse", "github-discussions", "github-issues")
_ON_GITHUB = re.compile(r"(github\.com/[^/]+/[^/]+/(?:issues|discussions))/\d+")
_NEWEST_KEYS = "SELECT key FROM threads WHERE kind = 'thread' AND NOT removed ORDER BY number DESC LIMIT 200"
_NEW_ON_GITHUB = "/new?title={title}&body={body}"


def where_to_ask(archive: Archive) -> str | None:
    """The address in the settings, or else a followed source: a forum before a bug tracker, then the largest."""
    if address := archive.settings.chat.new_topic_url:
        return address
    sources = archive.store.sources
    followed = [source for source in sources.all() if source.kind in _TAKES_QUESTIONS]
    followed.sort(key=lambda source: (_TAKES_QUESTIONS.index(source.kind), -sources.thread_count(source.url)))
    if not followed:
        return _imported_tracker(archive)
    best = followed[0]
    return best.url if best.kind == "discourse" else best.url + _NEW_ON_GITHUB


def _imported_tracker(archive: Archive) -> str | None:
    """The repository that most imported threads are from. An imported forum may have closed since, so it is no use."""
    keys = [key for (key,) in archive.store.database.rows(_NEWEST_KEYS)]
    places = Counter(found[1] for found in map(_ON_GITHUB.fullmatch, keys) if found)
    return f"https://{places.most_common(1)[0][0]}{_NEW_ON_GITHUB}" if places else None
