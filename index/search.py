"""From a question to its ranked matches."""

import numpy as np
from msgspec.structs import replace

from index.candidates import gather, gather_notes
from index.environment import version_gaps
from index.features import measure
from index.notes import note_fit
from index.question import Question
from index.results import Match
from index.snapshot import Audiences, Snapshot
from index.weighing import held_down, log_odds_of, reasons, shipped_weights, weigh

_MATCHES = 10


def find_matches(question: Question, index: Snapshot, audiences: Audiences = ()) -> list[Match]:
    cards = gather(question, index, audiences)
    if not cards:
        return []
    features = measure(question, cards, index)
    scale = shipped_weights().errors if question.causes else shipped_weights().plain_words
    same_problem, confidence = weigh(scale, features)
    fits = np.array([note_fit(question, card) for card in cards])
    if question.causes:
        # A built-in note knows nothing of this community, so only its own error makes it an answer.
        confidence = held_down(confidence, np.array([card.kind == "builtin" for card in cards]))
    matches = []
    for row in np.argsort(-np.maximum(confidence, fits), kind="stable")[:_MATCHES].tolist():
        by_rule = fits[row] > confidence[row]
        chance = float(max(fits[row], confidence[row]))
        matches.append(
            replace(
                index.match(cards[row], audiences),
                confidence=chance,
                same_problem=max(float(same_problem[row]), chance),
                version_gap=next(iter(version_gaps(question.versions, cards[row].versions)), None),
                reasons={"a note on this error": log_odds_of(chance)}
                if by_rule
                else reasons(scale, features, row, chance),
            )
        )
    return matches


def find_note(question: Question, notes: Snapshot) -> Match | None:
    """The built-in note that was written for the question's error, if there is one."""
    fits = [(note_fit(question, card), card) for card in gather_notes(question, notes)]
    fit, card = max(fits, key=lambda pair: pair[0], default=(0.0, None))
    return replace(notes.match(card), confidence=fit, same_problem=fit) if card and fit else None
