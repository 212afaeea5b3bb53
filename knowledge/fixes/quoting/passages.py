"""Every passage of a thread that may be a fix, from any of its posts."""

import re
from collections.abc import Container
from datetime import timedelta

from msgspec.structs import replace

from knowledge.fixes.conversation.confirming import confirmed_posts
from knowledge.fixes.conversation.reading import Conversation
from knowledge.fixes.conversation.wording import Wording, read_wording
from knowledge.fixes.model import Backing, Fix, FixKind, FollowUp
from knowledge.fixes.quoting.news import answer_edited_in, news_of_release
from knowledge.fixes.quoting.pointers import link_numbers, pointer_in, thread_linked_in
from knowledge.fixes.quoting.quotes import COMMAND, Excerpt, excerpt_of, quotes_in
from knowledge.threads import Post, Thread

WRITTEN_KINDS: dict[str, FixKind] = {"note": "note", "builtin": "builtin", "page": "page"}  # written as fixes
_MOST_POSTS, _FOLLOW_UPS_READ = 14, 30
_LIKELY_POST, _LEAST_WORTH = 0.25, 1.0
_ONE_BREATH = timedelta(minutes=10)
_LONGEST_WRITTEN = 1200
_SUBSTANCE = frozenset({"advises", "commands", "remedy", "found", "shipped", "harmless", "explains", "should_cure"})
_MARKS = frozenset({"_pull", "_commit", "_ref", "_thread", "_link", "_block", "_code", "_version", "?"})
# A report often ends with what its writer did about the problem.
_OWN_REMEDY = re.compile(
    r"work-?around|work around|(?:fix|solv|resolv)e[sd] (?:it|this|that|the|by)\b|to (?:fix|solve|resolve) (?:it|this)"
    r"|(?:fix|solution) (?:is|was|would)|works (?:fine )?(?:if|after)"
)
_CHANGE_NAMED = re.compile(r"/(?:pull|issues|commit|merge_requests)/\w+")


def passages_of(conversation: Conversation, chances: list[float]) -> list[Fix]:
    """`chances` has, for each post of the conversation, the probability that it holds a fix."""
    thread, posts = conversation.thread, conversation.posts
    marked = next((place for place, post in enumerate(posts) if post.accepted), None)
    replies = (place for place in range(1, len(posts)) if posts[place].is_quotable)
    promise = {place: _promise(conversation.wordings[place], chances[place]) for place in replies}
    open_to = sorted(filter(promise.get, promise), key=lambda place: -promise[place])[
        : min(4 + len(posts) // 3, _MOST_POSTS)
    ]
    passages = []
    joined: set[int] = set()
    confirmed = confirmed_posts(conversation)
    if marked and marked > 1 and _leads_up_to(posts[marked - 1], posts[marked]):
        marked -= 1
    for place in sorted({0, *open_to, marked or 0}):
        post = posts[place]
        if place in joined or not post.is_quotable:
            continue
        may_go_on = 0 < place < len(posts) - 1 and place + 1 != marked
        sequel = posts[place + 1] if may_go_on and _goes_on(post, posts[place + 1]) else None
        is_approved = post.approved or bool(sequel and sequel.approved)
        chance = chances[place]
        if sequel:
            joined.add(place + 1)
            chance = max(chance, chances[place + 1])
            post = replace(post, body=f"{post.body}\n\n{sequel.body}", accepted=post.accepted or sequel.accepted)
            post = replace(post, approved=post.approved and sequel.approved, doubt=post.doubt or sequel.doubt)
        for part, quote in enumerate(_quotes(post, is_question=place == 0)):
            if post.accepted or quote.worth >= _LEAST_WORTH or (chance >= _LIKELY_POST and quote.worth > 0):
                passage = fix_from(thread, post, quote, chance, confirmed)
                traits = (*passage.traits, *["second_part"] * part, *["approved"] * is_approved)
                passages.append(replace(passage, traits=traits, joined_post=sequel.number if sequel else None))
    return passages


def written_passages(thread: Thread) -> list[Fix]:
    """A note is shown whole, and so is a section of a page that a reply has room for."""
    post = next((post for post in thread.posts if post.accepted), None)
    if post is None:
        return []
    quote = Excerpt(post.body.strip(), 6.0, False, (0, len(post.body)))
    if thread.kind == "page" and len(quote.text) > _LONGEST_WRITTEN:
        quote = next(iter(quotes_in(post.body, _LONGEST_WRITTEN - 300)), quote)
    return [fix_from(thread, post, quote, 1.0)]


def change_passages(thread: Thread) -> list[Fix]:
    """A merged pull request that quotes an error is a fix for it. Its title says what it does."""
    quote = Excerpt(thread.title, 6.0, False, (0, 0))
    passage = fix_from(thread, thread.posts[0], quote, 1.0)
    return [replace(passage, traits=("_pull", "shipped", "cured"), points_to=None)]


def _promise(wording: Wording, chance: float) -> float:
    """Posts compete for `chance`, so the fix for a long thread's second problem shows only in its wording."""
    is_hint = {"?", "you"} <= wording.counts.keys() and "asks_details" not in wording.cues
    substance = is_hint + wording.names_change + len(_SUBSTANCE & wording.cues.keys()) - (wording.outcome < 0)
    return chance + 0.03 * substance if substance > 0 or chance >= 0.03 else 0.0


def _goes_on(post: Post, following: Post) -> bool:
    """One fix in two messages, as chats have it: the words, and then the command."""
    if not post.author or post.author != following.author or len(post.body) + len(following.body) > 900:
        return False
    last = post.body.rstrip()[-1:]
    if last == "?" or not (post.is_quotable and following.is_quotable):
        return False
    if (post.accepted or following.accepted) and (post.doubt or following.doubt):
        return False
    if last == ":" or following.body.lstrip().startswith("`") or COMMAND.match(following.body):
        return True
    return bool(post.created_at and following.created_at and following.created_at - post.created_at <= _ONE_BREATH)


def _leads_up_to(post: Post, marked: Post) -> bool:
    """The two are one fix, and one quote holds some of each."""
    quotes = quotes_in(f"{post.body}\n\n{marked.body}") if _goes_on(post, marked) else []
    return any(quote.span[0] < len(post.body) < quote.span[1] - 2 for quote in quotes[:1])


def _quotes(post: Post, *, is_question: bool) -> list[Excerpt]:
    if not is_question:
        return quotes_in(post.body) or ([excerpt_of(post.body)] if post.approved else [])
    return remedy_in_question(post.body) or (list(quotes_in(post.body)) if post.accepted else [])


def remedy_in_question(body: str) -> list[Excerpt]:
    """What an asker added to their question, or said they had done about it."""
    if start := start_of_edit(body):
        return [quote._replace(shortened=True) for quote in quotes_in(body, start=start)[:1]]
    if found := _OWN_REMEDY.search(body, tail := max(len(body) - 3000, 0)):
        start = max(body.rfind("\n\n", tail, found.start()) + 1, tail)
        if not body.count("```", 0, start) % 2:
            quotes = (quote for quote in quotes_in(body, start=start) if _OWN_REMEDY.search(quote.text))
            return [quote._replace(shortened=True) for quote in quotes if quote.worth >= 2.5][:1]
    return []


def start_of_edit(question: str) -> int:
    """Where the answer begins that an asker edited into their question, or 0."""
    edit = answer_edited_in(question)
    return question.rfind(edit) if edit else 0


def fix_from(thread: Thread, post: Post, quote: Excerpt, chance: float, confirmed: Container[int] = ()) -> Fix:
    """`confirmed` has the numbers of the posts that the asker said had worked."""
    wording, is_written = read_wording(quote.text), thread.kind in WRITTEN_KINDS
    text = quote.text if is_written else link_numbers(quote.text, thread)
    person = thread.person(post)
    also = {
        "by_asker": thread.kind == "thread" and person and person == thread.person(thread.posts[0]),
        "confirmed": post.number in confirmed and not post.doubt,
        "staff": post.staff,
        "command": COMMAND.search(text),
        "liked": post.score > 0,
    }
    news = follow_up(thread, post) if post.accepted or chance >= _LIKELY_POST else None
    backings: dict[Backing, object] = {
        "moderator": post.approved,
        "staff": post.staff or is_written,
        "marked": post.accepted,
        "merged": thread.kind == "change" or (news and wording.names_change and not post.doubt),
        "asker": also["confirmed"],
    }
    is_pointer = not is_written and post.number != thread.posts[0].number and pointer_in(post.body, thread)
    return Fix(
        text=text,
        key=thread.key,
        kind=WRITTEN_KINDS.get(thread.kind, "thread"),
        title=thread.title,
        thread_url=thread.link,
        audience=thread.audience,
        is_change=thread.kind == "change",
        post_number=post.number,
        span=quote.span,
        chance=chance,
        worth=quote.worth,
        traits=(*wording.cues, *sorted(_MARKS & wording.counts.keys()), *(name for name in also if also[name])),
        accepted=post.accepted,
        shortened=quote.shortened,
        url=post.url or thread.url,
        author=post.author,
        person=person,
        backing=next((backing for backing in backings if backings[backing]), None),
        created_at=post.created_at or thread.created_at,
        licence=post.licence,
        mailing_list=thread.mailing_list,
        follow_up=news,
        points_to=is_pointer or (thread_linked_in(text, thread) if post.accepted and not is_written else None),
    )


def follow_up(thread: Thread, fix: Post) -> FollowUp | None:
    """Word that this fix is merged or released. News of some other change is not about it."""
    named = set(_CHANGE_NAMED.findall(link_numbers(fix.body[:2000], thread)))
    for post in [post for post in thread.posts if post.number > fix.number][:_FOLLOW_UPS_READ]:
        if post.is_quotable and (news := news_of_release(post.body)) and news not in fix.body:
            news = link_numbers(news, thread)
            theirs = set(_CHANGE_NAMED.findall(news))
            if not (named and theirs) or named & theirs:
                return FollowUp(post_number=post.number, text=news, url=post.url, author=post.author)
    return None
