"""Replies that only point to another thread."""

from collections.abc import Callable

from msgspec.structs import replace

from knowledge.addresses import address_key
from knowledge.fixes.model import Fix

MAX_HOPS = 4


def follow(fix: Fix, lookup: Callable[[str], Fix | None]) -> Fix:
    """Fill `leads_to` with the fix at the end of the pointers. `lookup` gives the own fix of the thread at a URL."""
    seen: set[str] = set()
    url = fix.points_to
    while url and len(seen) < MAX_HOPS and (key := address_key(url)) not in seen:
        seen.add(key)
        target = lookup(url)
        if target is None:
            break
        if not target.points_to:
            return replace(fix, leads_to=target)
        url = target.points_to
    return replace(fix, leads_to=None)
