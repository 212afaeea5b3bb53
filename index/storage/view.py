"""An index as one viewer may see it. The ranking reads threads through nothing else."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from index.extract.records import ThreadRecord
from index.extract.standing import PROJECT, Mention
from index.results import Match
from index.storage.snapshot import Snapshot
from knowledge.fixes import Fix
from knowledge.fixes.quoting.pointers import follow
from knowledge.harm import Harm, harm_in
from knowledge.text.addresses import address_key
from knowledge.threads import Thread
from knowledge.viewer import PUBLIC, Viewer

Quoted = TypeVar("Quoted", bound=Fix)
_ASKERS_FOR_A_RECORD = 3
_REMEMBERED_TEXTS = 50_000
_MANY_PEOPLE, _MANY_DAYS = 5, 90
_TRUSTED_MENTIONS = 2  # by people with a record. One by staff counts twice


class View:
    def __init__(self, index: Snapshot, viewer: Viewer = PUBLIC) -> None:
        self.index, self.viewer = index, viewer

    def standing(self, record: ThreadRecord) -> ThreadRecord | None:
        """The record as it may be shown, if it may."""
        return record if self.viewer.may_see(record.audience) else None

    def shown(self, records: Iterable[ThreadRecord]) -> list[ThreadRecord]:
        return list(filter(None, map(self.standing, records)))

    def record(self, key: str) -> ThreadRecord | None:
        return next(iter(self.shown(self.index.table.by_key([key]).values())), None)

    def thread(self, key: str) -> Thread | None:
        """Its posts, which an index alone does not have."""
        return None

    def change_named(self, url: str) -> str:
        """What became of the pull request at this address, as a sentence. Empty where none is known."""
        return ""

    def has_record(self, person: str) -> bool:
        """Several different askers have marked or confirmed a fix of theirs."""
        return self.index.askers_helped(person) >= _ASKERS_FOR_A_RECORD

    def is_projects(self, site: str) -> bool:
        """Its archive or docs are there or link there, or its helpers do. A burst of new accounts is not enough."""
        known = self.index.known_sites
        if site not in known and (mentions := self.index.table.mentions_of(site)):
            known[site] = self._are_enough(mentions)
        return known.get(site, False)

    def _are_enough(self, mentions: list[Mention]) -> bool:
        people, days = {mention.person for mention in mentions}, [mention.day for mention in mentions if mention.day]
        if PROJECT in people or (len(people) >= _MANY_PEOPLE and days and max(days) - min(days) >= _MANY_DAYS):
            return True
        trusted = set(filter(self.has_record, people))
        return sum(2 if one.by_staff else one.person in trusted for one in mentions) >= _TRUSTED_MENTIONS

    def harm_in(self, text: str) -> Harm | None:
        """What following any text could do to the asker, whoever wrote it."""
        known, digest = self.index.known_harms, hash(text)
        if digest in known:
            return known[digest]
        harm = harm_in(text, self.is_projects)
        if len(known) < _REMEMBERED_TEXTS:
            known[digest] = harm
        return harm

    def harm_of(self, fix: Fix) -> Harm | None:
        """Why the fix may not be shown. Only the project's own people can stand behind such advice."""
        if fix.is_builtin or fix.is_change or fix.backing in ("moderator", "staff"):
            return None
        return self.harm_in(fix.text)

    def quotable(self, fix: Quoted | None) -> Quoted | None:
        """None for harmful advice. A later word is somebody else's, so it is judged by itself."""
        if fix is None or self.harm_of(fix):
            return None
        return replace(fix, follow_up=None) if fix.follow_up and self.harm_in(fix.follow_up.text) else fix

    def followed(self, fix: Fix | None) -> Fix | None:
        """With `leads_to` filled in, where the fix points to another thread that the viewer may see."""

        def fix_at(url: str) -> Fix | None:
            other = self.record(address_key(url))
            return self.quotable(other.fix) if other else None

        return follow(fix, fix_at) if fix and fix.points_to else fix

    def match(self, record: ThreadRecord, fix: Fix | None = None) -> Match:
        """The thread as a match, before any question is held against it."""
        return Match(
            key=record.key,
            title=record.title,
            url=record.url,
            kind=record.kind,
            confidence=0.0,
            same_problem=0.0,
            fix=self.followed(self.quotable(fix or record.fix)),
            created_at=record.created_at,
            reply_count=record.reply_count,
            audience=record.audience,
        )
