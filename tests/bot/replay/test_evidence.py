import pytest

from bot.replay.evidence import Evidence, find_evidence
from index.results import ScoredFix
from knowledge.fixes import Fix
from tests.samples import make_thread

REPOSITORY = "https://github.com/example/engine"


def evidence(reply, quoted="Upgrade the compiler.", asked="It fails.", **fields):
    question = make_thread(40, "Fails", asked, reply, url=f"{REPOSITORY}/issues/40", **fields)
    answer = make_thread(12, "Failed", "It failed.", quoted, url=f"{REPOSITORY}/issues/12")
    fix = Fix(post_number=2, text=reply, key="k", kind="thread", title="", chance=0.9)
    shown = ScoredFix(id="shown", key=answer.key, kind="thread", text=quoted, confidence=0.9, title=answer.title)
    return find_evidence(question, fix, shown, answer)


@pytest.mark.parametrize("reply", ["Duplicate of #12.", f"See [this]({REPOSITORY}/issues/12#issuecomment-5)."])
def test_a_persons_link_shows_it(reply):
    assert evidence(reply) == Evidence("linked", 2)


def test_closing_as_a_duplicate_shows_it():
    assert evidence("Closing.", duplicate_of=f"{REPOSITORY}/issues/12") == Evidence("linked", None)


@pytest.mark.parametrize(
    "reply",
    [
        "See #123.",
        "See other/project#12.",
        "```\n#12 0x7f3a in main ()\n```",
        "#12 0x00007f3a in main () at main.c:4",
        "> is this #12?\nI have no idea.",
        "This is not #12.",
        "Unrelated to #12, I think.",
        "I tried the advice in #12 but it didn't help.",
    ],
)
def test_other_mentions_show_nothing(reply):
    assert evidence(reply) is None


def test_a_thread_that_the_asker_already_knew_shows_nothing():
    assert evidence("Yes, #12.", asked="Like #12, but it still fails.") is None


@pytest.mark.parametrize(
    ("reply", "quoted"),
    [
        ("Fixed by #77.", f"{REPOSITORY}/pull/77/files has the fix."),
        ("Run `sudo apt install libzmq3-dev`", "```\n$ apt install libzmq3-dev\n```"),
        ("Pass -DUSE_LTO=OFF to it.", "Try `cmake -DUSE_LTO=OFF ..`"),
    ],
)
def test_naming_the_same_fix_shows_it(reply, quoted):
    assert evidence(reply, quoted) == Evidence("same_fix", 2)


@pytest.mark.parametrize(
    ("reply", "quoted", "asked"),
    [
        ("Fixed by #77.", "Fixed by #78.", ""),
        ("Run `make clean && make`", "Run `make clean && make`", ""),
        ("Read https://example.org/docs", "Read https://example.org/docs", ""),
        (
            "Use --log-level=debug and a new disk.",
            "Use --log-level=debug and more memory.",
            "I ran it with --log-level=debug",
        ),
    ],
)
def test_what_any_fix_might_say_shows_nothing(reply, quoted, asked):
    assert evidence(reply, quoted, asked) is None
