"""Four real threads of the Apache TVM forum, as the whole archive."""

import pytest
from msgspec.structs import replace

from bot.core.answering import Answerer
from bot.replies import reply_to
from knowledge.threads import Post
from tests.bot.replies.answers import rows_of
from tests.samples import link_error

THREADS = ("prelu-broadcast.txt", "reshape-mismatch.txt", "halide-int32.txt", "stack-overflow.txt")


@pytest.fixture
def pages(shared):
    return {name: (shared / "data" / "tvm" / name).read_text() for name in THREADS}


@pytest.fixture
def tvm(archive, seenit, shared):
    assert seenit("import", *(shared / "data" / "tvm" / name for name in THREADS)).exit_code == 0
    return Answerer(archive)


def lines_between(page, first, last):
    lines = page.splitlines()
    start = next(number for number, line in enumerate(lines) if first in line)
    end = next(number for number, line in enumerate(lines) if last in line and number >= start)
    return "\n".join(lines[start : end + 1])


@pytest.mark.parametrize("first", ["In `main`", "in particular dimension"])
def test_the_prelu_error_with_other_sizes_is_answered_with_its_pull_request(tvm, pages, first):
    paste = lines_between(pages["prelu-broadcast.txt"], first, "in particular dimension").replace("48", "64")
    answer = tvm.ask(paste)
    fix = answer.matches[0].fix
    assert (answer.verdict, fix.post_number, fix.follow_up.post_number) == ("answer", 3, 4)
    assert "/pull/6549" in fix.text


def test_the_reshape_error_was_reported_before_with_no_fix(tvm, pages):
    answer = tvm.ask(lines_between(pages["reshape-mismatch.txt"], "Traceback", "oshape_sum"))
    assert (answer.verdict, answer.fixes[0].kind) == ("maybe", "builtin")
    links = rows_of(reply_to(answer))[-1]
    assert links.startswith("Nearest in the archive") and "oshape_sum" in links and "no fix yet" in links


def test_an_unrelated_linker_error_finds_no_thread(tvm):
    assert tvm.ask(link_error("png_create_read_struct")).fixes[0].kind == "package"
    assert tvm.ask(link_error("wombat_dig")).suggestions == []


def test_another_check_under_the_same_banner_and_frames_is_no_answer_even_when_that_thread_is_solved(
    tvm, pages, archive
):
    thread = next(thread for thread in archive.store.threads if "oshape_sum" in thread.title)
    archive.store.threads.put(
        [replace(thread, posts=(*thread.posts, Post(number=2, body="Fix the shape.", accepted=True)))]
    )
    archive.indexer.update()
    frames = lines_between(pages["reshape-mismatch.txt"], "Traceback", "oshape_sum")
    assert tvm.ask(frames).verdict == "answer"
    other = frames.rpartition("\n")[0] + "\nCheck failed: axis < ndim (4 vs. 3) : softmax only accepts axis in [-3, 3)"
    assert tvm.ask(other).verdict != "answer"
