import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partialmethod

import pytest
from msgspec.structs import replace

from bot.core.answering import Answerer
from bot.core.archive import Archive
from bot.replies import reply_to
from bot.replies.labels import INDEXING
from bot.settings import Settings
from index.encoders.onnx import OnnxEncoder
from index.extract.analyser import Analyser
from index.storage.vectors import VectorIndex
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


def test_a_new_home_is_closed_to_other_users(home):
    Archive(home, Settings()).close()
    assert home.path.stat().st_mode & 0o077 == 0


def test_the_manifest_records_the_model_and_the_format(answerer, home):
    manifest = json.loads((home.index_folder / "threads" / "index.json").read_text())
    assert (manifest["model"], manifest["format"]) == ("onnx:sentence-transformers/all-MiniLM-L6-v2", 2)


def test_a_rebuild_embeds_nothing_again_and_leaves_one_generation(answerer, archive, home, embedded):
    archive.indexer.rebuild()
    assert embedded == []
    assert len(list(home.index_folder.glob("threads/generation-*"))) == 1
    assert first_title(answerer) == "Link fails"


def contents(index):
    records = {number: record for page in index.table.pages() for number, record in page.items()}
    return records, list(map(index.keywords.fields_of, records)), index.vectors.to_bytes(), index.revision


def test_a_wipe_gives_what_a_rebuild_does_without_reading_a_thread(answerer, archive, monkeypatch):
    archive.store.threads.remove([FORUM[0].key])
    with monkeypatch.context() as patch:
        patch.setattr(Analyser, "analyse", None)
        archive.indexer.wipe()
    wiped = contents(archive.index())
    archive.indexer.rebuild()
    assert len(wiped[0]) == len(FORUM) - 1
    assert wiped == contents(archive.index())


def test_a_wipe_builds_an_index_again_whose_parts_disagree(answerer, archive):
    before = contents(archive.index())
    with archive.index().keywords.writing() as keywords:
        keywords.remove(min(before[0]))
    archive.indexer.wipe()
    assert contents(archive.index()) == before


def test_only_a_new_thread_is_embedded(answerer, archive, embedded):
    archive.store.threads.put([*FORUM, NEW])
    archive.indexer.update()
    assert len(embedded) == 1
    assert first_title(answerer, header_error("zstd_errors.h")) == NEW.title


def test_an_edit_replaces_the_thread_everywhere(answerer, archive):
    archive.store.threads.put([replace(FORUM[0], title="Plugin loader does not link")], SITE)
    archive.indexer.update()
    index = archive.index()
    assert (index.counts().threads, index.keywords.size, index.vectors.size) == (4, 4, 4)
    assert first_title(answerer) == "Plugin loader does not link"


def test_another_process_rebuilds_while_this_one_answers(answerer, home):
    assert first_title(answerer) == "Link fails"
    with Archive(home, Settings()) as other:
        other.store.threads.put([NEW])
        other.indexer.rebuild()
    assert first_title(answerer, header_error("zstd_errors.h")) == NEW.title


def test_a_second_writer_is_told_and_questions_are_still_answered(answerer, archive, home):
    with Archive(home, Settings()) as other, other.indexer.writing():
        with pytest.raises(BusyError, match="Another seenit"), archive.indexer.writing(wait=0):
            pass
        assert first_title(answerer) == "Link fails"


def test_a_removed_thread_is_gone_before_the_index_knows(answerer, archive):
    archive.store.threads.remove([FORUM[0].key])
    assert "Link fails" not in [match.title for match in answerer.ask(SOLVED_PASTE).matches]
    assert answerer.lookup(FORUM[0].key) is None


def test_an_interrupted_update_leaves_the_old_index_and_the_next_one_resumes(answerer, archive, monkeypatch):
    archive.store.threads.put([NEW])
    with monkeypatch.context() as dying, pytest.raises(OSError, match="No space"):
        dying.setattr(
            "index.storage.folder.write_whole", lambda *_: (_ for _ in ()).throw(OSError(28, "No space left"))
        )
        archive.indexer.update()
    assert first_title(answerer) == "Link fails"
    archive.indexer.update()
    index = archive.index()
    assert (index.counts().threads, index.keywords.size, index.vectors.size) == (5, 5, 5)


def overwrite_middle(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 2 :] = b"\xff" * (len(content) - len(content) // 2)
    file.write_bytes(content)


@pytest.mark.parametrize("damage", [overwrite_middle, lambda file: file.write_bytes(b""), lambda file: file.unlink()])
@pytest.mark.parametrize(
    "pattern", ["index.json", "*/*.faiss", "*/records.sqlite", "*/keywords/*.idx", "*/*/meta.json"]
)
def test_a_damaged_index_is_built_again(answerer, home, tmp_path, pattern, damage):
    copy = type(home)(shutil.copytree(home.path, tmp_path / "copy"))
    for log in copy.index_folder.glob("threads/*/records.sqlite-*"):
        log.unlink()
    damage(next((copy.index_folder / "threads").glob(pattern)))
    with Archive(copy, Settings()) as reopened:
        Answerer(reopened).ask(SOLVED_PASTE)
        reopened.indexer.catch_up()
        assert first_title(Answerer(reopened)) == "Link fails"


def test_no_question_waits_for_a_build_and_the_asker_is_told(archive, home):
    archive.store.threads.put(FORUM)
    answer = Answerer(archive).ask(SOLVED_PASTE)
    assert INDEXING in repr(reply_to(answer))
    assert not (home.index_folder / "threads" / "index.json").exists()
    archive.indexer.catch_up()
    assert not Answerer(archive).ask(SOLVED_PASTE).indexing


def test_an_index_from_another_model_is_built_again(answerer, home):
    file = home.index_folder / "threads" / "index.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"model": "onnx:another"}))
    assert first_title(answerer) == "Link fails"
    assert "another" in file.read_text(), "a running bot must not fight a process with newer settings"
    with Archive(home, Settings()) as restarted:
        restarted.indexer.catch_up()
        assert first_title(Answerer(restarted)) == "Link fails"
    assert "another" not in file.read_text()


def test_an_index_that_another_release_made_is_built_again_without_embedding(answerer, archive, home, embedded):
    file = home.index_folder / "threads" / "index.json"
    old = json.loads(file.read_text())
    file.write_text(json.dumps(old | {"analysis": old["analysis"] + 1}))
    with Archive(home, Settings()) as upgraded:
        upgraded.encoder = archive.encoder
        upgraded.indexer.catch_up()
        assert upgraded.index().counts().threads == 4
    assert json.loads(file.read_text())["generation"] != old["generation"]
    assert embedded == []


def test_damaged_records_of_the_built_in_notes_are_built_again(archive, home):
    with closing(sqlite3.connect(next(home.index_folder.glob("builtin/*/records.sqlite")))) as records, records:
        records.execute("UPDATE records SET record = x'c1'")
    assert Answerer(archive).titles("undefined reference")


def test_an_index_that_lost_all_its_threads_takes_new_ones(answerer, archive):
    archive.store.threads.remove([thread.key for thread in FORUM])
    archive.indexer.update()
    assert answerer.ask(SOLVED_PASTE).matches == []
    archive.store.threads.put([NEW])
    archive.indexer.update()
    assert [match.title for match in answerer.ask(header_error("zstd_errors.h")).matches] == [NEW.title]


def test_edits_and_removals_follow_the_switch_to_clusters(answerer, archive, home, monkeypatch):
    monkeypatch.setattr(VectorIndex, "fit_to_size", partialmethod(VectorIndex.fit_to_size, exact_up_to=4))
    archive.store.threads.put([NEW])
    archive.indexer.update()
    archive.store.threads.put([replace(FORUM[0], title="Plugin loader does not link")], SITE)
    archive.store.threads.remove([NEW.key])
    archive.indexer.update()
    with Archive(home, Settings()) as reopened:
        index = reopened.index()
    assert not index.vectors.is_exact
    assert sorted(index.vectors.search(archive.encoder.encode(["link"])[0], 20)) == [1, 2, 3, 4]
    assert first_title(answerer) == "Plugin loader does not link"


def test_several_threads_answer_while_the_index_is_updated_and_rebuilt(answerer, archive):
    def write():
        for number in range(900, 906):
            archive.store.threads.put([replace(NEW, url=f"{SITE}/t/{number}")])
            archive.indexer.update()
            if number % 3 == 0:
                archive.indexer.rebuild()

    def read():
        titles = {first_title(answerer)}
        while not writing.done():
            titles.add(first_title(answerer))
        return titles

    with ThreadPoolExecutor(3) as pool:
        writing = pool.submit(write)
        readers = [pool.submit(read) for _ in range(2)]
    writing.result()
    assert [reader.result() for reader in readers] == [{"Link fails"}] * 2
    assert archive.index().counts().threads == 10


def test_odd_threads_and_questions_leave_the_rest_answering(answerer, archive):
    odd = [
        make_thread(1, "No posts"),
        make_thread(2, "", "", ""),
        make_thread(3, "a\0b", "error: \0 x", "\0", accepted=2),
        make_thread(4, "Ошибка сборки", "Не собирается проект", "Поставьте пакет", accepted=2),
        make_thread(5, "编译失败", "编译的时候出现错误", "安装库", accepted=2),
        make_thread(6, "Long", *["Try this, thanks."] * 10_000),
    ]
    archive.store.threads.put(odd)
    archive.indexer.update()
    for thread in odd[3:5]:
        assert first_title(answerer, thread.title) == thread.title
    assert {answerer.ask(text).verdict for text in ("", " ", "!!!???", "\0", "\ud800")} == {"none"}
    assert first_title(answerer) == "Link fails"
