from tests.syncing import forum, github, sync

__all__ = ["forum", "github", "sync"]
