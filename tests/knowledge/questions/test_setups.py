import pytest

from knowledge.questions.setups import Setup, read_setup, setups_for, suits


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("it does not compile", Setup()),
        ("I'm on Windows", Setup("windows")),
        ("It works on Windows but fails on Ubuntu 22.04", Setup("linux", "apt")),
        ("Operating system: windows10", Setup("windows")),
        ("It works well on Linux, macOS and Windows", Setup()),
        ("It doesn't work on Windows", Setup("windows")),
        ("Windows 11 with WSL2: C:\\Users\\ann", Setup("linux")),
        ("I'm on Fedora, compiling for Windows with x86_64-w64-mingw32-gcc", Setup("linux", "dnf", "gcc")),
        ("C:\\src\\a.cpp(4): error C2065: 'x': undeclared identifier", Setup("windows", toolchain="msvc")),
        ("C:/Users/ann/a.c: collect2.exe: error", Setup("windows", toolchain="mingw")),
        ("ann@pc MINGW64 ~/lamp\nC:/msys64/mingw64/bin/ld.exe", Setup("windows", "msys2", "mingw")),
        ("/Users/ann/a.c\n/opt/homebrew/include", Setup("macos", "brew")),
        ("See https://example.org/users/ann and https://example.org/home/ann/library/a", Setup()),
        ("/home/ann/miniconda3/lib/python3.11", Setup("linux", "conda")),
        ("FreeBSD 14 with clang", Setup("bsd", "pkg", "clang")),
        ("Tested with Linux and macOS", Setup()),
        ("I use Visual Studio Code", Setup()),
        ("fatal error: windows.h: No such file or directory", Setup()),
    ],
)
def test_reads_the_machine(text, expected):
    assert read_setup(text) == expected


def test_reads_both_ends_of_a_huge_log():
    assert read_setup("I'm on Fedora\n" + "building\n" * 500_000 + "collect2: error") == Setup("linux", "dnf", "gcc")


def test_a_later_word_adds_to_a_setup_or_replaces_it():
    ubuntu = Setup("linux", "apt")
    assert ubuntu.updated_by(Setup(toolchain="clang")) == Setup("linux", "apt", "clang")
    assert ubuntu.updated_by(Setup("windows")) == Setup("windows")


@pytest.mark.parametrize(
    ("advice", "asker", "expected"),
    [
        ("Delete the build folder.", Setup("windows"), True),
        ("sudo apt-get -y install cmake", Setup(), True),
        ("sudo apt install cmake", Setup("windows"), False),
        ("sudo apt install cmake", Setup("linux", "dnf"), False),
        ("sudo apt install cmake", Setup("linux", "conda"), True),
        ("apt install cmake, or brew install cmake", Setup("macos"), True),
        ("Open the Developer Command Prompt", Setup("linux"), False),
        ("pacman -S mingw-w64-x86_64-boost", Setup("windows", "msys2", "mingw"), True),
        ("We adapt install scripts to support install paths", Setup("windows"), True),
    ],
)
def test_advice_suits_the_machines_that_its_commands_run_on(advice, asker, expected):
    assert suits(setups_for(advice), asker) is expected


@pytest.mark.parametrize("advice", ["apt install x", "apt-get install x", "aptitude -y install x"])
def test_a_clue_is_found_with_or_without_its_optional_parts(advice):
    assert not suits(setups_for(advice), Setup("linux", "dnf"))
