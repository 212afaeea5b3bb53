"""Where each post stands in its thread, and how the thread ends."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import log1p

from msgspec import Struct

from knowledge.fixes.conversation.gists import PostGist
from knowledge.fixes.conversation.reading import Conversation
from knowledge.fixes.conversation.wording import topics_of
from knowledge.threads import Post

_USUAL_WAIT = 0.7  # stands in where a source has no dates, so that it is neither helped nor hurt


class PostPlace(Struct, kw_only=True):
    """A helper is anyone but the asker. A turn is the run of helpers' posts between two of the asker's."""

    is_question: bool
    by_asker: bool
    position: float
    posts_after: float
    helpers_before: float
    helpers_after: float
    askers_after: float
    author_share: float
    author_before: float
    gap_to_asker: float
    turn_length: float
    named: bool
    named_in_thanks: float
    answered: bool
    length_lead: float
    days_after: float
    confirmed: float
    confirmed_offer: float
    refuted: bool
    after_cure: bool
    first_offer: bool
    last_offer: bool
    asker_answered: bool


class Echo(Struct):
    """An asker who reports back tends to repeat the words that the fix brought in."""

    echo: float = 0.0
    pleased_echo: float = 0.0
    echo_lead: float = 0.0
    repeats: float = 0.0  # of an asker's post: how much of it is a helper's words
    on_topic: float = 0.0


class Ending(Struct, kw_only=True):
    posts: float
    closed: bool
    titled_solved: bool
    asker_ends: bool
    asker_ends_stuck: bool
    asker_left_stuck: bool
    asker_left_pleased: float
    asker_never_returned: bool
    monologue: bool
    ends_with_question: bool
    ends_asking_details: bool
    ends_with_me_too: bool


def places_in(conversation: Conversation, gists: Sequence[PostGist]) -> Iterator[PostPlace]:
    posts, by_asker, count = conversation.posts, conversation.by_asker, len(gists)
    helpers = [position for position in range(count) if not by_asker[position]]
    offering = [position for position in helpers if gists[position].offers >= 0.5] or [count]
    longest = max((gists[position].words for position in helpers), default=0.0)
    first_cure = next((later for later in range(1, count) if by_asker[later] and gists[later].pleased == 1), count)
    authors = [post.author or position for position, post in enumerate(posts)]
    posts_by, answered = Counter(authors), {post.reply_to for post in posts}

    turn_start = helpers_before = 0
    for position, (post, gist, reactions) in enumerate(zip(posts, gists, conversation.reactions, strict=True)):
        by_helper = not by_asker[position]
        turn_start = turn_start if by_helper else position
        turn_end = reactions[0] if reactions else count
        naming = [gists[later].pleased for later in reactions if by_helper and addresses(posts[later], post)]
        confirmed = _confirmation(reactions, gists)
        yield PostPlace(
            is_question=position == 0,
            by_asker=not by_helper,
            position=log1p(position),
            posts_after=log1p(count - 1 - position),
            helpers_before=log1p(helpers_before),
            helpers_after=log1p(len(helpers) - helpers_before - by_helper),
            askers_after=log1p(len(reactions)),
            author_share=posts_by[authors[position]] / count,
            author_before=log1p(authors[:position].count(authors[position])),
            gap_to_asker=log1p(turn_end - position - 1) if reactions else 0.0,
            turn_length=log1p(turn_end - turn_start - 1),
            named=bool(naming),
            named_in_thanks=max(naming, default=0.0),
            answered=post.number in answered,
            length_lead=gist.words - longest,
            days_after=_wait(posts[0], post),
            confirmed=confirmed,
            confirmed_offer=confirmed * min(gist.offers + 0.3, 1.0),
            refuted=bool(reactions) and gists[turn_end].stuck,
            after_cure=first_cure < position,
            first_offer=position == offering[0],
            last_offer=position == offering[-1],
            asker_answered=turn_end == position + 1 < count,
        )
        helpers_before += by_helper


def echoes_in(conversation: Conversation, gists: Sequence[PostGist]) -> list[Echo]:
    topics = [topics_of(post.body) for post in conversation.posts]
    echoes = [Echo(on_topic=min(len(own & topics[0]) / (len(own) + 4) ** 0.5, 1.5)) for own in topics]
    for position, own in enumerate(echoes):
        if conversation.by_asker[position]:
            continue
        brought = topics[position] - topics[0]
        for later in reversed(conversation.reactions[position]):  # so that `echo` ends as the nearest one's
            shared = len(brought & topics[later])
            own.echo = min(shared / (len(brought) + 4) ** 0.5, 1.0)
            own.pleased_echo = max(own.pleased_echo, own.echo * gists[later].pleased)
            echoes[later].repeats = max(echoes[later].repeats, 3 * shared / (len(topics[later]) + 2))
    loudest = max(own.pleased_echo for own in echoes)
    for own in echoes:
        own.echo_lead = own.pleased_echo - loudest
    return echoes


def ending_of(conversation: Conversation, gists: Sequence[PostGist]) -> Ending:
    by_asker, last_cues = conversation.by_asker, conversation.wordings[-1].cues
    returns = [gist for gist, asker in zip(gists, by_asker, strict=True) if asker][1:]
    return Ending(
        posts=log1p(len(gists)),
        closed=conversation.settled,
        titled_solved=conversation.titled_solved,
        asker_ends=by_asker[-1],
        asker_ends_stuck=by_asker[-1] and gists[-1].stuck,
        asker_left_stuck=bool(returns) and returns[-1].stuck,
        asker_left_pleased=returns[-1].pleased if returns else 0.0,
        asker_never_returned=not returns,
        monologue=all(by_asker),
        ends_with_question=gists[-1].ends_asking,
        ends_asking_details="asks_details" in last_cues,
        ends_with_me_too="me_too" in last_cues,
    )


def _confirmation(reactions: Sequence[int], gists: Sequence[PostGist]) -> float:
    """The asker's good news counts in full until a helper has spoken again."""
    best = 0.0
    for steps, later in enumerate(reactions):
        unbroken = later - reactions[0] == steps
        best = max(best, gists[later].pleased * (1.0 if unbroken else 0.4))
    return best


def addresses(reaction: Post, post: Post) -> bool:
    """The reaction is addressed to this post or its author."""
    name = (post.author or "").lower().partition(" ")[0]
    return reaction.reply_to == post.number or (len(name) > 2 and name in reaction.body[:600].lower())


def _wait(first: Post, second: Post) -> float:
    if first.created_at is None or second.created_at is None:
        return _USUAL_WAIT
    return log1p(abs((second.created_at - first.created_at).total_seconds()) / 86_400)
