"""What a fix is, which post of a thread holds one, and which of its words to quote."""

from knowledge.fixes.model import Fix, FixKind, FollowUp, Reach, Resolution

__all__ = ["Fix", "FixKind", "FollowUp", "Reach", "Resolution"]
