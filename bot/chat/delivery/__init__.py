"""Each reply arrives once, and is remembered for its buttons."""
