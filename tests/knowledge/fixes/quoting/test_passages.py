import pytest

from knowledge.fixes.resolving import resolve
from tests.knowledge.fixes.conversations import thread_of


def passages(*replies):
    return [passage.text for passage in resolve(thread_of(*replies)).passages]


@pytest.mark.parametrize(
    "reply", ["make clean", "`rm -rf build`", "Use GCC 12.", "Reboot.", "Did you clone the submodules?"]
)
def test_a_bare_command_or_a_short_imperative_is_a_fix(reply):
    assert passages(("bob", reply)) == [reply]


@pytest.mark.parametrize(
    "reply",
    [
        "pinging @cy",
        "cc @cy",
        "See also #12",
        "It would be nice if the build would install it.",
        "Same here.",
        "Thanks, that worked!",
    ],
)
def test_talk_is_no_fix(reply):
    assert passages(("bob", reply)) == []


def test_a_fix_in_two_messages_is_quoted_whole():
    assert passages(("bob", "You need to fetch the rest:"), ("bob", "`git lfs pull`")) == [
        "You need to fetch the rest:\n\n`git lfs pull`"
    ]


def test_every_post_that_says_what_to_do_is_a_candidate():
    replies = [("bob", "Install `libfoo-dev`."), ("cy", "Any update?"), ("di", "You can also pass `--no-foo`.")]
    assert passages(*replies) == [replies[0][1], replies[2][1]]


def test_a_marked_post_is_joined_to_its_authors_message_before_it_unless_that_asks():
    command = ("bob", "`git submodule update --init`", {"accepted": True})
    assert command[1] in passages(("bob", "Is the folder empty?"), command[:2])
    assert passages(("bob", "You need to fetch the rest."), command) == [f"You need to fetch the rest.\n\n{command[1]}"]
    assert passages(("bob", "Run this:"), command) == [f"Run this:\n\n{command[1]}"]
