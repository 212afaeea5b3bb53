import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.decoding import decode_text, open_text, well_formed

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
