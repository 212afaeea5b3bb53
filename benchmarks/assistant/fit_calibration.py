"""Fit what a model's stated chances are worth, on the relay's answers, and score each community left out.

python -m benchmarks.assistant.fit_calibration DATA WORK FOLDER [--write]
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import msgspec
import numpy as np

from benchmarks import score
from benchmarks.assistant.relay import name_of
from benchmarks.data import rows
from benchmarks.left_out import home_of
from benchmarks.ranking_fit.logistic import fit_logistic, stacked
from benchmarks.tables import print_table
from bot.core.answer_json import answer_json
from bot.core.archive import Archive
from bot.core.visibility import LiveView
from bot.settings import Settings
from index.assistant.calibration import SHIPPED_CALIBRATION, Calibration, evidence_for
from index.assistant.reply import fixes_in
from index.assistant.request import ModelRequest
from index.assistant.selecting import request_for, selected_by
from index.deciding.verdict import decide
from index.extract.question import read_question
from index.ranking.scoring import select
from index.results import Caution, ScoredFix
from index.retrieval.retriever import Retrieved, retrieve
from index.storage.view import View
from index.weights import Logistic
from knowledge.viewer import MAINTAINER


class Relayed(NamedTuple):
    community: str
    case: dict
    found: Retrieved
    ranked: list[ScoredFix]
    request: ModelRequest
    reply: str


def relayed(labels: Path, archive: Archive, folder: Path) -> Iterator[Relayed]:
    view, context = LiveView(archive.store, archive.index(), MAINTAINER), archive.settings.assistant.context
    for case in filter(lambda case: case["keys"], rows(labels)):
        question = read_question(case["text"], archive.encoder)
        found = retrieve(question, view, archive.weights, notes=View(archive.notes()))
        ranked = select(found, archive.weights.fixes)
        for writes in (True, False):
            request = request_for(found, ranked, lambda _: True, context, writes=writes)
            if (answer := folder / "answers" / name_of(request.body["messages"])).exists():
                yield Relayed(labels.stem, case, found, ranked, request, answer.read_text("utf-8"))


def fit(replies: Sequence[Relayed]) -> Calibration:
    def of(*, generated: bool) -> Logistic:
        fixes = [(one, fix) for one in replies for fix in fixes_in(one.reply, one.request)]
        fixes = [(one, fix) for one, fix in fixes if (fix.kind == "generated") == generated]
        tables = [evidence_for(fix, one.ranked) for one, fix in fixes]
        right = np.array([score.states(fix.text, one.case["keys"]) for one, fix in fixes], float)
        return fit_logistic(stacked(tables, list(tables[0])), right, np.ones(len(right)), penalty=1.0)

    return Calibration(of(generated=False), of(generated=True))


class Decided(NamedTuple):
    """Stands for the product before score.py."""

    replies: Sequence[Relayed]
    calibrations: dict[str, Calibration]

    def ask(self, _: str) -> Iterator[tuple[dict, dict]]:
        for one in self.replies:
            fixes = selected_by(one.reply, one.request, one.ranked, lambda _: True, self.calibrations[one.community])
            yield one.case, answer_json(decide(one.found, fixes, Caution()))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--write", is_flag=True, help="Replace the shipped calibration with one fitted on all communities.")
def main(data: Path, work: Path, folder: Path, write: bool) -> None:
    files = sorted(data.glob("remedies/*.jsonl"))
    replies = [one for file in files for one in relayed(file, Archive(home_of(file.stem, work), Settings()), folder)]
    without = {file.stem: fit([one for one in replies if one.community != file.stem]) for file in files}
    groups = {
        f"{mode}, {community or 'all'}": [
            one for one in replies if one.request.writes == writes and community in (None, one.community)
        ]
        for mode, writes in (("May write", True), ("Quotes only", False))
        for community in (None, *without)
    }
    print_table(
        "Left out", {name: score.replies(Decided(own, without), lambda *_: None) for name, own in groups.items()}
    )
    if write:
        SHIPPED_CALIBRATION.write_bytes(msgspec.json.format(msgspec.json.encode(fit(replies))) + b"\n")


if __name__ == "__main__":
    main()
