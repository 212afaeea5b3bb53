import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.fixes.quoting.quotes import LONGEST_QUOTE, quote_of

STORY = "That linker came with the old workstation in the lab upstairs. "
COMMANDS = "```sh\nmake clean\nmake LDLIBS=-ldl\n```"


@pytest.mark.parametrize(
    ("body", "quote"),
    [
        (f"Hi Ada,\n\nRun this:\n{COMMANDS}\n\nBest regards,\nBob\nLab of Examples", f"Run this:\n{COMMANDS}"),
        ("Thanks a lot! Removing the old cache fixed it.", "Removing the old cache fixed it."),
        ("@ada Use GCC 12. The old one has a bug. Hope this helps!", "Use GCC 12. The old one has a bug."),
        ("I see this:\n```\na.c:1:1: error: no\n```\nInstall `libfoo-dev`.\n\n+resolved", "Install `libfoo-dev`."),
        ("/usr/bin/ld: libz.a(a.o): relocation is bad; recompile\n\nUninstall `libz-dev`.", "Uninstall `libz-dev`."),
        (
            "CMake Warning at a.cmake:3 (find):\nThe name differs.\nCall Stack (most recent call first):\n"
            "Use -Wno-dev to suppress it.\n\nYou need a newer CMake.",
            "You need a newer CMake.",
        ),
        ("git submodule update --init", "git submodule update --init"),
    ],
)
def test_a_quote_is_the_instruction_without_thanks_signature_or_log(body, quote):
    assert quote_of(body) == quote


def test_the_fix_is_found_in_the_middle():
    quote = quote_of(f"Hi Ada,\n\n{STORY * 15}\n\nYou need to run:\n{COMMANDS}\n\n{STORY * 15}\n\nCheers, Bob")
    assert quote == f"You need to run:\n{COMMANDS}"


@pytest.mark.parametrize(("count", "kept"), [(9, 9), (30, 12)])
def test_numbered_steps_are_kept_whole_and_from_the_first(count, kept):
    steps = [f"{number}. Open panel {number}. {STORY.strip()}"[:78] for number in range(1, count + 1)]
    assert quote_of(STORY * 9 + "\n\n" + "\n".join(steps)).split("\n") == steps[:kept]


def test_a_link_at_the_end_is_kept():
    sentence = "This was fixed by [the change. It is small](https://github.com/acme/rocket/pull/41)."
    assert sentence in quote_of(STORY * 20 + sentence)


def test_long_code_is_cut_between_lines_and_closed():
    lines = [f"set(OPTION_{number} ON)" for number in range(200)]
    quote = quote_of("Add this to the file:\n```cmake\n" + "\n".join(lines))
    intro, opening, *code, gap, closing = quote.split("\n")
    assert (intro, opening, gap, closing) == ("Add this to the file:", "```cmake", "…", "```")
    assert code == lines[: len(code)]
    assert 10 < len(code) < 200


def test_a_long_command_is_not_cut():
    command = "cmake " + " ".join(f"-DOPTION_{number}=ON" for number in range(60))
    assert command in quote_of(f"Run:\n```\n{command}\n```\n{STORY * 3}")


def test_one_endless_word_is_cut():
    assert len(quote_of("x" * 2_000_000)) <= LONGEST_QUOTE


LINK = "https://example.org/a.b/c_(d)?e=1"
PARTS = st.sampled_from(
    [STORY, "You need to rebuild. ", "word " * 170, f"{LINK} ", "`a. B c` ", f"\n{COMMANDS}\n", "\n\n"]
)


@given(st.lists(PARTS, min_size=1, max_size=60).map("".join))
def test_a_quote_is_short_and_has_only_whole_parts_of_the_post(body):
    quote = quote_of(body)
    assert len(quote) <= LONGEST_QUOTE
    assert bool(quote) == bool(body.strip())
    assert len(re.findall("^```", quote, re.MULTILINE)) % 2 == 0
    assert quote.count("https://") == quote.count(LINK)
    assert quote.count("`a.") == quote.count("`a. B c`")
    words = iter(body.split())
    assert all(word in words for word in quote.replace("…", " ").split())
