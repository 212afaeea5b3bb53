import json
import random
import re
from pathlib import Path

import pytest

from knowledge.cues import cues_of
from knowledge.errors import read_errors
from knowledge.notes.builtin import advise
from knowledge.notes.builtin.catalog import builtin_notes
from knowledge.notes.builtin.patterns import compiled, flatten
from knowledge.questions.setups import Setup, read_setup

PASTES = [json.loads(line) for line in (Path(__file__).parent / "pastes.jsonl").read_text("utf-8").splitlines()]
WINDOWS = Setup("windows", toolchain="msvc")


def notes_for(text, setup=None):
    return advise(read_errors(text), text, setup or read_setup(text))


def slugs_for(text):
    return [advice.key.removeprefix("id:builtin/") for advice in notes_for(text)]


@pytest.mark.parametrize("paste", PASTES, ids=lambda paste: paste["id"])
def test_a_paste_gets_the_note_that_fits_and_not_its_look_alike(paste):
    found = notes_for(paste["text"])
    if "want_note" in paste:
        assert paste["want_note"] in found[0].title
    else:
        assert all(paste["wrong_note"] != advice.title for advice in found)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a.c:2:9: error: unused variable ‘n’ [-Werror=unused-variable]", "`-Wno-error=unused-variable`"),
        ("a.cpp:2:1: error: ‘uint8_t’ does not name a type", "`#include <cstdint>`"),
        ("bash: ./tools/run.sh: Permission denied", "`chmod +x ./tools/run.sh`"),
        ("Error: Cannot find module '@scope/left-pad/lib'", "If `@scope/left-pad` is not listed"),
    ],
)
def test_the_fix_uses_the_errors_own_names(text, words):
    assert words in notes_for(text)[0].text


def test_the_fix_is_worded_for_the_askers_platform():
    text = "error: command 'gcc' failed: No such file or directory"
    assert "apt install build-essential" in notes_for(text, Setup())[0].text
    assert "dnf install" in notes_for(text, Setup("linux", "dnf"))[0].text
    assert "xcode-select" in notes_for(text, Setup("macos"))[0].text
    assert "Build Tools" in notes_for(text, WINDOWS)[0].text
    assert "apt" not in notes_for(text, Setup("linux", "nix"))[0].text


@pytest.mark.parametrize("setup", [WINDOWS, Setup("macos")], ids=str)
def test_no_note_tells_another_system_to_run_apt(setup):
    examples = [note.example for note in builtin_notes() if not note.slug.startswith("apt-")]  # apt printed those
    texts = [advice.text for example in examples for advice in notes_for(example, setup)]
    assert len(texts) > 200
    assert [text for text in texts if re.search(r"\b(apt|dnf) ", text)] == []


def test_a_slip_in_ones_own_file_is_not_assumed_in_a_large_project():
    error = "error: ‘total’ was not declared in this scope"
    assert slugs_for(f"main.cpp:3:5: {error}") == ["gcc-undeclared"]
    assert slugs_for(f"/usr/include/engine/core.hpp:3:5: {error}") == []
    assert slugs_for(f"[412/980] Building CXX object\ncore.cpp:3:5: {error}") == []


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ('"void __cdecl greet(void)" (?greet@@YAXXZ)', "greet"),
        ('"public: int __cdecl Box::size(void)" (?size@Box@@QEAAHXZ)', "Box::size"),
        ('"int total" (?total@@3HA)', "total"),
        ("greet", "greet"),
        ('"void __cdecl operator delete(void *)" (??3@YAXPEAX@Z)', None),
        ('"bool __cdecl operator<(struct A,struct A)" (??M@YA_NUA@@0@Z)', None),
    ],
)
def test_a_keyword_is_not_taken_for_the_missing_symbol(symbol, name):
    found = notes_for(f"main.obj : error LNK2019: unresolved external symbol {symbol} referenced in function main")
    assert [re.findall("defines `(.*?)`", advice.text) for advice in found] == ([[name]] if name else [])


def test_a_shader_gets_no_advice_for_c():
    assert slugs_for("main.cpp(9): error C2065: 'normal': undeclared identifier") == ["gcc-undeclared"]
    assert slugs_for("ERROR: 0:175: 'normal' : undeclared identifier") == []


def test_a_user_of_uv_is_given_its_command():
    error = "TypeError: Descriptors cannot be created directly."
    assert '`python -m pip install "protobuf' in notes_for(error)[0].text
    assert '`uv pip install "protobuf' in notes_for(f"$ uv run app.py\n{error}")[0].text


def test_an_applications_own_python_is_not_swapped_or_rebuilt():
    console = 'Traceback (most recent call last):\n  File "<console>", line 1, in <module>\n'
    error = "ModuleNotFoundError: No module named '_lzma'"
    assert slugs_for(error) == ["python-built-without"]
    assert slugs_for(console + error) == []
    assert "application's own" in notes_for(f"{console}TypeError: Descriptors cannot be created directly.")[0].text


def test_a_crash_of_a_program_that_one_only_runs_is_not_a_slip():
    story = "The server had been syncing for about three hours on my old laptop when it stopped. " * 3
    assert slugs_for("Segmentation fault (core dumped)") == ["c-segmentation-fault"]
    assert slugs_for(f"{story}\nSegmentation fault (core dumped)") == []
    assert slugs_for(f"{story}\n$ ./a.out\nSegmentation fault (core dumped)") == ["c-segmentation-fault"]


def test_a_catch_all_gives_way_to_a_package():
    assert slugs_for("a.c:1:10: fatal error: quokka.h: No such file or directory") == ["gcc-header-not-found"]
    assert slugs_for("a.c:1:10: fatal error: sodium.h: No such file or directory") == []


def test_the_reach_follows_the_context():
    error = "error[E0432]: unresolved import `rand`"
    assert notes_for(error)[0].reach == "likely"
    assert notes_for(f"{error}\n  = help: use `cargo add rand` to add it")[0].reach == "cure"


def test_a_later_error_is_answered_with_its_place():
    text = "CMake Error at a.cmake:1 (message):\n  Odd.\n\ng++: fatal error: Killed signal terminated program cc1plus"
    errors = read_errors(text)
    [advice] = notes_for(text)
    assert "Killed" in errors[advice.error_place].text


def test_a_line_in_the_middle_of_a_long_log_is_still_answered():
    noise = "compiling something\n" * 5_000
    assert slugs_for(f"{noise}Makefile:2: *** missing separator.  Stop.\n{noise}") == ["make-missing-separator"]


def test_nothing_from_a_paste_becomes_shell_syntax_or_markup():
    generator = random.Random(13)
    for note in builtin_notes():
        places = [found.end() for found in re.finditer(r"\w", note.example)]
        for place in generator.sample(places, min(4, len(places))):
            payload = generator.choice([";zqx", "$(zqx)", "&&zqx", "|zqx", " -zqx", "<@zqx>", "*zqx*", "\ud800zqx"])
            text = note.example[:place] + payload + note.example[place:]
            for advice in advise([], text, Setup()):
                assert not re.search(r"(?:[;|&*]|\$\(|<@| -)zqx", advice.text), text


def test_a_secret_is_not_repeated():
    token = "ghp_" + "a1B2" * 9
    assert all(token not in advice.text for advice in advise([], f"bash: {token}: command not found", Setup()))


@pytest.mark.parametrize(
    ("pattern", "cues"),
    [
        ("cannot find -l{library}", ["cannot find -l"]),
        ("'{name}' (is undeclared|was not declared)", ["is undeclared", "was not declared"]),
        (r"colou?r \(red\)", ["r (red)"]),
        ("(a long option )?short", ["short"]),
        ("(?:a long option ){0,3}short", ["short"]),
        (r"[\]long text]+short", ["short"]),
        ("(?s)a|b", ["a", "b"]),
        ("(?!a long look ahead)Short", ["short"]),
    ],
)
def test_cues_are_texts_that_every_match_holds(pattern, cues):
    assert cues_of(pattern) == cues


def test_no_cue_hides_a_match():
    examples = [flatten(note.example) for note in builtin_notes()]
    for pattern in {pattern for note in builtin_notes() for pattern in note.match}:
        cues = cues_of(pattern)
        for example in filter(compiled(pattern).search, examples):
            assert any(cue in example.lower() for cue in cues), pattern
