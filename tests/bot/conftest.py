import pytest

from bot.archive import Archive
from bot.home import Home
from bot.settings import Settings
from tests.samples import FORUM


@pytest.fixture(scope="session")
def indexed_forum(tmp_path_factory):
    """Built once and copied for each test, which also shares the loaded model."""
    with Archive(Home(tmp_path_factory.mktemp("forum")), Settings()) as archive:
        archive.store.threads.put(FORUM)
        archive.update_index()
        archive.notes()
    return archive
