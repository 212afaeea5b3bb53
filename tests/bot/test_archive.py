import json
import shutil

import pytest
from msgspec.structs import replace

from bot.answering import Answerer
from bot.archive import Archive
from bot.settings import Settings
from index.encoders.onnx import OnnxEncoder
from knowledge.problems import BusyError
from tests.samples import FORUM, SITE, SOLVED_PASTE, header_error, make_thread

NEW = make_thread(900, "Zstd is missing", header_error("zstd_errors.h"), "Install `libzstd-dev`.", accepted=2)


@pytest.fixture
def embedded(monkeypatch):
    """The texts that reach the real model from now on."""
    texts, encode = [], OnnxEncoder.encode
    monkeypatch.setattr(OnnxEncoder, "encode", lambda self, batch: texts.extend(batch) or encode(self, batch))
    return texts


def first_title(answerer, text=SOLVED_PASTE):
    return answerer.ask(text).matches[0].title


def test_the_manifest_records_the_model_and_the_format(answerer, home):
    manifest = json.loads((home.index_folder / "threads" / "index.json").read_text())
    assert (manifest["model"], manifest["format"]) == ("onnx:sentence-transformers/all-MiniLM-L6-v2", 1)


def test_a_rebuild_embeds_nothing_again_and_leaves_one_generation(answerer, archive, home, embedded):
    archive.rebuild()
    assert embedded == []
    assert len(list(home.index_folder.glob("threads/generation-*"))) == 1
    assert first_title(answerer) == "Link fails"


def test_only_a_new_thread_is_embedded(answerer, archive, embedded):
    archive.store.threads.put([*FORUM, NEW])
    archive.update_index()
    assert len(embedded) == 1
    assert first_title(answerer, header_error("zstd_errors.h")) == NEW.title


def test_an_edit_replaces_the_thread_everywhere(answerer, archive):
    archive.store.threads.put([replace(FORUM[0], title="Plugin loader does not link")], SITE)
    archive.update_index()
    index = archive.index()
    assert (index.counts().threads, index.keywords.size, index.vectors.size) == (4, 4, 4)
    assert first_title(answerer) == "Plugin loader does not link"


def test_another_process_rebuilds_while_this_one_answers(answerer, home):
    assert first_title(answerer) == "Link fails"
    with Archive(home, Settings()) as other:
        other.store.threads.put([NEW])
        other.rebuild()
    assert first_title(answerer, header_error("zstd_errors.h")) == NEW.title


def test_a_second_writer_is_told_and_questions_are_still_answered(answerer, archive, home):
    with Archive(home, Settings()) as other, other.writing():
        with pytest.raises(BusyError, match="Another seenit"), archive.writing(wait=0):
            pass
        assert first_title(answerer) == "Link fails"


def test_a_removed_thread_is_gone_before_the_index_knows(answerer, archive):
    archive.store.threads.remove([FORUM[0].key])
    assert "Link fails" not in [match.title for match in answerer.ask(SOLVED_PASTE).matches]
    assert answerer.lookup(FORUM[0].key) is None


def test_an_interrupted_update_leaves_the_old_index_and_the_next_one_resumes(answerer, archive, monkeypatch):
    archive.store.threads.put([NEW])
    with monkeypatch.context() as dying, pytest.raises(OSError, match="No space"):
        dying.setattr("index.folder.write_whole", lambda *_: (_ for _ in ()).throw(OSError(28, "No space left")))
        archive.update_index()
    assert first_title(answerer) == "Link fails"
    archive.update_index()
    index = archive.index()
    assert (index.counts().threads, index.keywords.size, index.vectors.size) == (5, 5, 5)


def overwrite_middle(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 2 :] = b"\xff" * (len(content) - len(content) // 2)
    file.write_bytes(content)


@pytest.mark.parametrize("damage", [overwrite_middle, lambda file: file.write_bytes(b""), lambda file: file.unlink()])
@pytest.mark.parametrize("pattern", ["index.json", "*/*.faiss", "*/cards.sqlite", "*/keywords/*.idx", "*/*/meta.json"])
def test_a_damaged_index_is_built_again(answerer, home, tmp_path, pattern, damage):
    copy = type(home)(shutil.copytree(home.path, tmp_path / "copy"))
    for log in copy.index_folder.glob("threads/*/cards.sqlite-*"):
        log.unlink()
    damage(next((copy.index_folder / "threads").glob(pattern)))
    with Archive(copy, Settings()) as reopened:
        assert first_title(Answerer(reopened)) == "Link fails"


def test_an_index_from_another_model_is_built_again(answerer, home):
    file = home.index_folder / "threads" / "index.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"model": "onnx:another"}))
    assert first_title(answerer) == "Link fails"
    assert "another" in file.read_text(), "a running bot must not fight a process with newer settings"
    with Archive(home, Settings()) as restarted:
        assert first_title(Answerer(restarted)) == "Link fails"
    assert "another" not in file.read_text()
