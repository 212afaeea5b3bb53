"""One mail, whichever file it came from."""

from datetime import datetime

from msgspec import Struct


class Mail(Struct, kw_only=True):
    """It holds no address. Ids are digests of Message-IDs, which are often made from one."""

    id: str
    place: str
    subject: str  # with no "Re:" and no list name
    body: str  # a draft
    author: str | None = None
    sent_at: datetime | None = None
    is_reply: bool = False
    ancestors: tuple[str, ...] = ()  # the thread's first mail first, the parent last
    list_name: str = ""  # from List-Id, which Pipermail's downloads leave out
    url: str | None = None
    from_bot: bool = False
    # From a forum in mailing-list mode:
    topic_url: str | None = None
    post_number: int | None = None
    quoted_post: int | None = None
