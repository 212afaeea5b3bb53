"""Archive and pasted text stays text."""

from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.web.log_view import log_stretches
from bot.web.markdown import post_html
from knowledge.errors import read_errors
from tests.samples import SOLVED_PASTE

PIECES = ("<script>", "</a>", "<img src=x onerror=y>", "[", "](", ")", "javascript:x", "https://example.org/", '"', "'",
          "`", "```", "\n", " ", "<", ">", "&lt;", "![", "data:text/html,", "onclick=", "\u202e")  # fmt: skip


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_a_post_makes_only_prose_code_and_web_links(body):
    for tag, attributes in Tags(post_html(body)).found:
        assert tag in ("p", "br", "pre", "code", "a")
        assert set(attributes) <= {"href", "rel", "tabindex"}
        assert tag != "a" or attributes["href"].startswith(("http://", "https://"))


@pytest.mark.parametrize("body", ["vector<int> & __cxa_throw *p*", "[run](javascript:alert(1))", "&amp; <b>bold</b>"])
def test_what_looks_like_markup_is_shown_as_written(body):
    tags = Tags(post_html(body))
    assert (tags.text, tags.found) == (body, [("p", {})])


def test_code_and_links_are_drawn():
    tags = Tags(post_html("See [the guide](https://example.org/a?b=1&c=2), then `run`:\n```\ncc -lm\n```"))
    assert [tag for tag, _ in tags.found] == ["p", "a", "code", "pre", "code"]
    assert tags.found[1][1]["href"] == "https://example.org/a?b=1&c=2"


def stretches_of(text):
    return log_stretches(text, read_errors(text))


def test_the_cause_is_shown_where_lines_end_in_a_carriage_return_alone():
    [stretch] = stretches_of("cc -c a.c\ra.c:1:10: fatal error: sodium.h: No such file\rcompilation terminated.\r")
    assert [line.text for line in stretch.lines if line.mark == "cause"] == [
        "a.c:1:10: fatal error: sodium.h: No such file"
    ]


@given(st.integers(0, 900), st.integers(0, 12), st.integers(0, 900))
def test_the_stretches_of_a_log_add_up_to_it_and_show_its_cause(before, between, after):
    noise = "checking for gcc... yes\n"
    text = f"{noise * before}{SOLVED_PASTE}\n{noise * between}pack.c:3:1: error: expected ';'\n{noise * after}"
    stretches = stretches_of(text)
    assert sum(stretch.length for stretch in stretches) == text.count("\n")
    causes = [line for stretch in stretches if not stretch.folded for line in stretch.lines if line.mark == "cause"]
    assert [line.number for line in causes] == [read_errors(text)[0].line]
    assert causes[0].text == text.split("\n")[causes[0].number - 1]


def test_a_shown_log_has_no_secrets_and_no_colour_codes():
    secret = "ghp_" + "a1B2" * 9
    text = f"export GITHUB_TOKEN={secret}\n\x1b[1;31mpack.c:3:1: error: expected ';'\x1b[0m"
    shown = "\n".join(line.text for stretch in stretches_of(text) for line in stretch.lines)
    assert shown == "export GITHUB_TOKEN=[redacted]\npack.c:3:1: error: expected ';'"


def test_every_line_of_a_wrapped_error_is_highlighted():
    message = '  add_subdirectory given source "vendor/lz4" which is not an existing\n  directory.'
    text = f"-- Found ZLIB: yes\nCMake Error at CMakeLists.txt:7 (add_subdirectory):\n{message}\n\n-- Found PNG: yes"
    marked = [line.text for stretch in stretches_of(text) for line in stretch.lines if line.mark == "cause"]
    assert "\n".join(marked) == message


def test_a_wrapper_far_from_the_cause_is_folded_away():
    noise = "checking for gcc... yes\n" * 20
    text = f"pack.c:3:1: error: expected ';'\n{noise}make: *** [Makefile:5: pack] Error 1\n{noise}"
    assert [(stretch.length, stretch.folded) for stretch in stretches_of(text)] == [(3, False), (39, True)]
