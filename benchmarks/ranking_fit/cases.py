"""The labelled questions that the ranking is fitted and scored on."""

import random
import re
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from benchmarks.data import label_id, rows, thread_id
from bot.core.archive import Archive
from index.extract.analysis import signature_terms
from index.extract.embedding_text import real_errors
from index.extract.records import ThreadRecord
from index.extract.standing import Mention
from index.extract.terms import term_ids
from index.storage.keywords import Field, Keywords
from index.storage.record_table import RecordTable
from index.storage.scratch import ScratchIndex
from index.storage.snapshot import Snapshot
from index.storage.view import View
from index.storage.writing import Parts
from knowledge.errors import read_errors
from knowledge.viewer import MAINTAINER

_LINKED_CASES = 200


@dataclass(frozen=True)
class Case:
    community: str
    origin: str  # a folder of the data or of the labels, or "linked", "bare" or "four" as made below
    id: str
    text: str
    same: dict[str, list[int]] = field(default_factory=dict)  # by thread: the posts that hold a fix
    related: tuple[str, ...] = ()
    judged: tuple[str, ...] = ()
    keys: list[list[str]] = field(default_factory=list)  # a text states the remedy when it holds all of one list
    verdicts: dict[str, bool] = field(default_factory=dict)  # by "thread post" or built-in key: whether it solves
    own_key: str | None = None  # of a question that is still in the archive
    only: tuple[str, ...] = ()  # the keys of the threads that stand for the whole archive

    def name_of(self, key: str) -> str:
        return label_id(key) if self.origin == "passages" else thread_id(key)

    @property
    def solving(self) -> set[str]:
        return {thread for thread, posts in self.same.items() if posts}


def shared_cases(data: Path, community: str, origin: str) -> list[Case]:
    remedies = {row["id"]: row["keys"] for row in rows(data / "remedies" / f"{community}.jsonl")}
    return [
        Case(
            community,
            origin,
            row["id"],
            row["text"],
            row.get("same", {}),
            tuple(row.get("related") or row.get("linked") or ()),
            tuple(row.get("judged", ())),
            remedies.get(row["id"], []),
        )
        for row in rows(data / origin / f"{community}.jsonl")
    ]


def everyday_cases(data: Path) -> list[Case]:
    """Asked with nothing imported."""
    return [
        Case("everyday", "everyday", row["id"], row["text"], keys=row["keys"]) for row in rows(data / "everyday.jsonl")
    ]


def passage_cases(community: str, archive: Archive, labels: Path) -> list[Case]:
    """The archive's own first posts and titles, with a verdict on each passage that was read for them."""
    keys = {label_id(record.key): record.key for record in archive.index().records()}
    cases = []
    for row in rows(labels / "passages" / f"{community}.jsonl"):
        if key := keys.get(row["thread"]):
            verdicts = dict.fromkeys(row["fails"], False) | dict.fromkeys(row["solves"], True)
            text = _asked(archive, key, row["asked"])
            cases.append(
                Case(community, "passages", row["thread"], text, keys=row["keys"], verdicts=verdicts, own_key=key)
            )
    return cases


def _asked(archive: Archive, key: str, part: str) -> str:
    thread = archive.store.threads.get(key)
    return thread.title if part == "title" else thread.posts[0].body


def pair_cases(community: str, archive: Archive, labels: Path) -> list[Case]:
    """The archive's own first posts and titles, asked again with their thread hidden."""
    keys = {thread_id(record.key): record.key for record in archive.index().records()}
    cases = []
    for row in rows(labels / "pairs" / f"{community}.jsonl"):
        if key := keys.get(row["thread"]):
            judged = row["same"], tuple(row["related"]), tuple(row["judged"])
            cases.append(
                Case(community, "pairs", row["thread"], _asked(archive, key, row["asked"]), *judged, own_key=key)
            )
    return cases


def linked_cases(community: str, archive: Archive) -> list[Case]:
    """First posts to which an early reply answered with a link to an older thread."""
    records = {record.key: record for record in archive.index().records()}
    linking = [record for record in records.values() if record.links]
    random.Random(0).shuffle(linking)
    cases = []
    for record in linking:
        question, *replies = archive.store.threads.get(record.key).posts
        early = " ".join(post.body for post in replies[:3] if post.author != question.author)
        older = [key for key in record.links if key in records and _is_older(records[key], record)]
        linked = tuple(
            name
            for name in map(thread_id, older)
            if re.search(rf"[/#]{re.escape(name)}\b", early) and name not in question.body
        )
        if linked and len(question.body) > 80:
            cases.append(
                Case(community, "linked", thread_id(record.key), question.body, related=linked, own_key=record.key)
            )
        if len(cases) == _LINKED_CASES:
            break
    return cases


def _is_older(one: ThreadRecord, other: ThreadRecord) -> bool:
    return bool(one.created_at and other.created_at and one.created_at < other.created_at)


def bare_cases(cases: list[Case]) -> list[Case]:
    """The same questions as people often ask in a chat: the error's message, and nothing else."""
    errors = ((case, real_errors(read_errors(case.text))) for case in cases)
    return [
        replace(case, origin="bare", id=f"{case.id}/bare", text=found[0].message) for case, found in errors if found
    ]


def four_thread_cases(cases: list[Case], archive: Archive) -> list[Case]:
    """The same questions, each against an archive of only four of the threads that were judged for it."""
    keys = {thread_id(record.key): record.key for record in archive.index().records()}
    small = []
    for case in cases:
        if len(case.judged) >= 4 and keys.keys() >= set(case.judged):
            kept = random.Random(case.id).sample(case.judged, 4)
            same = {thread: posts for thread, posts in case.same.items() if thread in kept}
            small.append(replace(case, origin="four", same=same, own_key=None, only=tuple(map(keys.get, kept))))
    return small


class _TableWithout:
    def __init__(self, table: RecordTable, hidden: ThreadRecord) -> None:
        self._table, self._key = table, hidden.key

    def by_number(self, numbers: list[int]) -> dict[int, ThreadRecord]:
        return {number: record for number, record in self._table.by_number(numbers).items() if record.key != self._key}

    def by_key(self, keys: list[str]) -> dict[int, ThreadRecord]:
        return self._table.by_key([key for key in keys if key != self._key])

    def askers_helped(self, person: str) -> int:
        return self._table.askers_helped(person, self._key)

    def mentions_of(self, site: str) -> list[Mention]:
        return self._table.mentions_of(site, self._key)

    def __getattr__(self, name: str) -> object:
        return getattr(self._table, name)


class _KeywordsWithout:
    def __init__(self, keywords: Keywords, hidden: ThreadRecord) -> None:
        self._keywords, self.size = keywords, keywords.size - 1
        self._term_ids = set(np.frombuffer(hidden.term_ids, np.uint32).tolist())
        self._others = {*hidden.links, *signature_terms(hidden)}

    def frequency(self, field: Field, term: str) -> int:
        held = int(term_ids([term])[0]) in self._term_ids if field == "text" else term in self._others
        return max(0, self._keywords.frequency(field, term) - held)

    def __getattr__(self, name: str) -> object:
        return getattr(self._keywords, name)


def index_for(case: Case, archive: Archive) -> Snapshot:
    """The index as it would be had the question never been posted."""
    if case.origin == "everyday":
        return Snapshot.empty()
    if case.only:
        with closing(ScratchIndex(archive.encoder, archive.analyser, archive.home.index_folder)) as scratch:
            scratch.put(map(archive.store.threads.get, case.only))
            return scratch.snapshot()
    index = archive.index()
    if case.own_key is None:
        return index
    hidden = View(index, MAINTAINER).record(case.own_key)
    parts = Parts(_TableWithout(index.table, hidden), _KeywordsWithout(index.keywords, hidden), index.vectors)
    return Snapshot(parts, index.revision, index.written_at)
