"""The notes that seenit comes with: common failures, each with its fix."""

from knowledge.notes.builtin.matching import advise
from knowledge.notes.builtin.threads import builtin_threads

__all__ = ["advise", "builtin_threads"]
