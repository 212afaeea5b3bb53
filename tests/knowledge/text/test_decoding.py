import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.text.decoding import decode_text, open_text, well_formed

LOG = "main.c:4:2: error: ‘größe’ undeclared\r\nmake: *** [all] Error 1\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_a_log_reads_the_same_however_it_was_saved(encoding):
    assert decode_text(LOG.encode(encoding)) == LOG
    assert open_text(io.BytesIO(LOG.encode(encoding))).read() == LOG


@given(st.binary())
def test_any_bytes_become_text_that_can_be_written_again(data):
    text = decode_text(data)
    assert text.encode().decode() == text


def test_half_an_emoji_is_replaced():
    assert well_formed("cut \ud83d off 😀") == "cut � off 😀"


@pytest.mark.parametrize(("name", "encoding"), [("msvc-gbk.log", "gbk"), ("msvc-sjis.log", "cp932")])
def test_logs_from_chinese_and_japanese_windows_are_text(shared, name, encoding):
    data = (shared / "data/failing/logs" / name).read_bytes()
    assert decode_text(data) == data.decode(encoding)


@pytest.mark.parametrize("text", [LOG * 5, "a.c:3:1: error: ‘total’ was not declared in this scope\n" + "make\n" * 50])
def test_a_stray_byte_does_not_spoil_the_rest(text):
    assert decode_text(text.encode() + b"\xff") == text + "�"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gbk"])
@pytest.mark.parametrize("shift", range(3))
def test_a_long_stream_is_not_judged_by_half_a_character(encoding, shift):
    text = " " * shift + "main.c: 无法打开包括文件，没有这个文件或目录\n" * 3000
    assert open_text(io.BytesIO(text.encode(encoding))).read() == text


def test_a_stream_that_starts_as_ascii_is_utf_8():
    text = "make all\n" * 10_000 + LOG
    assert open_text(io.BytesIO(text.encode())).read() == text


@pytest.mark.parametrize(
    "text", ["+1", "+bug", "_sigh_", "ld: cannot\0 find -lz", "╭──╮ ×××× ━━", "it’s “done” — ok?!"]
)
def test_utf_8_is_never_taken_for_something_else(text):
    assert decode_text(text.encode()) == text
