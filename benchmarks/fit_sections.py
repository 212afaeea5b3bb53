"""Fit how plain questions find sections of the docs, and score it with whole pages left out.

    python -m benchmarks.fit_sections DATA WORK [--write]

DATA/pages holds docs, and questions that members answered with a link to a section. Other communities' questions and
talk stand for what the docs do not answer. The figures are those of score.py's `pages`.
"""

import os
import re
import subprocess
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import click
import msgspec
import numpy as np
from scipy import optimize, special

from benchmarks.data import rows
from benchmarks.left_out import SEENIT, home_of
from benchmarks.ranking_fit.logistic import fit_logistic, stacked
from benchmarks.score import DOCS_OPTIONS
from benchmarks.tables import print_table
from bot.core.answering import Answerer
from bot.core.archive import Archive
from bot.settings import Settings
from index.extract.question import read_question
from index.results import Answer
from index.retrieval import sections
from index.retrieval.features.table import Features
from index.retrieval.sections import SectionModel
from index.storage.library import Library
from index.weights import Logistic

OWN_WORDS = ("meaning", "keywords", "title", "heading", "phrases", "length", "code")
FOLDS, PENALTY, STRANGERS = 5, 2.0, 40


class Asked(NamedTuple):
    case: dict
    library: Library
    own: Features
    on_page: np.ndarray
    linked: np.ndarray


def _place(url: str, case: dict) -> tuple[bool, bool]:
    """Whether it is on the linked page, and is the linked section."""
    page, _, anchor = url.partition("#")
    letters = {re.sub(r"[^a-z0-9]", "", one.lower()) for one in (anchor, case.get("anchor", ""))}
    is_on_page = "page" in case and page.endswith(case["page"])
    return is_on_page, is_on_page and len(letters) == 1


def _fit_order(tables: Sequence[Features], linked: Sequence[np.ndarray], names: Sequence[str]) -> Logistic:
    """Makes the linked section the likeliest of its docs."""
    columns = [np.stack([table[name] for name in names], axis=1) for table in tables]
    spread = np.concatenate(columns).std(axis=0) + 0.01

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, slope = PENALTY * ((weights * spread) ** 2).sum(), 2 * PENALTY * weights * spread**2
        for table, wanted in zip(columns, linked, strict=True):
            logs = special.log_softmax(table @ weights)
            loss, slope = loss - logs[wanted].mean(), slope + np.exp(logs) @ table - table[wanted].mean(axis=0)
        return loss, slope

    start, bounds = np.zeros(len(names)), [(0, None)] * len(names)
    found = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return Logistic(0.0, dict(zip(names, found.round(4).tolist(), strict=True)))


def fit(questions: Sequence[Asked]) -> SectionModel:
    known = [one for one in questions if one.linked.any()]
    linked = [one.linked for one in known]
    own_words = _fit_order([one.own for one in known], linked, OWN_WORDS)
    places = [sections.place_features(one.own, one.library, own_words) for one in known]
    in_place = _fit_order(places, linked, list(places[0]))
    model = SectionModel(own_words, in_place, *[Logistic(0.0, {})] * 3)
    tables = []
    for one in questions:
        standing = sections.standing_features(one.own, one.library, model, {})
        leading = sections.leading_rows(standing, one.library)
        labelled = standing | {"on_page": one.on_page, "linked": one.linked}
        table = {name: values[list(leading)] for name, values in labelled.items()}
        table["leads_page"], table["leads"] = np.array(list(leading.values())), np.arange(len(leading)) == 0
        tables.append(table | {"on_topic": np.full(len(leading), "page" in one.case)})
    every = stacked(tables, list(tables[0]))

    def chance_of(label: str, counted: np.ndarray, *names: str) -> Logistic:
        return fit_logistic({name: every[name] for name in names}, every[label] * 1.0, counted * 1.0, PENALTY)

    return msgspec.structs.replace(
        model,
        on_topic=chance_of("on_topic", every["leads"], "meaning"),
        right_page=chance_of("on_page", every["on_topic"] & every["leads_page"], "page_share", "coverage"),
        right_section=chance_of("linked", every["on_topic"], "share", "coverage"),
    )


def measured(cases: Sequence[dict], archive: Archive) -> list[Asked]:
    library = archive.index().library
    urls = {record.key: record.url or "" for record in archive.index().records()}
    return [
        Asked(
            case,
            library,
            sections.own_features(read_question(case["text"], archive.encoder), library),
            *np.array([_place(urls[key], case) for key in library.keys]).T,
        )
        for case in cases
    ]


def figures(replies: Sequence[tuple[dict, Answer]]) -> dict[str, float]:
    table = []
    for case, answer in replies:
        urls = list(dict.fromkeys(one.url or "" for one in (*answer.fixes, *answer.suggestions)))
        places = np.array([_place(url, case) for url in urls[:3]] or [(False, False)])
        quotes = bool(answer.fixes)
        table.append((*places.any(axis=0), quotes and places[0, 0], quotes, bool(urls), answer.verdict == "answer"))
    page, section, quoted, quotes, replied, sure = np.mean(table, axis=0)
    shares = {"section": section, "page": page, "quoted": quoted, "quote_right": quoted / max(quotes, 1e-9)}
    return {"questions": len(table)} | shares | {"quotes": quotes, "replies": replied, "sure": sure}


def _fold(case: dict) -> int:
    return zlib.crc32(case.get("page", case["id"]).encode()) % FOLDS


def _docs_home(name: str, data: Path, work: Path) -> Archive:
    home = home_of(f"{name}-docs", work)
    docs = next(data.glob(f"pages/{name}-docs.*"))
    environment = os.environ | {"SEENIT_HOME": str(home.path)}
    subprocess.run([SEENIT, "import", docs, *DOCS_OPTIONS], env=environment, check=True, capture_output=True)
    return Archive(home, Settings())


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--write", is_flag=True, help="Replace the shipped weights with ones fitted on all pages.")
def main(data: Path, work: Path, write: bool) -> None:
    by_archive = {}
    for file in sorted(data.glob("pages/*.jsonl")):
        others = [one for kind in ("chatter", "questions") for one in data.glob(f"{kind}/*") if one.stem != file.stem]
        archive = _docs_home(file.stem, data, work)
        by_archive[archive] = measured(rows(file) + [row for one in others for row in rows(one)[:STRANGERS]], archive)
    questions, replies = [one for own in by_archive.values() for one in own], []
    for fold in range(FOLDS):
        model = fit([one for one in questions if _fold(one.case) != fold])
        with patch("index.retrieval.retriever.shipped_section_model", return_value=model):
            for archive, own in by_archive.items():
                cases = [one.case for one in own if _fold(one.case) == fold]
                replies += [(case, Answerer(archive).ask(case["text"])) for case in cases]
    if write:
        sections.SHIPPED_WEIGHTS.write_bytes(msgspec.json.format(msgspec.json.encode(fit(questions))) + b"\n")
    groups = {
        "Answered with a link": [one for one in replies if "page" in one[0]],
        "Others' talk": [one for one in replies if "page" not in one[0] and not one[1].errors],
    }
    print_table("Docs", {name: figures(group) for name, group in groups.items()})


if __name__ == "__main__":
    main()
