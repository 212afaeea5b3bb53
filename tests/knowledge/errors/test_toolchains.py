import pytest

from knowledge.errors import read_errors
from knowledge.errors.catalog import catalog
from knowledge.errors.patterns import compiled
from tests.knowledge.errors.logs import EXPECTED, LOGS, each_log, first


def test_every_sample_has_its_expected_error():
    assert LOGS.keys() == EXPECTED.keys()


@each_log
def test_the_first_error_of_a_sample(name):
    error = first(LOGS[name])
    found = {field: getattr(error, field) for field in ("line", "tool", "role", "code", "signature")}
    assert found | {"names": list(error.names)} == {"role": "cause", "code": None, "names": []} | EXPECTED[name]


@pytest.mark.parametrize("toolchain", catalog().toolchains, ids=lambda toolchain: toolchain.name)
def test_rules_are_well_formed(toolchain):
    """Patterns are compiled on first use, so a slip in a rare one would wait for a user."""
    for rule in [*toolchain.lines, *toolchain.phrases]:
        groups = {name.partition("_")[0]: "x" for name in compiled(rule.pattern).groupindex}
        assert "{" not in (rule.says or "").format_map(groups)
        for cue in rule.cues.split("|"):
            assert cue.encode() == cue.encode().lower() != b"", "cues are sought in lower-case text"


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("gcc-missing-header", ["In file included from main.c:1", "#include <frobnicate.h>"]),
        ("gcc-template", ["required from here", "no match for"]),
        ("cargo-moved-value", ["--> src/main.rs", "help: consider cloning"]),
        ("cmake-missing-package", ["CMake Error at CMakeLists.txt:5", "frobnicate-config.cmake"]),
        ("lld-undefined", ["referenced by main.cpp"]),
        ("python-chained", ["import frobnicate", "ModuleNotFoundError"]),
        ("tvm-script", ["Undefined variable", "return R.add(x, scale)"]),
    ],
)
def test_the_message_is_whole(name, parts):
    message = first(LOGS[name]).message
    assert [part for part in parts if part not in message] == []


@pytest.mark.parametrize(
    ("text", "signature"),
    [
        (
            'CMake Error at a.cmake:52 (message):\nThe C compiler\n\n"/usr/bin/cc"\n\nis not able to compile.',
            "the c compiler cc is not able to compile",
        ),
        (
            "CMake Error: Error: generator : Ninja\nDoes not match the generator used previously: Xcode",
            "generator ninja does not match the generator used previously xcode",
        ),
        (
            "a.cpp:9:3: error: ordered\n  comparison between pointer and zero",
            "ordered comparison between pointer and zero",
        ),
        ("|Error|LNK1181|cannot open input file 'frob.lib'|demo|C:\\demo\\LINK|1||", "cannot find library frob"),
        ("--- FAIL: TestSum (0s)\n--- FAIL: TestSum/empty (0s)\n    a_test.go:3: sum is off", "sum is off"),
        ("==71== Invalid read of size 4\n==71== ERROR SUMMARY: 1 errors from 1 contexts", "invalid read of size"),
        ("2024-01-02 03:04:05.678 E mined block is too large", "mined block is too large"),
        ("4410\tERROR\tnet.http\tsrc/net/client.cpp:78\tNo route to the peer", "no route to the peer"),
        ("RuntimeError: itk::ERROR: PngReader(0x20f6330): The header is short", "the header is short"),
        ("configure: error: libfrob is required", "libfrob is required"),
        ("[error] /a/Cart.scala:3:5: not found: value total", "not found value total"),
        ("e: /a/Cart.kt:3:5 Unresolved reference: total", "unresolved reference total"),
        ("  3:7  error  'total' is never used  no-unused-vars", "total is never used"),
        ("panic: assignment to entry in nil map", "assignment to entry in nil map"),
        ("bash: frobc: command not found", "frobc command not found"),
        ("E: Unable to locate package libfrob-dev", "unable to locate package libfrob-dev"),
    ],
)
def test_short_shapes(text, signature):
    error = first(text)
    assert (error.role, error.signature) == ("cause", signature)


def test_a_word_that_ends_in_ld_is_no_linker():
    assert read_errors("Map size increased. Old: 1024MiB, New: 1536MiB") == []


def test_a_line_that_the_terminal_wrapped_is_shown_whole():
    assert first(LOGS["clang-undeclared-wrapped"]).text.endswith("error: use of undeclared identifier 'total_size'")
