"""Which post solves a thread, and how sure that is."""

from knowledge.fixes.model import Fix, FollowUp, Passage, Resolution
from knowledge.fixes.quoting.pointers import follow
from knowledge.fixes.quoting.quotes import quote_of
from knowledge.fixes.resolving import resolve

__all__ = ["Fix", "FollowUp", "Passage", "Resolution", "follow", "quote_of", "resolve"]
