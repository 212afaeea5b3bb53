"""The question's errors held against each candidate's own."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from index.cards import Card, CardError
from index.features.table import Features
from index.keywords import signature_term
from index.question import AskedError, Question
from index.snapshot import Snapshot

_LATER_ERROR = 0.8


class Pairing(NamedTuple):
    likeness: float = 0.0
    shared: float = 0.0  # the weight of the terms that both hold
    asked: AskedError | None = None
    theirs: CardError | None = None


def _pairings(question: Question, card: Card, weights: list[dict[str, float]], index: Snapshot) -> list[Pairing]:
    """For each asked error, the candidate's most similar one."""
    rarity = index.rarity
    best = [Pairing()] * len(weights)
    totals = [sum(weight.values()) for weight in weights]
    for theirs in card.errors:
        terms = set(theirs.terms.split())
        total = None
        for place, weight in enumerate(weights):
            shared = sum(weight[term] for term in terms & weight.keys())
            if shared <= totals[place] * max(0.15, best[place].likeness):
                continue
            if total is None:
                total = sum(rarity[term] for term in terms)
            likeness = shared / (totals[place] + total - shared)
            if likeness > best[place].likeness + 1e-9:
                best[place] = Pairing(likeness, shared, question.causes[place], theirs)
    return best


def _row(
    question: Question, card: Card, pairings: list[Pairing], asked_terms: set[str], index: Snapshot
) -> dict[str, float]:
    first = pairings[0] if pairings else Pairing()
    weighted = [pairing.likeness * (_LATER_ERROR if place else 1) for place, pairing in enumerate(pairings)]
    likeness = max(weighted, default=0.0)
    best = pairings[weighted.index(likeness)] if pairings else first
    asked, theirs = best.asked, best.theirs
    exact = bool(asked and theirs and asked.found.signature == theirs.signature)
    opens = bool(theirs and theirs.post_number <= card.first_post_number)
    both_named = bool(asked and theirs and asked.found.names and theirs.names)
    same_name = bool(asked and theirs and set(asked.found.names) & set(theirs.names))
    sharers = index.keywords.frequency("signatures", signature_term(theirs.signature)) if theirs else 0
    main = (
        set(card.errors[0].terms.split())
        if card.errors and card.errors[0].post_number <= card.first_post_number
        else set()
    )
    rarity = index.rarity
    title = card.title_terms.split()
    title_weight = sum(rarity[term] for term in title) + 0.5
    core = set(question.causes[0].wording) if question.causes else set()
    fix = card.fix
    return {
        "first_likeness": first.likeness,
        "likeness": likeness,
        "likeness_high": likeness**3,
        "likeness_mean": sum(p.likeness for p in pairings) / max(1, len(pairings)),
        "exact": exact,
        "shared_weight": math.log1p(best.shared) * likeness,
        "their_main_error": likeness * (opens and theirs is not None and theirs.place == 0),
        "in_a_reply": likeness * (not opens),
        "by_bystander": likeness * (theirs is not None and not theirs.by_asker),
        "common_signature": likeness * math.log(max(1, sharers)),
        "same_name": same_name * likeness,
        "other_name": (both_named and not same_name) * likeness,
        "a_warning": likeness * (asked is not None and asked.found.role == "warning"),
        "their_error_asked": sum(rarity[term] for term in main & asked_terms)
        / (sum(rarity[term] for term in main) + 0.5),
        "has_main_error": bool(main) and bool(pairings),
        "title": sum(rarity[term] for term in title if term in asked_terms) / title_weight,
        "title_mass": math.log1p(sum(rarity[term] ** 2 for term in title if term in asked_terms)),
        "title_in_error": sum(rarity[term] for term in title if term in core) / title_weight,
        "error_after_fix": likeness * bool(fix and theirs and theirs.post_number > fix.post_number),
    }


def error_features(question: Question, cards: Sequence[Card], index: Snapshot) -> Features:
    weights = [{term: index.rarity[term] for term in cause.terms} for cause in question.causes]
    asked_terms = {*question.terms, *question.parts, *(term for weight in weights for term in weight)}
    rows = [_row(question, card, _pairings(question, card, weights, index), asked_terms, index) for card in cards]
    return {name: np.array([row[name] for row in rows], float) for name in rows[0]}
