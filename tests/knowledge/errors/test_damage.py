import json

import pytest

from knowledge.errors import clean_text
from tests.knowledge.errors.damage import DAMAGE, WRAPPING
from tests.knowledge.errors.logs import EXPECTED, LOGS, each_log, first

# Only their line breaks tell where these messages begin or end.
NEED_THEIR_LINES = {
    "actions-failed-step", "go-test", "gradle-dependency", "gtest-failure", "msbuild-custom-step", "pytest-assert",
    "unknown-tool", "apt-conflict", "mamba-conflict", "mamba-missing", "cargo-causes", "pip-conflict",
    "pip-build-sentence", "uv-build-sentence", "uv-tree-build-sentence", "uv-tree-build-traceback",
}  # fmt: skip
# uv wrapped this one's exception, which is only joined again while its two lines stand together, as the widest.
WRAPPED = {"uv-tree-build-traceback"}
BEYOND_REPAIR = {
    "flattened": NEED_THEIR_LINES,
    "progress lines": WRAPPED | {"cargo-causes"},  # a meter is left on its blank lines
    **dict.fromkeys(("CR", "double-spaced", "interleaved", "on another machine"), WRAPPED),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_leaves_the_signature_alone(kind):
    names = LOGS.keys() - BEYOND_REPAIR.get(kind, set())
    found = {name: first(DAMAGE[kind](LOGS[name])).signature for name in names}
    assert found == {name: EXPECTED[name]["signature"] for name in names}


@pytest.mark.parametrize("kind", ["CRLF", "coloured", "progress lines", "GitHub time stamps", "quoted"])
def test_lines_are_counted_in_the_input(kind):
    names = LOGS.keys() - BEYOND_REPAIR.get(kind, set())
    found = {name: first(DAMAGE[kind](LOGS[name])).line for name in names}
    assert found == {name: EXPECTED[name]["line"] for name in names}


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


LOST_NEAR_100 = {"tvm-script-silent", "tvm-banner", "tvm-frontend", "tvm-masked"}
LOST_NEAR_100 |= {"msvc-unresolved", "msvc-unresolved-french"}
LOST_TO_WRAPPING = {
    "cut at 97": LOST_NEAR_100 | {"msvc-missing-header"},
    "filled to 72": WRAPPED | {"ld-undefined"},
    "filled to 100": LOST_NEAR_100,
}


@pytest.mark.parametrize("kind", WRAPPING)
def test_wrapping_changes_only_the_signatures_that_it_is_known_to(kind):
    lost = {name for name, log in LOGS.items() if first(WRAPPING[kind](log)).signature != EXPECTED[name]["signature"]}
    assert lost == LOST_TO_WRAPPING.get(kind, set())


@pytest.mark.parametrize(("kind", "line"), [("PowerShell 5", 9), ("HTML", 3), ("RTF", 3), ("cut at 80", 5)])
def test_lines_are_counted_in_the_saved_file(kind, line):
    log = f"gcc -c a.c {'-Iinclude/a ' * 14}\nIn file included from a.c:1:\na.h:1:10: fatal error: frob.h: No such file"
    assert first((DAMAGE | WRAPPING)[kind](log)).line == line
