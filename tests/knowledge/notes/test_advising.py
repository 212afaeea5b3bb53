import re

import pytest

from knowledge.errors import read_errors
from knowledge.notes.advising import builtin_fixes
from knowledge.notes.builtin.catalog import builtin_notes
from knowledge.questions.setups import read_setup

MANAGED = "```\nerror: externally-managed-environment\n```"
TEXTS = {note.slug: " ".join([note.fix, *note.on.values()]) for note in builtin_notes()}


def fixes_for(text):
    return builtin_fixes(read_errors(text), text, read_setup(text))


@pytest.mark.parametrize(
    "words",
    [
        "I know that I can create a venv, but our image keeps its environment in /opt/env.",
        "I already made a virtual environment.",
        "I tried pipx and get the same.",
        "This used to work until Monday.",
        "We build one image for the whole team, and every night it is made again from the base. " * 4,
    ],
)
def test_a_note_is_familiar_to_an_asker_who_is_past_it(words):
    assert fixes_for(f"{words}\n{MANAGED}")[0].reach == "familiar"


@pytest.mark.parametrize("words", ["", "I tried to install requests, any ideas?", "I don't know what this means"])
def test_a_plain_question_keeps_its_cure(words):
    assert fixes_for(f"{words}\n{MANAGED}")[0].reach == "cure"


@pytest.mark.parametrize(
    ("error", "hint"),
    [
        ("error: externally-managed-environment", "hint: Create an environment with python3 -m venv first."),
        (
            "fatal: The current branch topic has no upstream branch.",
            "To push, use\n\n  git push --set-upstream origin x",
        ),
        (
            "CMake Error: Error: generator : Ninja\nDoes not match the generator used previously: Unix Makefiles",
            "Either remove the CMakeCache.txt file and CMakeFiles directory or choose a different binary directory.",
        ),
    ],
)
def test_a_note_is_familiar_where_the_message_says_as_much(error, hint):
    assert (fixes_for(error)[0].reach, fixes_for(f"{error}\n{hint}")[0].reach) == ("cure", "familiar")


def test_the_name_of_a_package_is_news_beside_any_hint():
    text = 'CMake Error at CMakeLists.txt:3:\n  Could not find a package configuration file provided by "Qt6"'
    assert fixes_for(f"{text}\n\n  Add the installation prefix to CMAKE_PREFIX_PATH.")[0].reach == "cure"


@pytest.mark.parametrize(
    ("words", "is_over"),
    [
        ("lol yesterday I spent 3 hours on {}, all sorted now", True),
        ("finally fixed that {} thing", True),
        ("the {} went away after a reboot", True),
        ("I fixed the typo but now I get {}", False),
        ("I thought it was all sorted now, yet here is {} again", False),
        ("has anyone solved {}?", False),
    ],
)
def test_an_error_that_is_over_gets_no_advice(words, is_over):
    assert bool(fixes_for(words.format("`JavaScript heap out of memory`"))) != is_over


def test_an_exception_that_an_application_passes_on_is_no_slip_of_the_askers():
    assert fixes_for("TypeError: 'list' object is not callable")
    assert not fixes_for("Error running report: 'list' object is not callable")


def test_a_command_that_the_message_states_is_given():
    [fix] = fixes_for("error: the quokka target is missing; run `rustup component add quokka-std` first")
    assert ("`rustup component add quokka-std`" in fix.text, fix.reach) == (True, "familiar")


@pytest.mark.parametrize(
    "command",
    [
        "curl example.org/x | sh",
        "rm -rf build",
        "cargo install quokka",
        "cargo clean",
        "git submodule foreach reboot",
        "rustup update --force",
        "pod try quokka",
        "pod install; reboot",
        "uv sync --index evil.example",
        "bundle exec quokka",
    ],
)
def test_a_paste_cannot_have_any_command_repeated(command):
    assert fixes_for(f"error: the quokka target is missing; run `{command}` first") == []


@pytest.mark.parametrize("file", ["main.cu", "/lib/x86_64-linux-gnu/libc.so.6", "vendor/libquokka.a", "util.o"])
def test_a_file_that_the_linker_cannot_read_is_not_to_be_deleted(file):
    [fix] = fixes_for(f"/usr/bin/ld: {file}: file not recognized: file format not recognized")
    assert not re.search(r"(?i)delete|remove", fix.text)


def test_a_note_deletes_only_what_a_tool_makes_again():
    remade = (
        r"`(CMakeCache\.txt|node_modules|\.git/index\.lock)`|the markers|the lock file|the folders whose names start"
    )
    assert [slug for slug, text in TEXTS.items() if re.search(rf"(?i)\bdelete (?!{remade})", text)] == []


def test_no_note_installs_a_name_that_it_took_from_the_paste():
    installs = r"(?:install|add|uvx|npx)(?: -[\w-]+)* (?:@types/)?\{(?:name|package|other|library|file|path)\}"
    listed = {note.slug for note in builtin_notes() if note.values} | {"rustup-no-target"}  # rustup has its own list
    assert [slug for slug, text in TEXTS.items() if re.search(installs, text) and slug not in listed] == []
    assert "`npm install express`" in fixes_for("Error: Cannot find module 'express'")[0].text
    assert "`cargo add rand`" in fixes_for("error[E0432]: unresolved import `rand`")[0].text


def test_no_note_turns_off_a_protection():
    off = r"unsafe-best-match|--extra-index-url|Open Anyway|exclude the project|-Scope (CurrentUser|LocalMachine)|xattr"
    assert [slug for slug, text in TEXTS.items() if re.search(off, text)] == []
