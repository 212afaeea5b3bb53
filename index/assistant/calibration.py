"""A model's stated chance is no probability. This makes one of it, with the help of the fitted ranker."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from index.results import ScoredFix
from index.retrieval.features.table import Features
from index.weights import Logistic, log_odds_of

SHIPPED_CALIBRATION = Path(__file__).with_name("calibration.json")
# A model writes only where no quote solves the problem as it stands, so none is then the `answer`.
_BESIDE_A_SUGGESTION = 0.7


class Calibration(msgspec.Struct, frozen=True):
    """As benchmarks/assistant/fit_calibration.py writes it."""

    quote: Logistic
    suggestion: Logistic


@cache
def shipped_calibration() -> Calibration:
    return msgspec.json.decode(SHIPPED_CALIBRATION.read_bytes(), type=Calibration)


def evidence_for(fix: ScoredFix, ranked: Sequence[ScoredFix]) -> Features:
    """What the model says of it, and what the ranker says of its post."""
    by_ranker = [other.confidence for other in ranked if (other.key, other.post_number) == (fix.key, fix.post_number)]
    stated, ranker = log_odds_of(np.clip([[fix.confidence], [max(by_ranker, default=0)]], 0.02, 0.98))
    return {"stated": stated} if fix.kind == "generated" else {"stated": stated, "ranker": ranker}


def calibrated(picked: Sequence[ScoredFix], ranked: Sequence[ScoredFix], calibration: Calibration) -> list[ScoredFix]:
    most = _BESIDE_A_SUGGESTION if any(fix.kind == "generated" for fix in picked) else 1.0

    def chance(fix: ScoredFix) -> float:
        if fix.kind == "generated":
            return float(calibration.suggestion.chances(evidence_for(fix, ranked))[0])
        return min(float(calibration.quote.chances(evidence_for(fix, ranked))[0]), most)

    return [replace(fix, confidence=chance(fix)) for fix in picked]
