"""From a message to its answer, or to silence."""
