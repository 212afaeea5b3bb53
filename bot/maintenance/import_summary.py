"""What an import or a sync did."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bot.core.archive import Archive
from knowledge.pull_requests import PullRequest, Release
from knowledge.sources.model import Skipped
from knowledge.store.threads import Outcome
from knowledge.threads import Thread

_KEPT = (Outcome.ADDED, Outcome.CHANGED, Outcome.UNCHANGED)


class ImportSummary:
    def __init__(self) -> None:
        self.outcomes: Counter[Outcome] = Counter()
        self.skipped: Counter[str] = Counter()  # by reason
        self.removed = 0
        self.broken = 0
        self.pull_requests = self.pull_requests_with_error = self.releases = self.page_sections = 0
        self._lacks_links = False
        self._keys: set[str] = set()

    def stored(self, threads: Sequence[Thread], outcomes: Iterable[Outcome]) -> None:
        """Takes what was given to `Threads.put` and what it returned."""
        for thread, outcome in zip(threads, outcomes, strict=True):
            if thread.kind == "change":
                self.pull_requests_with_error += outcome in _KEPT
            elif outcome in _KEPT:
                self.page_sections += thread.kind == "page"
                self.outcomes[outcome] += 1
                self._keys.add(thread.key)
                self._lacks_links |= thread.url is None and thread.id.startswith("discourse:")
            else:
                self.skipped[outcome.value] += 1

    def stored_changes(self, changes: Iterable[PullRequest | Release]) -> None:
        for change in changes:
            self.pull_requests += isinstance(change, PullRequest)
            self.releases += isinstance(change, Release)

    @property
    def is_empty(self) -> bool:
        return not (self.outcomes.total() or self.skipped or self.removed or self.pull_requests or self.releases)

    def skip(self, skipped: Skipped) -> None:
        self.skipped[skipped.reason] += 1
        self.broken += skipped.broken

    def figures(self, archive: Archive) -> dict[str, object]:
        """Call it once the index is up to date, since that is where errors and fixes are read."""
        counts = archive.index().counts(self._keys)
        return {outcome.value: self.outcomes[outcome] for outcome in _KEPT} | {
            "removed": self.removed,
            "skipped": dict(self.skipped.most_common()),
            "broken": self.broken,
            "with_error": counts.with_error,
            "accepted_fixes": counts.accepted,
            "inferred_fixes": counts.inferred,
            "page_sections": self.page_sections,
            "pull_requests": self.pull_requests,
            "pull_requests_with_error": self.pull_requests_with_error,
            "releases": self.releases,
        }

    def lines(self, archive: Archive) -> list[str]:
        figures = self.figures(archive)
        totals = [f"{self.outcomes[outcome]:,} {outcome.value}" for outcome in _KEPT]
        totals += [f"{self.removed:,} removed"] * bool(self.removed) + [f"{self.skipped.total():,} skipped"]
        lines = [f"Threads: {', '.join(totals)}."]
        lines += [f"  skipped, {reason}: {count:,}" for reason, count in self.skipped.most_common()]
        if self._keys:
            lines.append(
                f"With an error: {figures['with_error']:,}. With an accepted fix: {figures['accepted_fixes']:,}. "
                f"With an inferred fix: {figures['inferred_fixes']:,}."
            )
        if self.page_sections:
            lines.append(f"Sections of the project's pages among them: {self.page_sections:,}.")
        if self.pull_requests or self.releases:
            lines.append(
                f"Pull requests: {self.pull_requests:,}, of which {self.pull_requests_with_error:,} are merged and "
                f"quote an error. Releases: {self.releases:,}."
            )
        if self._lacks_links:
            lines.append("These topics do not name their forum, so replies cannot link them. Import with --base-url.")
        return lines
