"""Mails to threads."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from knowledge.markup.quotes import drop_quotes
from knowledge.sources.files.mail.model import Mail
from knowledge.sources.files.mail.subjects import are_unrelated, first_tag, says_solved
from knowledge.sources.gathering import Gatherer
from knowledge.sources.model import ReadOptions, Skipped
from knowledge.sources.records import error_title, title_from
from knowledge.text.addresses import address_key
from knowledge.threads import Post, Thread

_SAME_SUBJECT_WITHIN = timedelta(days=30)
_MAILS_TO_TELL_A_TAG = 5


class MailFiles(Gatherer):
    def __init__(self, options: ReadOptions) -> None:
        super().__init__(options)
        self._mails = self.spool(Mail)
        self._ids_in_order = self.spool(str)
        self._roots = self.spool(str)  # by mail id
        self._latest = self.spool(tuple[str, datetime | None])  # by list and subject: a root, and when it was active
        self._members = self.spool(str)  # by root, in order
        self._count = 0
        self._tags: Counter[str | None] = Counter()  # of mails that do not name their list

    def add(self, mail: Mail) -> None:
        if self._mails.get("", mail.id) is None:
            self._count += 1
            if not (mail.list_name or mail.topic_url):
                self._tags[first_tag(mail.subject)] += 1
            self._mails.put("", mail.id, mail)
            self._ids_in_order.put("", f"{mail.sent_at or '~'} {self._count:012}", mail.id)

    def finish(self) -> Iterator[Thread | Skipped]:
        for position, mail in enumerate(self._all(self._ids_in_order.values(""))):
            root = address_key(mail.topic_url) if mail.topic_url else self._root_of(mail)
            self._members.put(root, f"{position:012}", mail.id)
        for root in self._members.groups():
            mails = list(self._all(self._members.values(root)))
            thread = _forum_thread(mails) if mails[0].topic_url else _list_thread(root, mails, self._list_tag(mails[0]))
            has_text = any(post.body for post in thread.posts)
            yield thread if has_text else Skipped(place=mails[0].place, reason="no text", broken=False)

    def _list_tag(self, mail: Mail) -> str | None:
        """Where no header names the list, the tag that a good share of the subjects start with does."""
        tag = None if mail.list_name else first_tag(mail.subject)
        return tag if self._tags[tag] >= max(_MAILS_TO_TELL_A_TAG, self._tags.total() / 4) else None

    def _all(self, ids: Iterable[str]) -> Iterator[Mail]:
        return filter(None, (self._mails.get("", mail_id) for mail_id in ids))

    def _root_of(self, mail: Mail) -> str:
        """The id of the thread's first mail, even if that is in another month's file, so that the two can merge."""
        top, climbed = mail, {mail.id}
        while (root := self._roots.get("", top.id)) is None:
            parent = next(self._all(reversed(top.ancestors)), None)
            if parent is None or parent.id in climbed or self._changes_topic(top, parent):
                root = top.id if parent else self._root_of_orphan(top)
                break
            top = parent
            climbed.add(top.id)
        for mail_id in climbed:
            self._roots.put("", mail_id, root)
        self._latest.put(mail.list_name, mail.subject.casefold(), (root, mail.sent_at))
        return root

    def _root_of_orphan(self, mail: Mail) -> str:
        """Some programs send no References, or only the parent. Then the subject has to do."""
        latest = self._latest.get(mail.list_name, mail.subject.casefold())
        if mail.is_reply and mail.subject and latest and len(mail.ancestors) < 2:
            root, active_at = latest
            if not (active_at and mail.sent_at) or mail.sent_at - active_at <= _SAME_SUBJECT_WITHIN:
                return root
        return mail.ancestors[0] if mail.ancestors else mail.id

    def _changes_topic(self, mail: Mail, parent: Mail) -> bool:
        """People start a new topic by replying to any mail and typing another subject."""
        if mail.is_reply or says_solved(mail.subject) or not are_unrelated(mail.subject, parent.subject):
            return False
        took_part = any(earlier.author == mail.author for earlier in self._all(mail.ancestors))
        return not took_part or error_title(mail.body) is not None


def _list_thread(root: str, mails: list[Mail], list_tag: str | None) -> Thread:
    mails.sort(key=lambda mail: mail.id != root)
    numbers = {mail.id: number for number, mail in enumerate(mails, 1)}
    posts = []
    for mail in mails:
        parent = numbers.get(mail.ancestors[-1]) if mail.ancestors else None
        posts.append(
            Post(
                number=numbers[mail.id],
                body=mail.body,
                author=mail.author,
                created_at=mail.sent_at,
                url=mail.url,
                reply_to=parent,
                bot=mail.from_bot,
                source_id=mail.id,
            )
        )
    list_name = mails[0].list_name or list_tag
    return Thread(
        id=f"mail:{root}",
        title=mails[0].subject.removeprefix(f"[{list_tag}]").strip() or title_from(posts[0].body),
        posts=drop_quotes(posts, mailed=True, starts_midway=mails[0].is_reply or mails[0].id != root),
        tagged_solved=any(says_solved(mail.subject) for mail in mails),
        tags=(list_name,) if list_name else (),
        partial=True,
    )


def _forum_thread(mails: list[Mail]) -> Thread:
    by_number = {mail.post_number or 1: mail for mail in mails}
    numbers = {mail.id: number for number, mail in by_number.items()}
    first = by_number[min(by_number)]
    posts = []
    for number, mail in sorted(by_number.items()):
        parent = numbers.get(mail.ancestors[-1]) if mail.ancestors else None
        posts.append(
            Post(
                number=number,
                body=mail.body,
                author=mail.author,
                created_at=mail.sent_at,
                url=f"{first.topic_url}/{number}" if number > 1 else first.topic_url,
                reply_to=parent if parent and parent > 1 else mail.quoted_post,  # Post 1 is the default parent.
            )
        )
    return Thread(
        id=str(first.topic_url).rpartition("/")[2],
        url=first.topic_url,
        title=first.subject or title_from(first.body),
        posts=drop_quotes(posts),
        partial=True,
    )
