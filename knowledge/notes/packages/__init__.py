"""What to install or link for something that a build cannot find."""

from knowledge.notes.packages.advising import advise

__all__ = ["advise"]
