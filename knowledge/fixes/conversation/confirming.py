"""Which posts the asker said had worked."""

from knowledge.fixes.conversation.gists import gist_of
from knowledge.fixes.conversation.places import addresses
from knowledge.fixes.conversation.reading import Conversation
from knowledge.fixes.conversation.wording import topics_of


def confirmed_posts(conversation: Conversation) -> set[int]:
    """Their numbers. Bare thanks confirm nothing, and good news confirms one helper of those who spoke before it."""
    posts, by_asker = conversation.posts, conversation.by_asker
    confirmed = {posts[0].number} if conversation.answered_in_question else set()
    turn: list[int] = []
    for place in range(1, len(posts)):
        wording = conversation.wordings[place]
        if not by_asker[place]:
            turn = [place] if by_asker[place - 1] else [*turn, place]
        elif wording.outcome > 0 or (wording.outcome == 0 and "found" in wording.cues and "?" not in wording.counts):
            confirmed.add(posts[place].number)
            if wording.outcome > 0 and turn:
                helper = posts[_credited(conversation, turn, place)].author
                confirmed |= {posts[one].number for one in turn if posts[one].author == helper}
        elif wording.outcome < 0:
            turn = []
    return confirmed


def _credited(conversation: Conversation, turn: list[int], news: int) -> int:
    """The one whom the asker names, or whose words they repeat, or else who offered most."""
    posts = conversation.posts
    repeated = topics_of(posts[news].body) - topics_of(posts[0].body)

    def claim(place: int) -> tuple[bool, float]:
        offers = gist_of(conversation.wordings[place]).offers
        return addresses(posts[news], posts[place]), len(repeated & topics_of(posts[place].body)) + min(offers, 1)

    return max(turn, key=claim)
