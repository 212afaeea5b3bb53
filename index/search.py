"""From a question to its ranked matches."""

from msgspec.structs import replace

from index.candidates import gather
from index.question import Question
from index.results import Caution, Match
from index.snapshot import Audiences, Snapshot
from index.vectors import unpack


def find_matches(question: Question, index: Snapshot, audiences: Audiences = ()) -> list[Match]:
    cards = gather(question, index, audiences)
    matches = []
    for card in cards:
        same = 0.3 * max(0.0, float(unpack([card.vector])[0] @ question.vector))
        if question.causes and any(e.signature == question.causes[0].found.signature for e in card.errors):
            same += 0.7
        matches.append(
            replace(index.match(card, audiences), same_problem=same, confidence=same * (1 if card.fix else 0.1))
        )
    return sorted(matches, key=lambda match: -match.confidence)[:10]


def find_note(question: Question, notes: Snapshot, caution: Caution) -> Match | None:
    return next((m for m in find_matches(question, notes) if m.confidence >= caution.min_confidence), None)
