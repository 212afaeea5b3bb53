"""Which of several sources a question is about."""

import re
from collections.abc import Sequence

import numpy as np

from index.extract.question import Question
from index.extract.records import ThreadRecord
from index.results import Hints
from index.retrieval.features.table import Column

_REPOSITORY = re.compile(r"[^/]+/([^/]+/[^/]+)/(?:issues|blob)/")
_WORTH_PREFERRING = 0.25  # of the best thread's probability
_READ_CHARS = 4000


def set_aside(question: Question, records: Sequence[ThreadRecord], chances: Column, hints: Hints) -> set[str]:
    """The threads of other sources than the preferred ones. None, unless a preferred source has a likely thread."""
    repositories = [found[1] if (found := _REPOSITORY.match(record.key)) else "" for record in records]
    said = question.text[:_READ_CHARS].lower() if len(set(repositories)) > 1 else ""
    named = {name for name in set(repositories) if name and re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", said)}
    preferred = np.array([name in named for name in repositories])
    if not named:
        starts = tuple(f"{start.rstrip('/')}/" for start in hints.prefer)
        preferred = np.array([f"{record.key}/".startswith(starts) for record in records])
    if (chances * preferred).max() < _WORTH_PREFERRING * chances.max():
        return set()
    return {record.key for record, is_preferred in zip(records, preferred, strict=True) if not is_preferred}
