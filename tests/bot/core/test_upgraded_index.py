"""An index whose threads another release has read."""

import json

import pytest

from bot.core.answering import Answerer
from bot.core.archive import Archive
from bot.settings import Settings
from tests.samples import FORUM, SOLVED_PASTE


def manifest_of(home):
    return json.loads((home.index_folder / "threads" / "index.json").read_text())


@pytest.fixture
def release(home, archive):
    """Opens the home as a release that reads threads in its own way."""
    opened = []

    def start(number):
        opened.append(other := Archive(home, Settings()))
        other.encoder, other.analyser.checksum = archive.encoder, number
        return other

    yield start
    for other in opened:
        other.close()


def test_it_is_built_again_and_until_then_the_reply_says_so(answerer, home, release):
    upgraded = release(2)
    assert Answerer(upgraded).ask(SOLVED_PASTE).indexing
    assert upgraded.indexer.catch_up()
    assert manifest_of(home)["analysis"] == 2
    assert Answerer(upgraded).ask(SOLVED_PASTE).fixes[0].key == FORUM[0].key


def test_a_process_with_the_old_code_keeps_its_own_index_and_builds_none(answerer, archive, home, release):
    own = archive.index()
    release(2).indexer.catch_up()
    newer = manifest_of(home)
    assert archive.indexer.catch_up()
    assert manifest_of(home) == newer
    assert archive.index() is own
    assert answerer.ask(SOLVED_PASTE).fixes[0].key == FORUM[0].key


@pytest.mark.parametrize("other", [{"format": 1}, {"model": "onnx:another"}, {"origin": "another store"}])
def test_an_index_that_cannot_be_read_does_not_answer(answerer, home, release, other):
    (home.index_folder / "threads" / "index.json").write_text(json.dumps(manifest_of(home) | other))
    assert Answerer(release(answerer.archive.analyser.checksum)).ask(SOLVED_PASTE).indexing
