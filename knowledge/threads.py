"""The thread model that every source yields."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from knowledge.text.addresses import address_key
from knowledge.text.decoding import well_formed

# "title": only the title is known, so it is never offered as a fix.
# "note": written by a maintainer. "builtin": one of seenit's own notes.
# "page": a section of the project's docs. Post 1 is its heading and the errors that it shows, post 2 its text.
#   A chapter with no text of its own has only post 1, which lists the headings under it.
# "change": a merged pull request that quotes an error. Its one post is its description, dated at the merge.
ThreadKind = Literal["thread", "title", "note", "builtin", "page", "change"]
# "rejected": a maintainer said that it is no fix. "lapsed": its author rewrote it after it was approved.
# "edited": its words are newer than the thanks or the mark beside it, which therefore do not cover them.
Doubt = Literal["rejected", "lapsed", "edited"]


class Post(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One message. `body` is light Markdown: fenced code, backticks and links, with no escapes or entities."""

    number: int
    body: str
    author: str | None = None
    created_at: datetime | None = None  # always with a time zone
    accepted: bool = False  # a person marked it as the solution
    approved: bool = False  # a moderator marked or confirmed these very words
    url: str | None = None
    reply_to: int | None = None  # the number of the post that it answers or quotes
    score: int = 0  # likes or votes
    staff: bool = False
    bot: bool = False
    source_id: str | None = None  # the source's own id for the post or message
    author_id: str | None = None  # where names are not unique, as in chats
    licence: str | None = None  # such as "CC BY-SA 4.0", where a quote must name it
    doubt: Doubt | None = None

    @property
    def is_quotable(self) -> bool:
        return self.doubt in (None, "edited")


class Thread(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A question and its replies, in order. The first post is the question."""

    id: str
    title: str
    posts: tuple[Post, ...] = ()
    url: str | None = None
    kind: ThreadKind = "thread"
    closed: bool = False
    close_reason: str | None = None  # "completed", "not_planned" or "duplicate"
    duplicate_of: str | None = None  # the original's URL
    tagged_solved: bool = False  # marked solved as a whole, with no post named
    fix_rejected: bool = False  # a maintainer said that no post here is a fix
    tags: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()  # for a section of the docs: from its page's title down to its own
    audience: str | None = None  # the one private channel that may see it, such as "slack:C0123"
    partial: bool = False  # the source may hold only some of the posts, as one month of mail does
    listed_at: datetime | None = None  # for a title-only topic; for one from a backup, its last change
    listed_replies: int | None = None  # for a title-only topic

    @property
    def key(self) -> str:
        """Equal for the same topic from any source. With no URL the id is all there is, so it must be unique."""
        return well_formed(address_key(self.url) if self.url else f"id:{self.id}")

    @property
    def link(self) -> str | None:
        """A mailed thread or a note from the docs has no address of its own, but its first post may."""
        is_linked_by_post = self.posts and (self.headings or self.id.startswith("mail:"))
        return self.url or (self.posts[0].url if is_linked_by_post else None)

    @property
    def mailing_list(self) -> str | None:
        return self.tags[0] if self.tags and self.id.startswith("mail:") else None

    @property
    def created_at(self) -> datetime | None:
        return self.posts[0].created_at if self.posts else self.listed_at

    @property
    def reply_count(self) -> int:
        if self.kind in ("note", "builtin", "page"):
            return 0  # its second post is its text, and nobody's reply
        return len(self.posts) - 1 if self.posts else self.listed_replies or 0

    def person(self, post: Post) -> str:
        """Its author, told apart from a namesake on another site. Empty where the source names nobody."""
        name = post.author_id or post.author
        return f"{self.key.partition('/')[0] if self.url else ''} {name}" if name else ""

    def post(self, number: int) -> Post | None:
        return next((post for post in self.posts if post.number == number), None)
