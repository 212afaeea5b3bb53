import json

import pytest

from knowledge.errors import clean_text
from tests.knowledge.errors.damage import DAMAGE
from tests.knowledge.errors.logs import EXPECTED, LOGS, each_log, first

# Only their line breaks tell where these messages begin or end.
NEED_THEIR_LINES = {
    "actions-failed-step", "go-test", "gradle-dependency", "gtest-failure", "msbuild-custom-step", "pytest-assert",
    "unknown-tool",
}  # fmt: skip


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_leaves_the_signature_alone(kind):
    names = LOGS.keys() - NEED_THEIR_LINES if kind == "flattened" else LOGS.keys()
    found = {name: first(DAMAGE[kind](LOGS[name])).signature for name in names}
    assert found == {name: EXPECTED[name]["signature"] for name in names}


@pytest.mark.parametrize("kind", ["CRLF", "coloured", "progress lines", "GitHub time stamps", "quoted"])
def test_lines_are_counted_in_the_input(kind):
    assert {name: first(DAMAGE[kind](log)).line for name, log in LOGS.items()} == {
        name: expected["line"] for name, expected in EXPECTED.items()
    }


@pytest.mark.parametrize("kind", ["double-spaced", "interleaved"])
def test_lines_that_are_left_out_still_count(kind):
    assert first(DAMAGE[kind](LOGS["gcc-missing-header"])).line == 5


@each_log
def test_a_log_may_be_cut_in_the_middle_of_a_line_at_either_end(name):
    lines, error = LOGS[name].split("\n"), first(LOGS[name])
    reach = error.message.count("\n") + 2  # the message, and a heading or a backtrace beside it
    start, end = max(0, error.line - 1 - reach), error.line + reach
    before = lines[start - 1][-15:] if start else ""
    after = lines[end][:15] if end < len(lines) else ""
    assert first("\n".join([before, *lines[start:end], after])).signature == error.signature


@pytest.mark.parametrize(
    "line",
    [
        "a.cpp:3:1: error: ?total? was not declared in this scope",
        "a.cpp:3:1: error: â€˜totalâ€™ was not declared in this scope",
        "ser/demo/a.cpp:3:1: error: ‘total’ was not declared in this scope",
        "<b>a.cpp:3:1: error: 'total' was not declared in this scope</b>",
        "**a.cpp:3:1: error: 'total' was not declared in this scope**",
        "`a.cpp:3:1: error: 'total' was not declared in this scope`",
        "error: 'total' was not declared in this scope",
    ],
)
def test_one_line_in_many_spellings(line):
    error = first(line)
    assert (error.signature, error.names) == ("total was not declared in this scope", ("total",))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_file_in_another_encoding(seenit, tmp_path, encoding):
    path = tmp_path / "build.log"
    path.write_bytes(LOGS["gcc-undeclared"].replace("\n", "\r\n").encode(encoding))
    error = json.loads(seenit("errors", "--file", path, "--json").stdout)["errors"][0]
    assert error["line"] == 2
    assert error["text"] == "main.cpp:3:10: error: 'total_size' was not declared in this scope"


def test_clean_text_keeps_lines_and_indentation():
    damaged = "> 1>\x1b[31ma – ‘b’…\x1b[0m\r\n```\n  10%\r  done &amp; &lt;c&gt;"
    assert clean_text(damaged) == "a -- 'b'...\n\n  done & <c>"
