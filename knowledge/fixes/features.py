"""A row of numbers for each post: what it says, where it stands, and how the thread goes on after it."""

import re
from bisect import bisect
from collections.abc import Sequence
from math import log1p

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from knowledge.fixes.wording import CUE, CUES, Wording, read_wording
from knowledge.threads import Post, Thread

Table = NDArray[np.float32]

# What the word weights estimate from one post's words alone.
LEXICAL = ("sounds_like_fix", "sounds_like_own_fix", "sounds_solved")
_MARKS = ("_pull", "_commit", "_ref", "_thread", "_link", "_block", "_code", "_version", "_name", "?")
_GISTS = ("outcome", "words", "code", "ends_asking", "change", "pleased", "stuck", "offers", "tells")
_SAID = (*CUES, *LEXICAL, *_MARKS, *_GISTS)
_REACTION = (
    *("cured", "fails", "new_trouble", "thanks", "delight", "agrees", "found", "own_fault", "later", "nudge"),
    *("sounds_solved", "sounds_like_own_fix", "words", "code", "?", "pleased", "stuck", "tells"),
)
_ELSEWHERE = ("cured", "fails", "me_too", "shipped", "change", "glad", "abandoned", "offers", "sounds_like_fix")
_PLACE = (
    *("is_question", "by_asker", "position", "posts_after", "helpers_before", "helpers_after", "askers_after"),
    *("author_share", "author_before", "gap_to_asker", "rivals", "named", "named_in_thanks", "answered"),
    *("echo", "best_echo", "echo_lead", "repeats", "on_topic", "fix_lead", "length_lead", "days_after"),
    *("confirmed", "confirmed_offer", "refuted", "after_cure", "last_offer", "first_offer", "asker_answered"),
    *("posts", "closed", "titled_solved"),
)
FEATURES = (
    *_SAID,
    *(f"asker_next.{name}" for name in _REACTION),
    *(f"asker_later.{name}" for name in _REACTION),
    *(f"next.{name}" for name in _ELSEWHERE),
    *(f"others_later.{name}" for name in _ELSEWHERE),
    *(f"earlier.{name}" for name in _ELSEWHERE),
    *_PLACE,
)
_AT = {name: position for position, name in enumerate(_SAID)}
_REACTION_AT, _ELSEWHERE_AT = (np.array([_AT[name] for name in names]) for names in (_REACTION, _ELSEWHERE))
_SOLVED_TITLE = re.compile(
    r"[\[(]\s*(?:re)?(?:solved|fixed|answered)\s*[\])]|^\W*(?:re)?solved\b|[-:–] *solved\W*$", re.I
)
_SWEEPS = re.compile(r"stale|inactiv|automatically (?:been )?closed|closed automatically|no (?:recent )?activity", re.I)
_FIXED_BY = re.compile(r"(?:fixed|closed|resolved|released) (?:by|in|via|with) \S*(?:\d|/pull/|/commit/)", re.I)
MAX_REPLIES = 120  # of a longer thread: the first, the last and the best liked
_STRESS = (0.0, 1.0, 1.4, 1.7)  # by how often a thing is said
_OFFERS = frozenset({"advises", "commands", "remedy", "explains", "harmless", "shipped", "should_cure", "found"})
_NO_OFFER = frozenset(
    {"asks_details", "me_too", "nudge", "sends_away", "abandoned", "cannot_reproduce", "glad", "later"}
)
_REPORTS_BACK = frozenset({"thanks", "found", "own_fault", "fails", "nudge"})
_REACTIONS_READ = 4  # the asker's next posts, in which a name or an echo counts


class Conversation(Struct, frozen=True):
    """The posts of a thread that are weighed, each read once."""

    thread: Thread
    posts: Sequence[Post]
    wordings: Sequence[Wording]
    settled: bool  # closed, and not as stale, unwanted or a duplicate


def read_conversation(thread: Thread) -> Conversation:
    question, *replies = thread.posts
    swept = any(post.bot and _SWEEPS.search(post.body[:500]) for post in replies[-3:])
    replies = [post for post in replies if post.body and (not post.bot or _FIXED_BY.search(post.body[:500]))]
    if len(replies) > MAX_REPLIES:
        ends, middle = MAX_REPLIES // 3, replies[MAX_REPLIES // 3 : -(MAX_REPLIES // 3)]
        liked = sorted(sorted(range(len(middle)), key=lambda position: -middle[position].score)[:ends])
        replies = [*replies[:ends], *(middle[position] for position in liked), *replies[-ends:]]
    posts = [question, *replies]
    settled = thread.closed and not swept and thread.close_reason in (None, "completed")
    return Conversation(thread, posts, [read_wording(post.body) for post in posts], settled)


def says_solved(thread: Thread) -> bool:
    return thread.tagged_solved or _SOLVED_TITLE.search(thread.title[:300]) is not None


def feature_table(conversation: Conversation, lexical: Sequence[Sequence[float]]) -> Table:
    """One row of FEATURES a post. `lexical` holds each post's LEXICAL estimates."""
    rows = [_said(wording, estimates) for wording, estimates in zip(conversation.wordings, lexical, strict=True)]
    count = len(rows)
    said = np.array([*rows, [0.0] * len(_SAID)], dtype=np.float32)  # the extra row stands for "no such post"
    by_asker = _by_asker(conversation)
    askers = [position for position in range(1, count) if by_asker[position]]
    reactions = [askers[bisect(askers, position) :][:_REACTIONS_READ] for position in range(count)]

    reaction, elsewhere = said.take(_REACTION_AT, axis=1), said.take(_ELSEWHERE_AT, axis=1)
    asker_mask = np.array([*by_asker, False])[:, None]
    earlier = np.zeros_like(elsewhere[:count])
    earlier[2:] = np.maximum.accumulate(elsewhere[1:count])[:-1]
    return np.concatenate(
        [
            said[:count],
            reaction.take([later[0] if later else count for later in reactions], axis=0),
            _most_after(reaction * asker_mask),
            elsewhere[1:],
            _most_after(elsewhere * ~asker_mask),
            earlier,
            np.array(_places(conversation, rows, by_asker, reactions), dtype=np.float32),
        ],
        axis=1,
    )


def _said(wording: Wording, lexical: Sequence[float]) -> list[float]:
    words, said = wording.words, wording.cues
    marks = [_STRESS[min(words.count(mark), 3)] if mark in wording.grams else 0.0 for mark in _MARKS]
    cues = [0.0] * len(CUES)
    for name, times in said.items():
        cues[CUE[name]] = _STRESS[min(times, 3)]
    change, asks, length = any(marks[:3]), "?" in wording.grams, log1p(len(words))
    troubled = wording.outcome < 0 or "nudge" in said or "me_too" in said
    if wording.outcome > 0:
        pleased = 0.7 if troubled or "new_trouble" in said else 1.0
    elif troubled or said.keys().isdisjoint(("thanks", "delight", "agrees", "own_fault", "works")):
        pleased = 0.0
    else:
        pleased = 0.25 if asks or "later" in said or "new_trouble" in said else 0.6
    stuck = not pleased and (troubled or asks or wording.code_chars + wording.log_lines > 0)
    offers = (
        0.5 * len(said.keys() & _OFFERS) + change + 0.5 * (marks[5] + marks[6] > 0) + 0.3 * (marks[3] + marks[4] > 0)
    )
    offers *= 0.5 ** len(said.keys() & _NO_OFFER) * (0.7 if words[-1] == "?" else 1.0)
    tells = 0.6 * ("found" in said) + 0.4 * ("own_fault" in said) + 0.5 * (wording.outcome > 0) + 0.4 * change
    tells *= min(length / 3.5 + 0.3 * (marks[5] + marks[6] > 0), 1.2) * (0.4 if troubled else 1.0)
    gists = [wording.outcome, length, log1p(wording.code_chars) / 4, words[-1] == "?", change]
    return [*cues, *lexical, *marks, *gists, pleased, stuck, min(offers, 2.0), tells]


def _by_asker(conversation: Conversation) -> list[bool]:
    authors = [post.author_id or post.author for post in conversation.posts]
    if authors[0]:
        return [author == authors[0] for author in authors]
    # Without names, a reply that reports back is taken for the asker's.
    return [True, *(not wording.cues.keys().isdisjoint(_REPORTS_BACK) for wording in conversation.wordings[1:])]


def _most_after(values: Table) -> Table:
    return np.maximum.accumulate(values[::-1])[-2::-1]


def _places(
    conversation: Conversation, rows: list[list[float]], by_asker: list[bool], reactions: list[list[int]]
) -> list[list[float]]:
    posts, wordings, count = conversation.posts, conversation.wordings, len(rows)
    pleased, stuck, offers, fix_like, lengths = (
        [row[_AT[name]] for row in rows] for name in ("pleased", "stuck", "offers", "sounds_like_fix", "words")
    )
    authors = [post.author or position for position, post in enumerate(posts)]
    helpers = [position for position in range(count) if not by_asker[position]]
    offering = [position for position in helpers if offers[position] >= 0.5] or [count]
    most_fix_like = max((fix_like[position] for position in helpers), default=0.0)
    longest = max((lengths[position] for position in helpers), default=0.0)
    first_cure = next((later for later in range(1, count) if by_asker[later] and pleased[later] == 1), count)
    answered = [post.reply_to for post in posts]
    whole = [log1p(count), conversation.settled, says_solved(conversation.thread)]

    # An asker who reports back tends to repeat the words that the fix brought in.
    topics = [wording.topics for wording in wordings]
    echoes, best_echoes, repeats = [0.0] * count, [0.0] * count, [0.0] * count
    for position in helpers:
        brought = topics[position] - topics[0]
        for later in reversed(reactions[position]):
            shared = len(brought & topics[later])
            echoes[position] = min(shared / (len(brought) + 4) ** 0.5, 1.0)
            best_echoes[position] = max(best_echoes[position], echoes[position] * pleased[later])
            repeats[later] = max(repeats[later], shared / (len(topics[later]) + 2))
    loudest = max(best_echoes)

    table, turn_start, helpers_before = [], 0, 0
    for position, post in enumerate(posts):
        later_askers, by_helper = reactions[position], not by_asker[position]
        turn_end = later_askers[0] if later_askers else count
        turn_start = turn_start if by_helper else position
        naming = [later for later in later_askers if by_helper and _names(posts[later], post)]
        # The asker's good news counts for this post until someone else has answered a later post of theirs.
        confirmed = max(
            (pleased[later] * 0.4 ** (later - turn_end > turn) for turn, later in enumerate(later_askers)), default=0.0
        )
        table.append(
            [
                position == 0,
                not by_helper,
                log1p(position),
                log1p(count - 1 - position),
                log1p(helpers_before),
                log1p(len(helpers) - helpers_before - by_helper),
                log1p(len(later_askers)),
                authors.count(authors[position]) / count,
                log1p(authors[:position].count(authors[position])),
                log1p(turn_end - position - 1) if later_askers else 0,
                log1p(turn_end - turn_start - 1),
                bool(naming),
                max((pleased[later] for later in naming), default=0.0),
                post.number in answered,
                echoes[position],
                best_echoes[position],
                best_echoes[position] - loudest,
                3 * repeats[position],
                min(len(topics[position] & topics[0]) / (len(topics[position]) + 4) ** 0.5, 1.5),
                fix_like[position] - most_fix_like,
                lengths[position] - longest,
                _days(posts[0], post),
                confirmed,
                confirmed * min(offers[position] + 0.3, 1.0),
                bool(later_askers) and stuck[turn_end],
                first_cure < position,
                position == offering[-1],
                position == offering[0],
                position + 1 < count and by_asker[position + 1],
                *whole,
            ]
        )
        helpers_before += by_helper
    return table


def _names(reaction: Post, post: Post) -> bool:
    """The reaction is addressed to this post or its author."""
    name = (post.author or "").lower().partition(" ")[0]
    return reaction.reply_to == post.number or (len(name) > 2 and name in reaction.body[:600].lower())


def _days(first: Post, second: Post) -> float:
    if first.created_at is None or second.created_at is None:
        return 0.7  # a usual wait, so that a source with no dates is neither helped nor hurt
    return log1p(abs((second.created_at - first.created_at).total_seconds()) / 86_400)
