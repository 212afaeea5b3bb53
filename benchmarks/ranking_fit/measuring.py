"""Each labelled question's candidates and their features, as the product computes them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from tqdm import tqdm

from benchmarks.data import LABELS, archives
from benchmarks.left_out import imported_home
from benchmarks.ranking_fit import cases
from benchmarks.score import states
from bot.core.archive import Archive
from bot.settings import Settings
from index.extract.question import read_question
from index.ranking.scoring import FixTable, fix_table
from index.retrieval.retriever import Retrieved, retrieve
from index.storage.view import View
from index.weights import Weights, load_weights
from knowledge.fixes import Fix


@dataclass(frozen=True)
class Measured:
    case: cases.Case
    found: Retrieved
    fixes: FixTable

    def under(self, weights: Weights) -> Retrieved:
        """The same threads, scored by other weights."""
        return replace(self.found, model=weights.for_threads(self.found.question))

    @property
    def has_error(self) -> bool:
        return bool(self.found.question.causes)

    def among(self, names: Collection[str]) -> np.ndarray:
        return np.array([name in names for name in self._names], bool)

    @cached_property
    def _names(self) -> list[str]:
        return [self.case.name_of(record.key) for record in self.found.records]

    def label_of(self, fix: Fix) -> str:
        return fix.key if fix.is_builtin else f"{self.case.name_of(fix.key)} {fix.post_number}"

    def solves(self, fix: Fix) -> bool:
        """By a verdict on it where there is one, and otherwise by the remedy's key words."""
        verdict = self.case.verdicts.get(self.label_of(fix))
        return states(fix.text, self.case.keys) if verdict is None else verdict


def measure_case(case: cases.Case, archive: Archive, weights: Weights) -> Measured:
    question, view = read_question(case.text, archive.encoder), View(cases.index_for(case, archive))
    found = retrieve(question, view, weights, notes=View(archive.notes()))
    return Measured(case, found, fix_table(found))


def cases_of(community: str, archive: Archive, data: Path, labels: Path) -> list[cases.Case]:
    judged = cases.shared_cases(data, community, "questions") + cases.pair_cases(community, archive, labels)
    links = [case for origin in ("links", "duplicates") for case in cases.shared_cases(data, community, origin)]
    bare = cases.bare_cases(judged[::2])
    four = cases.four_thread_cases(judged[1::3] + bare[1::2], archive)
    return [
        *judged,
        *links,
        *cases.linked_cases(community, archive),
        *bare,
        *four,
        *cases.passage_cases(community, archive, labels),
    ]


def measure_all(data: Path, work: Path, labels: Path = LABELS) -> list[Measured]:
    """Threads' fixes are inferred without their own community's labels, as they will be in a new one."""
    measured, everyday = [], cases.everyday_cases(data)
    weights = load_weights()  # only to choose the threads whose passages are looked at
    for community in archives(data):
        with Archive(imported_home(community, data, work), Settings()) as archive:
            archive.indexer.update()
            every = cases_of(community, archive, data, labels) + everyday
            measured += [measure_case(case, archive, weights) for case in tqdm(every, community, disable=None)]
            everyday = []
    return measured
