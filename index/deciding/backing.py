"""Who stands behind a quote, where that takes more than its own thread to tell."""

from collections.abc import Iterable

from msgspec.structs import replace

from index.results import ScoredFix
from index.storage.view import View


def backed(fix: ScoredFix, view: View, alike: Iterable[ScoredFix] = ()) -> ScoredFix:
    """`alike` are the likely quotes that say the same."""
    if fix.backing or fix.kind != "thread":
        return fix
    if view.has_record(fix.person):
        return replace(fix, backing="record")
    if any(other.key != fix.key and other.person != fix.person for other in alike):
        return replace(fix, backing="threads")
    return fix
