import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.chat.talking.phrases import is_advice, is_me_too, is_vague, prose_of, read_follow_up
from knowledge.errors import read_errors
from knowledge.questions.asker import AskersSetup
from knowledge.questions.setups import Setup, read_setup
from tests.samples import SOLVED_PASTE

SAID = {
    "worked": [
        "That worked!",
        "works now, ty",
        "It’s working 🎉",
        "ok that did the trick",
        "Fixed, thanks.",
        "builds fine now",
    ],
    "failed": [
        "tried that, still fails",
        "no luck",
        "didnt work",
        "Same error :(",
        "STILL NOT BUILDING",
        "none of them work",
    ],
    "setup": ["I'm on Windows", "macOS", "what about Fedora?", "Ubuntu 22.04", "I am using cmake 3.10"],
    "thanks": ["Thanks!", "thank you so much Ben"],
    None: [
        "I'll let you know if that worked",
        "Did that work for anyone?",
        "It worked before the update",
        "That worked, but now the tests hang",
        "Thanks, will try tonight",
        "I fixed it by switching laptops",
        "still downloading",
        "The windows of the editor are all blank when it starts",
    ],
}


@pytest.mark.parametrize(("text", "outcome"), [(text, outcome) for outcome, texts in SAID.items() for text in texts])
def test_what_an_asker_says(text, outcome):
    said = read_follow_up(text)
    assert (said and said.outcome) == outcome


def test_a_failure_may_name_the_system_and_a_success_the_fix():
    assert read_follow_up("still fails on macOS").setup.machine.system == "macos"
    assert read_follow_up("Works on Linux, but I'm on Windows").setup.machine.system == "windows"
    assert [read_follow_up(text).number for text in ("fix 2 worked", "the third one did it", "it worked")] == [
        2,
        3,
        None,
    ]


def test_words_in_a_log_or_a_quotation_are_not_the_askers():
    for text in ("```\nCheck for working C compiler - works\nstill failing\n```", "> that worked\nhmm"):
        assert read_follow_up(prose_of(text, read_errors(text))) is None


@pytest.mark.parametrize(
    ("words", "advises"),
    [("You need to link libdl:", True), ("Did you try a clean build?", True), ("Any idea? I get", False), ("", False)],
)
def test_advice_is_told_from_asking(words, advises):
    text = f"{words}\n{SOLVED_PASTE}"
    assert is_advice(prose_of(text, read_errors(text))) == advises


def test_vague_mentions_and_fellow_sufferers():
    assert is_vague("any idea what's wrong here?") and not is_vague("how do I change the window icon?")
    assert is_me_too("+1, on Debian") and not is_me_too("Same error? Then you need libdl.")


@pytest.mark.parametrize(
    "text", ["Debian", "Fedora", "Arch Linux", "FreeBSD", "MSYS2", "Visual Studio", "brew install x"]
)
def test_a_system_is_kept_from_a_few_words(text):
    kept = AskersSetup.said_in(text)
    assert read_setup(text) == kept.machine != Setup()


@given(
    st.lists(
        st.sampled_from(["still ", "that ", "worked", "fix 9", "```", "`", ".", "?", "\n", "on ", "1.2", "\0", "é"])
    )
)
def test_any_text_is_read(pieces):
    said = read_follow_up(prose_of("".join(pieces)))
    assert said is None or said.number in (None, 1, 2, 3)


def test_a_no_that_answers_a_question_is_no_failure():
    assert read_follow_up("No, I only use the command line.") is None
    assert read_follow_up("no").outcome == "failed"
