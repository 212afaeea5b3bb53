"""An index as one viewer may see it. The ranking reads threads through nothing else."""

from collections.abc import Iterable

from index.extract.records import ThreadRecord
from index.results import Match
from index.storage.snapshot import Snapshot
from knowledge.fixes import Fix
from knowledge.fixes.quoting.pointers import follow
from knowledge.text.addresses import address_key
from knowledge.threads import Thread
from knowledge.viewer import PUBLIC, Viewer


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

    def followed(self, fix: Fix | None) -> Fix | None:
        """With `leads_to` filled in, where the fix points to another thread that the viewer may see."""

        def fix_at(url: str) -> Fix | None:
            other = self.record(address_key(url))
            return other.fix if other else None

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
            fix=self.followed(fix or record.fix),
            created_at=record.created_at,
            reply_count=record.reply_count,
            audience=record.audience,
        )
