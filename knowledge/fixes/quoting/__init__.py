"""Which words of a post are the fix."""
