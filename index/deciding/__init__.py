"""The third stage: which of the scored fixes a reply shows, and how sure it sounds."""
