import pytest

from knowledge.fixes.conversation.wording import read_wording


@pytest.mark.parametrize(
    ("text", "cue", "outcome"),
    [
        ("That worked!", "cured", 1),
        ("That hasn’t worked.", "fails", -1),
        ("It doesn't\nwork", "fails", -1),
        ("Has that solved it?", "asks_if_cured", 0),
        ("This should fix the crash.", "should_cure", 0),
        ("That seems to fix it.", "cured", 1),
        ("It didn't work at first, but now it works.", "cured", 1),
        ("That worked once, but it still fails.", "fails", -1),
    ],
)
def test_an_outcome_is_read_in_its_context(text, cue, outcome):
    wording = read_wording(text)
    assert (cue in wording.cues, wording.outcome) == (True, outcome)


@pytest.mark.parametrize("text", ["```\nthat worked\n```", "> that worked", "`that worked`", "[INFO] build succeeded"])
def test_code_logs_and_quotes_say_nothing(text):
    assert read_wording(text).cues == {}


def test_code_stays_code_when_the_middle_is_skipped():
    body = "Log:\n```\n" + "line of output\n" * 500 + "```\n" + "Prose here. " * 2000 + "That worked."
    assert read_wording(body).outcome == 1


def test_links_and_code_become_placeholders():
    words = read_wording("@bob: see [this](https://a.b/x/y/pull/3), #12, 1a2b3c4d or --force in v1.4.").words
    assert " ".join(words) == ". _name : see _pull , _ref , _commit or _code in _version ."
