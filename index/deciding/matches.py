"""The retrieved threads as an answer lists them."""

from collections.abc import Sequence

from msgspec.structs import replace

from index.deciding.policy import Choice, favour
from index.extract.question import Question
from index.extract.records import ThreadRecord
from index.results import Match
from index.retrieval.retriever import Retrieved
from index.retrieval.thread_scoring import reasons
from knowledge.fixes.reception import Reception
from knowledge.questions.log_facts import VersionGap, version_gaps

_MATCHES = 10


def matches_of(found: Retrieved, choices: Sequence[Choice], votes: Reception, leading: str | None) -> list[Match]:
    """Best first, after the thread that gives the answer. A thread's `fix` is its best passage for this question."""
    records, confidences = found.records, found.scores.confidence.tolist()
    if not records:
        return []
    # A second page is worth more to the reader than a second section of the first.
    worths = (found.scores.confidence / 3 + found.scores.same_problem).tolist() if found.sections else confidences

    def order(row: int) -> tuple[bool, bool, float]:
        key = records[row].key
        return key != leading, key in found.set_aside, -worths[row] * favour(votes.by_thread[key])

    best = {choice.fix.key: choice.fix for choice in reversed(choices)}
    standing = (row for row, record in enumerate(records) if record.key in best or not votes.vetoes_thread(record.key))
    if not (rows := sorted(standing, key=order)[:_MATCHES]):
        return []
    parts: list[dict[str, float]] = [{} for _ in rows]
    if found.hints.explained:
        parts = reasons(found.model, found.features, found.links, rows, [confidences[row] for row in rows])
    return [
        replace(
            found.view.match(records[row], best.get(records[row].key)),
            confidence=confidences[row],
            same_problem=float(found.scores.same_problem[row]),
            version_gap=version_gap(found.question, records[row]),
            reasons=own_parts,
        )
        for row, own_parts in zip(rows, parts, strict=True)
    ]


def version_gap(question: Question, record: ThreadRecord | None) -> VersionGap | None:
    return next(iter(version_gaps(question.versions, record.versions)), None) if record else None
