"""From scored fixes to the answer: whether to be sure, to suggest or to keep quiet."""

from collections.abc import Sequence

from msgspec.structs import replace

from index.deciding.matches import matches_of, version_gap
from index.deciding.offering import offered, within_a_screen
from index.deciding.policy import Choice, choose, favour, held_back, held_for_maintainers
from index.results import Answer, Caution, Match, ScoredFix, Verdict
from index.retrieval.retriever import Retrieved
from knowledge.fixes.reception import NO_VOTES, Reception

# Things to try are shown when the first is this likely. Six in ten of such replies then hold the remedy.
WORTH_READING = 0.34
WORTH_ANOTHER_TRY = 0.18  # for someone whose first fix has failed, and for a built-in text in a young archive
_WORTH_QUOTING = 0.1  # the chance that a quote's thread is about the same error
_WORTH_READING_IN_WORDS = 0.07  # for a question with no error, where the choice is between a quote and a link
WORTH_TRYING, _WORTH_TRYING_IN_WORDS, _BESIDE_THE_BEST = 0.1, 0.04, 0.12
_WORTH_A_LOOK = 0.15  # from here on, about half of the threads were judged the same or related
# A broad question in plain words spreads its probability over the many threads that fit it.
_WORTH_A_LOOK_IN_WORDS, _WORTH_QUOTING_IN_WORDS = 0.05, 0.02
_MORE_IN_A_SMALL_ARCHIVE, _PAGE_WORTH_QUOTING = 0.1, 0.25
_SOURCES = 3
_UNRELATED = 0.01  # a small archive's nearest thread can have nothing to do with the error


def decide(found: Retrieved, scored: Sequence[ScoredFix], caution: Caution, votes: Reception = NO_VOTES) -> Answer:
    question, choices = found.question, choose(found, scored, votes)
    objection = held_back(choices, found, caution) if choices else "no fix yet"
    matches = matches_of(found, choices, votes, leading=None if objection else choices[0].fix.key)
    shown = _things_to_try(found, choices, matches) if objection else choices[:1]
    held = held_for_maintainers(found, scored)
    # A link would lead the asker to the same advice, and a title is anybody's words too.
    unsafe = {one.fix.key for one in held} | {match.key for match in matches[:5] if found.view.harm_in(match.title)}
    matches.sort(key=lambda match: match.key in unsafe and (bool(objection) or match.key != choices[0].fix.key))
    linkable = [match for match in matches if match.key not in unsafe]
    suggestions = [] if shown or question.is_only_wrapper else _suggestions(found, linkable, votes)
    matches = suggestions + [match for match in matches if match not in suggestions]
    verdict: Verdict = "maybe" if objection else "answer"
    if not (shown or suggestions):
        verdict, objection = "none", "only a wrapper" if question.is_only_wrapper else "nothing alike"
        objection = "held for the maintainers" if held else objection
    ready = {
        fix.id: replace(offered(fix, found.view), version_gap=version_gap(question, found.by_key.get(fix.key)))
        for fix, *_ in choices
    }
    fixes = within_a_screen(ready[choice.fix.id] for choice in shown)
    for fix in fixes:
        del ready[fix.id]
    quoted = {part.key for fix in fixes for part in (fix, fix.leads_to) if part}
    related = (match for match in matches if match.same_problem >= _UNRELATED or not question.errors)
    links = [match for match in related if match.key not in quoted | unsafe][: max(_SOURCES - len(quoted), 0)]
    return Answer(
        verdict=verdict,
        reason=objection or "confident",
        errors=question.errors,
        matches=matches,
        fixes=fixes,
        alternatives=list(ready.values()) if fixes or found.hints.every_candidate else [],
        suggestions=[] if verdict == "none" else links,
        held=held,
        setup=question.setup,
    )


def _suggestions(found: Retrieved, matches: Sequence[Match], votes: Reception) -> list[Match]:
    """The same problem with no fix is worth more to the asker than a fix for what is probably another."""
    question = found.question
    least = _WORTH_A_LOOK if question.errors or not question.terms else _WORTH_A_LOOK_IN_WORDS
    likely = [match for match in matches if match.same_problem >= least]
    if not found.sections:  # With docs, the matches are in that order already.
        likely.sort(key=lambda match: -(match.same_problem + match.confidence) * favour(votes.by_thread[match.key]))
    return likely[:_SOURCES]


def _things_to_try(found: Retrieved, choices: Sequence[Choice], matches: Sequence[Match]) -> list[Choice]:
    question = found.question
    if not question.errors:
        # With no error to tie it to, a passage is only as relevant as its thread.
        of_thread = _WORTH_QUOTING_IN_WORDS + _MORE_IN_A_SMALL_ARCHIVE * found.view.index.rarity.inexperience
        fitting = {
            match.key
            for match in matches
            if match.same_problem >= (_PAGE_WORTH_QUOTING if match.kind == "page" else of_thread)
        }
        choices = [
            one for one in choices if one.fix.key in fitting or one.is_vouched or one.fix.is_builtin or one.fix.picked
        ]
    else:
        same = dict(zip(found.by_key, found.scores.same_problem.tolist(), strict=True))
        choices = [
            one
            for one in choices
            if one.fix.kind != "thread" or one.fix.picked or same.get(one.fix.key, 1) >= _WORTH_QUOTING
        ]
    has_only_ours = found.view.index.rarity.is_young and all(one.fix.is_builtin for one in choices)
    least = WORTH_ANOTHER_TRY if found.hints.tried or has_only_ours else WORTH_READING
    least = least if question.errors else _WORTH_READING_IN_WORDS
    fresh = [choice for choice in choices if not choice.was_tried]
    if not any(choice.standing >= least or choice.is_vouched or choice.fix.picked for choice in fresh):
        return []
    least = WORTH_TRYING if question.errors else _WORTH_TRYING_IN_WORDS
    least = max(least, _BESIDE_THE_BEST * max(choice.standing for choice in fresh))
    by_post: dict[object, Choice] = {}
    for one in choices:
        if one.standing >= least or one.is_vouched or one.fix.picked:
            by_post.setdefault((one.fix.key, one.fix.post_number), one)
    shown = list(by_post.values())
    # A likely page of the docs is worth more than a third guess.
    has_page = found.sections and any(match.key in found.sections for match in matches[:_SOURCES])
    return shown[: _SOURCES - 1] if has_page and not question.errors else shown
