"""Terms, platforms, versions and other particulars of a text."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.questions.log_facts import latest_day_in, places_in, platforms_in, versions_in
from knowledge.text.terms import parts_of, terms_of

LOG_LIKE = st.lists(
    st.sampled_from([*"_/\\.:-(v 0\n", "2024-", "13-", "01", "a.cpp", "Foo", "1.2"]) | st.text(max_size=3)
)


def test_identifiers_stay_whole_and_the_machine_falls_away():
    assert terms_of("The /home/ada/src/frame_buffer.cpp:41 is failing at 0x7ffd") == ["frame_buffer", "cpp", "fail"]
    assert parts_of("FrameBuffer and HTTPServer") == ["frame", "buffer", "http", "server"]


def test_platforms():
    assert platforms_in("Cross-compiling on Ubuntu for a Raspberry Pi") == ("arm", "linux")
    assert platforms_in("The window has a macro") == ()


def test_versions_need_a_name_and_are_not_sizes():
    assert versions_in("LLVM 15.0.7, tvm-0.8.dev0, took 3.5 s, about 1.2, disk 7.5 GB") == {
        "llvm": ["15.0"],
        "tvm": ["0.8"],
    }


def test_places_in_each_tools_spelling():
    log = '/a/Net.cpp:41:3: error\nC:\\b\\net.cpp(41): error\nFile "/c/run.py", line 7\nexample.org:8080'
    assert places_in(log) == ["net.cpp:41", "run.py:7"]


@pytest.mark.parametrize(
    ("text", "day"),
    [("2017-Sep-04 12:00 then 2017-09-01", date(2017, 9, 4)), ("2024-13-01 2024-02-31 2024-Abc-01", None)],
)
def test_the_latest_real_day(text, day):
    assert latest_day_in(text) == day


@given(LOG_LIKE.map("".join))
def test_any_text_gives_terms_that_the_keyword_index_can_hold(text):
    terms = terms_of(text) + parts_of(text) + places_in(text)
    assert " ".join(terms).split() == terms
    assert all(len(term) < 80 for term in terms)
    assert all(versions for versions in versions_in(text).values())
    assert latest_day_in(text) is None or "20" in text
