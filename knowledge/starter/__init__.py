"""The built-in archive: common failures, each with a real tool's output and its fix."""

from knowledge.starter.notes import ANY_NAME, starter_digest, starter_threads

__all__ = ["ANY_NAME", "starter_digest", "starter_threads"]
