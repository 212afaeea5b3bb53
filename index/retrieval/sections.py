"""The sections of the docs that answer a question in plain words."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from index.extract.question import Question
from index.extract.sections import pairs_of, words_of
from index.retrieval.features.table import Column, Features
from index.storage.library import Library
from index.storage.rarity import common_terms
from index.weights import Logistic

SHIPPED_WEIGHTS = Path(__file__).with_name("section_weights.json")

_READ, _MOST_TERMS = 3000, 100
_LOOKED_AT, _SECTIONS, _PAGES = 30, 6, 4
_SATURATION, _BY_LENGTH = 1.5, 0.6  # BM25's
_COMMON_WEIGHT = 0.4
_ASSUMED_SECTIONS = 100  # a few sections cannot show which words are rare
_FROM_BELOW = 0.3
_BY_CITING = 2.0
_SURELY_ON_TOPIC = 0.7
# The fit's questions are long posts. One line on the same topic lies less near.
_TERMS_OF_A_LINE, _NEARER_FOR_A_LINE = range(3, 11), 1.2
_ABOUT_THE_DOCS = -2.0
_DOCS = re.compile(r"\bdoc(?:s|umentation)\b", re.IGNORECASE)
_CODE = re.compile(r"(?i:python|script|\bcode\b|programm|\bapi\b|command)|`|\w\(|[a-z][A-Z]\w+[A-Z]")


class SectionModel(msgspec.Struct, frozen=True):
    """As benchmarks/fit_sections.py writes it."""

    own_words: Logistic  # ranks the sections by themselves
    in_place: Logistic  # and again, with the sections under them and beside them
    on_topic: Logistic  # that the docs are about the question at all. The next two take that as given
    right_page: Logistic
    right_section: Logistic


class FoundSection(NamedTuple):
    same_problem: float  # for the best section of a page, the probability that the page is the one to read
    confidence: float  # that the section is
    piece: int


@cache
def shipped_section_model() -> SectionModel:
    return msgspec.json.decode(SHIPPED_WEIGHTS.read_bytes(), type=SectionModel)


def own_features(question: Question, library: Library) -> Features:
    text = question.text[:_READ].strip()
    title = set(words_of(text.partition("\n")[0]))
    asked = dict(Counter([*words_of(text), *sorted(title)]).most_common(_MOST_TERMS))
    counts, lengths = library.terms.counts(list(asked)), library.terms.lengths
    rarity = _rarity(counts)
    weights = np.sqrt(rarity * list(asked.values())) * [_COMMON_WEIGHT if one in common_terms() else 1 for one in asked]
    damping = _SATURATION * (1 - _BY_LENGTH + _BY_LENGTH * lengths / max(lengths.mean(), 1))
    saturated = counts / (counts + damping[:, None])
    keywords, of_title = saturated @ weights, saturated @ (rarity * [term in title for term in asked])
    in_heading = library.heading_terms.counts(list(asked)) @ rarity
    pairs = library.pairs.counts(pairs_of(text)[:_MOST_TERMS])
    is_about_docs = [not _DOCS.search(text) and bool(_DOCS.search(" ".join(own))) for own in library.headings]
    return {
        "meaning": library.meaning(question.whole_vector),
        "keywords": keywords / (keywords.max() + 1e-9),
        "title": of_title / (of_title.max() + 1e-9),
        "heading": in_heading / (3 * library.heading_terms.lengths + 3),
        "phrases": np.log1p(pairs @ _rarity(pairs) / 4),
        "length": np.log1p(lengths / 15),
        "code": library.has_code * float(_CODE.search(text) is not None),
        "coverage": keywords / (weights.sum() + 1),
        "about_docs": np.array(is_about_docs, float),
    }


def _rarity(counts: Column) -> Column:
    rarity: Column = np.log((len(counts) + _ASSUMED_SECTIONS) / (np.count_nonzero(counts, axis=0) + 0.5))
    return rarity


def _shares(scores: Column) -> Column:
    odds: Column = np.exp(scores - scores.max())
    return odds / float(odds.sum())


def _of_page(shares: Column, library: Library) -> Column:
    totals: Column = np.bincount(library.pages, shares)[library.pages].astype(float)
    return totals


def place_features(own: Features, library: Library, model: Logistic) -> Features:
    """A chapter is the place to read when several of its sections fit."""
    scores = model.log_odds(own)
    shares, has_parent = _shares(scores), library.parents >= 0
    below = np.bincount(library.parents[has_parent], shares[has_parent], len(shares))
    return {
        "own_words": scores,
        "below": np.log1p(_FROM_BELOW * below / shares),
        "page": np.log(_of_page(shares, library) + 0.01),
    }


def standing_features(own: Features, library: Library, model: SectionModel, cited: Mapping[str, float]) -> Features:
    """A section's share of the likelihood says which one fits best, and its nearness whether any does."""
    scores = model.in_place.log_odds(place_features(own, library, model.own_words))
    shares = _shares(scores + _ABOUT_THE_DOCS * own["about_docs"]) + _BY_CITING * library.cited(cited)
    shares /= shares.sum()
    return {
        "share": np.log(shares),
        "page_share": np.log(_of_page(shares, library)),
        "meaning": own["meaning"],
        "coverage": own["coverage"],
    }


def leading_rows(standing: Features, library: Library) -> dict[int, bool]:
    """The best sections and the best of a few pages, each with whether it is the one to quote from its page."""
    rows = np.argsort(-standing["share"], kind="stable")[:_LOOKED_AT].tolist()
    firsts: dict[int, int] = {}
    for row in filter(library.has_text.__getitem__, rows):
        firsts.setdefault(library.pages[row], row)
    leading = list(firsts.values())[:_PAGES]
    return {row: row in leading for place, row in enumerate(rows) if place < _SECTIONS or row in leading}


def find_sections(
    question: Question, library: Library, model: SectionModel, cited: Mapping[str, float]
) -> dict[str, FoundSection]:
    """By key. `cited` weighs the sections that threads like this question link."""
    standing = standing_features(own_features(question, library), library, model, cited)
    meaning = standing["meaning"] * (_NEARER_FOR_A_LINE if len(question.terms) in _TERMS_OF_A_LINE else 1)
    on_topic = min(model.on_topic.chances({"meaning": meaning})[standing["share"].argmax()] / _SURELY_ON_TOPIC, 1)
    of_page, of_section = (on_topic * one.chances(standing) for one in (model.right_page, model.right_section))
    return {
        library.keys[row]: FoundSection(
            float(max(of_page[row] * is_first, of_section[row])),
            float(of_section[row]),
            library.nearest_piece(row, question.whole_vector),
        )
        for row, is_first in leading_rows(standing, library).items()
    }
