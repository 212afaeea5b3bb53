"""What is left of long errors and fixes, and of an error in the link to a new topic."""

from urllib.parse import parse_qs, urlsplit

import pytest

from bot.replies import fit, reply_to
from bot.replies.error_line import error_line
from bot.replies.fitting import PHONE_CHARACTERS, PHONE_LINES
from bot.replies.new_topic import new_topic_link
from tests.bot.replies.answers import answer_of, error_of, fix_of, match_of, rows_of
from tests.samples import SITE

FOLDERS = "/home/ada/projects/" + "deeply/nested/" * 12
CUT = "(shortened: read the whole post)"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("/home/ada/src/app/a.c:1:1: error: it broke", "/home/ada/src/app/a.c:1:1: error: it broke"),
        (f"{FOLDERS}src/a.c:1:1: error: it broke", "…/src/a.c:1:1: error: it broke"),
        ("C:" + FOLDERS.replace("/", "\\") + "src\\a.c(3): error C2065", "…\\src\\a.c(3): error C2065"),
        (f"No rule to make target '{FOLDERS}lib/libz.so'", "No rule to make target '…/lib/libz.so'"),
        (f"a.cpp:(.text._ZN{'5boost' * 90}+0x2d): undefined reference to `f'", "a.cpp: undefined reference to `f'"),
        (f"cannot fetch {SITE}{FOLDERS}", f"cannot fetch {SITE}{FOLDERS}"),
        ("error: no match for " + "T<" * 200, "error: no match for " + "T<" * 109 + "T…"),
    ],
    ids=["short", "folders", "windows", "quoted", "offset", "address", "template"],
)
def test_a_long_error_line_keeps_what_went_wrong(text, shown):
    assert error_line(text, 240) == shown


def quoted(text):
    return rows_of(fit(reply_to(answer_of("answer", match_of(fix_of(text)))), lambda _: True))[2:-1]


def test_a_quote_fits_a_phone_and_links_to_the_rest():
    assert quoted("Short and whole.") == ["Short and whole."]
    words, cut = quoted("one word after another " * 100)
    assert PHONE_CHARACTERS - 20 < len(words) <= PHONE_CHARACTERS + 2
    assert words.split()[-2] in ("one", "word", "after", "another") and cut == CUT
    assert quoted("step\n" * 100) == ["step"] * PHONE_LINES + [CUT]


@pytest.mark.parametrize("whole", ["`rm -rf /opt/build/cache`", f"{SITE}/a/long/address"])
def test_a_cut_never_falls_inside_a_command_or_a_link(whole):
    assert quoted("x" * (PHONE_CHARACTERS - 10) + f" {whole}")[0].strip("x …") == ""


def test_under_a_tighter_limit_the_quote_gives_way_before_the_title_and_the_credit():
    reply = reply_to(answer_of("answer", match_of(fix_of("word " * 150))))
    rows = rows_of(fit(reply, lambda shorter: len("".join(rows_of(shorter))) < 300))
    assert len("".join(rows)) < 300
    assert (rows[1], rows[-2], rows[-1][:19]) == ("Solved before: It broke", CUT, "Accepted fix by ben")


@pytest.mark.parametrize(
    ("forum", "start"),
    [
        (f"{SITE}/", f"{SITE}/new-topic?title="),
        ("https://github.com/acme/app/issues", "https://github.com/acme/app/issues/new?title="),
        (f"{SITE}/ask?tag=build&title={{title}}&body={{body}}", f"{SITE}/ask?tag=build&title="),
    ],
)
def test_the_new_topic_holds_the_error_as_text(forum, start):
    text = "error: a&b=c #1 {body} ``` 100%"
    url = new_topic_link(forum, error_of(text, message=f"{text}\n  here")).url
    assert url.startswith(start)
    query = parse_qs(urlsplit(url).query)
    assert (query["title"], query["body"]) == ([text], [f"````\n{text}\n  here\n````\n"])


def test_a_long_error_reaches_the_new_topic_without_its_folders_and_context():
    problem = "error: no matching function for call to 'Pouch::open(const Key&, Mode)'"
    text = f"{FOLDERS}src/storage_backend.cpp:196:3: {problem}"
    url = new_topic_link(SITE, error_of(text, message=f"In file included from {FOLDERS}a.h:3:\n" * 3 + text)).url
    query = parse_qs(urlsplit(url).query)
    assert len(url) <= 512
    assert (query["title"], query["body"]) == ([problem], [f"```\n…/src/storage_backend.cpp:196:3: {problem}\n```\n"])
