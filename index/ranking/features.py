"""The evidence for and against each candidate fix, taken alone."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from index.extract.question import Question
from index.ranking.candidates import Candidate
from index.retrieval.features.table import Column, Features, columns
from index.retrieval.tools import COMPILERS_AND_LINKERS
from index.storage.rarity import Rarity
from index.weights import log_odds_of
from knowledge.fixes import Fix
from knowledge.fixes.actions import REMEDIES

TRAITS = (
    *("advises", "commands", "remedy", "found", "own_fault", "shipped", "explains", "harmless", "cured", "should_cure"),
    *("fails", "me_too", "nudge", "asks_details", "unsure", "later", "promises", "refers", "sends_away", "duplicate"),
    *("cannot_reproduce", "new_trouble", "shows_error", "closes", "if_not", "for_me", "asks_if_cured", "abandoned"),
    *("_pull", "_commit", "_ref", "_thread", "_link", "_block", "_code", "_version", "?"),
    *("by_asker", "staff", "command", "liked", "confirmed", *REMEDIES),
)
_TRAIT_COLUMN = {trait: column for column, trait in enumerate(TRAITS)}
_NAME_PART = re.compile(r"[a-z]{6,}")
_OF_ITS_THREAD = (
    *("likeness", "likeness_if_compiler", "signature_sharers", "other_name", "names_missing", "solved", "title"),
    *("other_platform", "other_version", "other_days", "same_places", "small_archive", "meaning", "question_length"),
)


def passage_features(
    question: Question, candidates: Sequence[Candidate], threads: Features, rarity: Rarity
) -> Features:
    """All but those that depend on the threads' scores, which `with_thread_scores` adds."""
    of_error = {term for cause in question.causes[:1] for term in cause.terms}
    names = {term for cause in question.causes[:1] for term in cause.names}
    said = {*question.terms, *question.parts, *of_error}
    is_crash = bool(question.errors) and question.errors[0].crash
    best: dict[int, float] = {}
    for candidate in candidates:
        best[candidate.row] = max(best.get(candidate.row, 0.0), candidate.fix.chance + candidate.fix.accepted)
    error_posts, likeness = threads["error_post"].tolist(), threads["likeness"].tolist()
    traits = np.zeros((len(TRAITS), len(candidates)))

    def row(place: int, candidate: Candidate) -> dict[str, float]:
        passage, record, terms = candidate.fix, candidate.record, set(candidate.fix.terms.split())
        actions = passage.actions.split()
        traits[[_TRAIT_COLUMN[one] for one in (*passage.traits, *actions) if one in _TRAIT_COLUMN], place] = 1
        chance = min(max(passage.chance, passage.accepted, 0.003), 0.97)
        return _tie_to_error(candidate, int(error_posts[candidate.row]) if likeness[candidate.row] else 0, said) | {
            "post_chance": chance,
            "post_log_odds": math.log(chance / (1 - chance)),
            "accepted": passage.accepted or record.kind == "change",
            "best_of_thread": passage.chance + passage.accepted == best[candidate.row],
            "second_part": "second_part" in passage.traits,
            "in_question": passage.post_number == record.first_post_number,
            "worth": math.log1p(max(passage.worth, 0)),
            "length": math.log1p(len(passage.text) / 50),
            "terse": len(terms) < 4,
            "has_action": any(action[0] != "~" for action in actions),
            "has_follow_up": passage.follow_up is not None,
            "points_away": passage.points_to is not None,
            "long_thread": math.log1p(record.reply_count),
            "error_terms": math.log1p(rarity.weight(terms & of_error)),
            "error_names": bool(terms & names),
            "question_terms": math.log1p(sum(rarity[term] ** 2 for term in terms & said)),
            "plain_words": not question.causes,
            "crash": is_crash,
            "prose_length": math.log1p(len(question.prose) / 5),
            "echo": len(terms & said) / (len(terms) + 2),  # it restates the problem
            "first_person": passage.text.count("I ") / (len(terms) + 5),
        }

    own = columns([row(place, candidate) for place, candidate in enumerate(candidates)])
    rows = [candidate.row for candidate in candidates]
    return own | dict(zip(TRAITS, traits, strict=True)) | {name: threads[name][rows] for name in _OF_ITS_THREAD}


def _tie_to_error(candidate: Candidate, error_post: int, said: set[str]) -> dict[str, float]:
    """A long thread holds several problems. A passage most likely answers the last error that was posted before it."""
    record, number = candidate.record, candidate.fix.post_number
    error_post = max(error_post, record.first_post_number)
    between = [error for error in record.errors if error_post < error.post_number < number]
    newer = {error.post_number for error in between}
    newer_names = {
        part for error in between for name in error.names for part in _NAME_PART.findall(name.lower())
    } - said
    # The asker's next word was another error, so what came before it cured this one.
    moved_on = (
        not between
        and error_post < number
        and any(error.by_asker and number < error.post_number <= number + 2 for error in record.errors)
    )
    is_late = error_post > record.first_post_number
    is_askers = any(error.by_asker for error in record.errors if error.post_number == error_post)
    return {
        "before_error": number < error_post,
        "errors_between": math.log1p(len(newer)),
        "names_newer_error": bool(newer_names) and any(map(candidate.fix.text.lower().__contains__, newer_names)),
        "moved_on": moved_on,
        "late_error": is_late,
        # A mark is for the asker's problem, and not for one that somebody else brought to the thread.
        "for_another": candidate.fix.accepted and is_late and not is_askers,
        "far_from_late_error": is_late * math.log1p(max(number - error_post - 1, 0)),
    }


def with_thread_scores(features: Features, same: Column, rows: list[int]) -> Features:
    own = same[rows]
    log_odds = log_odds_of(own.clip(0.002, 0.99))
    return features | {
        "same": own,
        "same_log_odds": log_odds,
        "same_share": own / same.max(),
        "other_threads": np.log1p(same.sum() - own),
        "same_and_chance": own * np.maximum(features["post_chance"], features["accepted"]),
    }


def builtin_features(question: Question, fixes: Sequence[Fix], by_words: Mapping[str, float]) -> Features:
    is_compiler = bool(question.errors) and question.errors[0].tool in COMPILERS_AND_LINKERS

    def row(place: int, fix: Fix) -> dict[str, float]:
        return {
            "cure": fix.reach == "cure",
            "general": fix.reach == "general",
            "package": fix.kind == "package",
            "later_error": fix.error_place > 0,
            "not_first": any(other.kind == fix.kind for other in fixes[:place]),
            "compiler": is_compiler,
            # A traceback mostly comes from somebody else's program, which the asker cannot simply edit.
            "raised": bool(question.errors) and question.errors[0].tool == "python",
            "crash": bool(question.errors) and question.errors[0].crash,
            # Someone who writes at length has usually been through the everyday causes.
            "prose_length": math.log1p(len(question.prose) / 5),
            "log_length": math.log1p(len(question.terms) / 30),
            "by_words": fix.key in by_words,
            "by_words_log": math.log(by_words.get(fix.key, 1.0)),
        }

    return columns([row(place, fix) for place, fix in enumerate(fixes)])
