import pytest


@pytest.fixture
def forum(answerer):
    """Adds threads to the sample forum, and gives back its answerer."""

    def add(*threads):
        answerer.archive.store.threads.put(threads)
        answerer.archive.indexer.update()
        return answerer

    return add
