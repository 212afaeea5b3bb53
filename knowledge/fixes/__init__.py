"""What a fix is, which post of a thread holds one, and which of its words to quote."""

from knowledge.fixes.model import Backing, Fix, FixKind, FollowUp, Reach, Resolution

__all__ = ["Backing", "Fix", "FixKind", "FollowUp", "Reach", "Resolution"]
