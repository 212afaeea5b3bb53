"""From a question to its ranked matches."""

import numpy as np
from msgspec.structs import replace

from index.candidates import gather, gather_notes
from index.environment import version_gap
from index.features import measure
from index.notes import note_fit
from index.question import Question
from index.results import Match
from index.snapshot import Audiences, Snapshot
from index.weighing import WITHOUT_THE_ERROR, held_under, reasons, shipped_weights, weigh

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
        builtin = np.array([card.kind == "builtin" for card in cards])
        confidence = np.where(builtin, held_under(WITHOUT_THE_ERROR, confidence), confidence)
    matches = []
    for row in np.argsort(-np.maximum(confidence, fits), kind="stable")[:_MATCHES].tolist():
        by_rule = fits[row] > confidence[row]
        chance = float(max(fits[row], confidence[row]))
        matches.append(
            replace(
                index.match(cards[row], audiences),
                confidence=chance,
                same_problem=max(float(same_problem[row]), chance),
                version_gap=version_gap(question.versions, cards[row].versions),
                reasons={"a note on this error": float(np.log(chance / (1 - chance)))}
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
