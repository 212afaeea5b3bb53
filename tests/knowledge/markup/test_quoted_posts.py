import pytest

from knowledge.markup.quotes import drop_quotes
from knowledge.threads import Post

QUESTION = "It stops at:\nld: cannot find -lz\nmake: *** [app] Error 1\nSee [the log](https://example.org/log). Why?"


def reply(draft):
    posts = [Post(number=number, body=body) for number, body in enumerate([QUESTION, "Me too.", draft], 1)]
    return drop_quotes(posts)[-1]


@pytest.mark.parametrize("quote", ["> ld: cannot find -lz", "> It stops at: ld: cannot\n> find –lz", "> See the log."])
def test_a_quote_of_an_earlier_post_is_dropped_and_shows_what_is_answered(quote):
    post = reply(f"{quote}\n\nInstall zlib.")
    assert (post.body, post.reply_to) == ("Install zlib.", 1)


def test_a_quoted_paste_that_differs_is_a_new_error():
    post = reply("> ld: cannot find -lpng\n> make: *** [app] Error 1")
    assert (post.body, post.reply_to) == ("ld: cannot find -lpng\nmake: *** [app] Error 1", None)


def test_what_a_tool_wrote_is_no_attribution():
    assert reply("The compiler wrote:\n> bad option").body == "The compiler wrote:\nbad option"


@pytest.mark.parametrize(
    "tail",
    [
        "On Mar 1, 2024, at 09:00, Ada <ada@example.org> wrote:\n\n> Since deleted",
        "1. 3. 2024 o 09:00 ada <ada@example.org> napísal(a):\n\n> Since deleted",
        "> Since deleted\n>\n> Reply to this email directly, or unsubscribe\n> https://example.org/unsubscribe-auth/A",
        "From: Ada\nSent: Friday\nTo: Bo\nSubject: Link fails\n\nSince deleted",
    ],
)
def test_a_reply_that_was_mailed_to_the_site_loses_the_mail_below_it(tail):
    assert reply(f"Install zlib.\n\n{tail}").body == "Install zlib."


def test_a_pasted_patch_is_no_mail_tail():
    draft = "Apply this:\n```\nFrom: Ada\nDate: Friday\nSubject: Link zlib\n```"
    assert reply(draft).body == draft
