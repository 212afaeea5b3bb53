"""Limits, and what holds whatever the text. Time is measured in benchmarks/reader_growth.py."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.errors import MAX_PASTE_BYTES, clean_text, prose_of, read_errors
from knowledge.errors.layout import lay_out
from knowledge.errors.paste import LONGEST_LINE
from knowledge.problems import TooLargeError
from tests.knowledge.errors.logs import LOGS, first

CAUSE = "a.c:1:10: fatal error: zlib.h: No such file or directory"
LINES = st.sampled_from(sorted({line for log in LOGS.values() for line in log.splitlines()}))
SCRAPS = st.builds(
    lambda line, start, length: line[start : start + length], LINES, st.integers(0, 60), st.integers(0, 99)
)
BREAKS = st.sampled_from(["\n", "\n", "\n\n", "\r", " ", "", "\x1b[", "\u2028", "\ud83d", "İ", "\0"])
PASTES = st.lists(st.tuples(LINES | SCRAPS | st.text(max_size=8), BREAKS).map("".join), max_size=14).map("".join)


@settings(max_examples=400)
@given(PASTES)
def test_any_paste_gives_well_formed_errors(text):
    errors = read_errors(text)
    assert len({error.signature for error in errors}) == len(errors) <= 10
    for error in errors:
        assert 1 <= error.line <= text.count("\n") + 1
        assert error.signature
        assert error.text
        assert "\n" not in error.text
        assert "\x1b" not in error.message
        assert 0 < error.score <= 1


@given(PASTES)
def test_cleaning_keeps_the_number_of_lines(text):
    assert clean_text(text).count("\n") == text.count("\n") >= prose_of(text).count("\n")


@given(st.sampled_from(sorted(LOGS)), st.integers(0, 120))
def test_quiet_lines_above_only_move_the_error(name, count):
    alone, moved = first(LOGS[name]), first("all is well\n" * count + LOGS[name])
    assert (moved.line, moved.signature) == (alone.line + count, alone.signature)


@given(st.integers(0, 3 * LONGEST_LINE))
def test_an_error_is_found_anywhere_in_a_huge_line(offset):
    line = f"{('lorem ipsum ' * LONGEST_LINE)[:offset]} {CAUSE} {'lorem ipsum ' * LONGEST_LINE}"
    assert first(line).names == ("zlib.h",)


@pytest.mark.parametrize("unit", ["error: ", "a", " ", "error\r", "a.c:1: error: b "])
def test_no_pattern_sees_more_than_a_bounded_line(unit):
    paste = lay_out(f"error: {unit * 10_000}!").paste
    assert max(map(len, paste.raw)) <= LONGEST_LINE


def test_the_largest_paste_is_read_to_its_end():
    filler = ("x" * 1023 + "\n") * (MAX_PASTE_BYTES // 1024)
    text = f"{filler[len(CAUSE) :]}{CAUSE}"
    assert len(text) == MAX_PASTE_BYTES
    assert first(text).line == MAX_PASTE_BYTES // 1024 + 1


@pytest.mark.parametrize(("character", "count"), [("x", MAX_PASTE_BYTES + 1), ("é", MAX_PASTE_BYTES // 2 + 1)])
def test_a_larger_one_is_refused(character, count):
    with pytest.raises(TooLargeError, match=r"20 MB\. Send the part"):
        read_errors(character * count)


def test_importing_compiles_no_pattern():
    code = "import knowledge.errors; print(knowledge.errors.patterns.compiled.cache_info().currsize)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "0\n"
