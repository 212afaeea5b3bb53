"""Chat conversations as threads in the store."""

import asyncio
import itertools
from collections.abc import Iterable

from msgspec.structs import replace

from bot.chat.model import ChatConversation, ChatPost, Platform
from bot.chat.rules import Rules
from bot.core.archive import Archive
from bot.inputs import inputs_of
from bot.maintenance.import_summary import ImportSummary
from knowledge.errors import read_errors
from knowledge.markup.drafts import clean_characters, fenced
from knowledge.markup.quotes import drop_quotes
from knowledge.sources.records import title_from
from knowledge.store.chat.solutions import Solution
from knowledge.store.threads import Outcome
from knowledge.text.addresses import address_key
from knowledge.text.secrets import mask_secrets
from knowledge.threads import Post, Thread

_WHOLE_LOG_LENGTH = 4000
_KEPT_ERRORS = 3
_LINES_BEFORE, _LINES_AFTER = 8, 4
_KEPT_LINE_LENGTH = 1000


def _excerpt(log: str) -> str:
    """A short file whole, and of a long one the lines round its first errors."""
    if len(log) > _WHOLE_LOG_LENGTH:
        rows = mask_secrets(log).split("\n")  # Before the cut, which could part a key from its header.
        errors = read_errors(log)[:_KEPT_ERRORS]
        kept = {n for error in errors for n in range(error.line - 1 - _LINES_BEFORE, error.line + _LINES_AFTER)}
        log = "\n".join(rows[n][:_KEPT_LINE_LENGTH] for n in sorted(kept) if 0 <= n < len(rows))
    return "\n" + fenced(clean_characters(log))


def is_help_with_an_error(conversation: ChatConversation) -> bool:
    """Whether its opener posted a log, and another person replied."""
    asker = conversation.posts[0].author_id
    if all(post.bot or post.author_id == asker for post in conversation.posts):
        return False
    return any(post.files or read_errors(post.text) for post in conversation.posts if post.author_id == asker)


class Learning:
    """Methods that are not coroutines block. None of them updates the index."""

    def __init__(self, archive: Archive, rules: Rules) -> None:
        self._archive, self._store, self.rules = archive, archive.store, rules
        self.solutions = archive.store.solutions

    async def keep(self, conversation: ChatConversation, solution: Solution | None = None) -> Outcome:
        """Stores it with its attached logs, and with the new or the earlier mark."""
        posts = []
        for post in conversation.posts:
            if post.files and not post.bot:
                logs = await inputs_of(self._archive).read_logs(post.files, self.rules.chat.max_file_mb)
                excerpts = [await asyncio.to_thread(_excerpt, text) for text in logs.texts]
                post = replace(post, text=(post.text + "".join(excerpts)).strip())
            posts.append(post)
        return await asyncio.to_thread(self._put, replace(conversation, posts=tuple(posts)), solution)

    async def sync(self, key: str, conversation: ChatConversation | None, summary: ImportSummary) -> None:
        """Keeps it, or removes the thread when it is gone, and counts that in `summary`."""
        if conversation is None:
            summary.removed += await asyncio.to_thread(self.remove, [key])
            return
        outcome = await self.keep(conversation)
        if thread := await asyncio.to_thread(self._store.threads.get, key):
            summary.stored([thread], [outcome])
        else:
            summary.skipped[outcome.value] += 1

    def has_words_of(self, conversation: ChatConversation) -> bool:
        """Whether it is stored as it stands, so that its files need not be fetched again."""
        thread = self._store.threads.get(address_key(conversation.url))
        stored = {post.source_id: post.body for post in thread.posts} if thread else {}

        def is_stored(post: ChatPost) -> bool:
            body, text = stored.get(post.id, ""), mask_secrets(post.text)
            return body == text or (bool(post.files) and body.startswith(f"{text}\n```".lstrip()))

        first, *replies = conversation.posts
        is_whole = stored.keys() <= {post.id for post in conversation.posts}
        return is_whole and all(map(is_stored, [first, *(post for post in replies if not post.bot)]))

    def _put(self, conversation: ChatConversation, solution: Solution | None) -> Outcome:
        place, key = conversation.place, address_key(conversation.url)
        with self._store.database.transaction():
            marked = solution or self.solutions.marked(key)
            if marked and all(post.id != marked.message_id for post in conversation.posts):
                self.solutions.drop(key)
            thread = self._thread(conversation, marked)
            (outcome,) = self._store.threads.put([thread], place.platform)
            stored = self._store.threads.get(key)
            if stored is None:
                return outcome
            kept = [post.source_id for post in stored.posts if post.source_id]
            self.solutions.note_messages(place.platform, place.channel, place.thread, key, kept)
            if solution and solution.message_id not in kept:
                return Outcome.FORGOTTEN
            post = next((post for post in stored.posts if marked and post.source_id == marked.message_id), None)
            if solution and post:
                self.solutions.mark(solution)
                if solution.approved:
                    self._store.threads.unmark(key)
                    self._store.votes.overrule_askers(key, post.number)
                if solution.approved or post.doubt != "rejected":
                    self._store.threads.lift_doubts(key, post.number)
            elif post and post.doubt in ("lapsed", "edited"):
                self.solutions.unmark(key)
            return outcome

    def _thread(self, conversation: ChatConversation, marked: Solution | None) -> Thread:
        solution_id = marked.message_id if marked else conversation.solution_id
        moderators = self.rules.of(conversation.place.platform).moderators
        # Bots are left out: seenit's own quotes must not come back as this thread's fix.
        said = [conversation.posts[0], *(post for post in conversation.posts[1:] if post.text and not post.bot)]
        # A post keeps its number when an earlier one is deleted, since maintainers' marks go by number.
        stored = self._store.threads.get(address_key(conversation.url))
        known = {post.source_id: post.number for post in stored.posts} if stored else {}
        fresh = itertools.count(max(known.values(), default=0) + 1)
        numbers = {post.id: known.get(post.id) or next(fresh) for post in said}
        if list(numbers.values()) != sorted(numbers.values()):
            numbers = {post.id: number for number, post in enumerate(said, 1)}
        posts = drop_quotes(
            Post(
                number=numbers[post.id],
                body=post.text,
                author=post.author,
                author_id=post.author_id,
                created_at=post.sent_at,
                accepted=post.id == solution_id,
                approved=bool(marked and marked.approved and post.id == solution_id),
                staff=post.by_moderator or post.author_id in moderators,
                url=post.url,
                reply_to=numbers.get(post.reply_to or ""),
                source_id=post.id,
            )
            for post in said
        )
        return Thread(
            id=said[0].id,
            title=conversation.title or title_from(mask_secrets(said[0].text)),
            url=conversation.url,
            posts=posts,
            tags=conversation.tags,
            tagged_solved=conversation.tagged_solved,
            audience=self.rules.audience(conversation.place),
        )

    def unmark(self, key: str) -> None:
        """Removes the thread. Should a sync read it again, no fix is inferred in place of the unmarked one."""
        with self._store.database.transaction():
            if self._store.threads.get(key):
                self._store.threads.mark_fix(key, None)
            self.remove([key])

    def remove(self, keys: Iterable[str]) -> int:
        keys = list(keys)
        if not keys:
            return 0
        with self._store.database.transaction():
            for key in keys:
                self.solutions.drop(key)
            return self._store.threads.remove(keys)

    def remove_message(self, platform: Platform, message_id: str) -> bool:
        """A thread goes with its question or its marked solution. Tells whether any thread changed."""
        if self.solutions.pending(message_id):
            self.solutions.dismiss(message_id)
        keys = self.solutions.threads_with(platform, message_id)
        for key in keys:
            with self._store.database.transaction():
                thread, marked = self._store.threads.get(key), self.solutions.marked(key)
                if not thread or message_id in (thread.posts[0].source_id, marked and marked.message_id):
                    self.remove([key])
                else:
                    posts = tuple(post for post in thread.posts if post.source_id != message_id)
                    self._store.threads.put([replace(thread, posts=posts, fix_rejected=False)], platform)
        return bool(keys)
