"""Which post of a conversation holds the fix."""
