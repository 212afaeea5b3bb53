"""Removing a thread or a person from everything that is stored."""

from typing import NamedTuple

from knowledge.store import Store
from knowledge.store.chat.people import person_digest
from knowledge.store.note_history import Notes
from knowledge.text.addresses import address_key


class Gone(NamedTuple):
    threads: int
    votes: int
    marks: int
    questions: int


def _stored_key(store: Store, address: str) -> str:
    """A chat has a link for each message, and only a learned thread knows which are its own."""
    key = address if address.startswith("id:") else address_key(address)
    if store.threads.get(key):
        return key
    for chat_key in (*store.threads.keys("discord"), *store.threads.keys("slack")):
        thread = store.threads.get(chat_key)
        if thread and any(post.url and address_key(post.url) == key for post in thread.posts):
            return chat_key
    return key


def forget_thread(store: Store, address: str) -> int:
    """Returns how many stored threads went."""
    key = _stored_key(store, address)
    with store.database.transaction():
        store.solutions.drop(key)
        store.votes.forget_thread(key)
        if (thread := store.threads.get(key)) and thread.url:
            store.suggestions.forget_thread(thread.url)
        removed = store.threads.forget_thread(key)
        Notes(store.database).purge()
    _empty_journal(store)
    return removed


def forget_author(store: Store, author: str) -> Gone:
    """A name also stands for the chat user ids that have posted under it."""
    name = author.casefold()
    posts = (post for thread in store.threads for post in thread.posts)
    user_ids = {post.author_id for post in posts if post.author_id and (post.author or "").casefold() == name}
    # Only Discord's and Slack's ids are unique everywhere: user 7 of one forum is not user 7 of another.
    identities = [author, *(user_id for user_id in user_ids if len(user_id) >= 9)]
    people = [person_digest(identity) for identity in identities]
    with store.database.transaction():
        before = store.threads.revision
        for identity in identities:
            store.threads.forget_author(identity)
        store.solutions.drop_removed()
        for person in people:
            store.suggestions.forget(person)
        gone = Gone(
            threads=store.threads.count_changes(before),
            votes=sum(map(store.votes.forget, people)),
            marks=sum(map(store.solutions.forget, people)),
            questions=sum(map(store.questions.forget, people)),
        )
        Notes(store.database).purge()
    _empty_journal(store)
    return gone


def _empty_journal(store: Store) -> None:
    """SQLite's journal would hold the old text until it is next overwritten."""
    store.database.rows("PRAGMA wal_checkpoint(TRUNCATE)")
