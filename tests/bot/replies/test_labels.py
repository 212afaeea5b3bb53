import pytest

from bot.replies import list_reply
from bot.replies.labels import fix_label
from bot.web.rendering import templates
from tests.bot.replies.answers import fix_of, match_of, rows_of


@pytest.mark.parametrize(
    ("pointer", "target", "label"),
    [
        ("accepted", "accepted", "Accepted fix"),
        ("accepted", "inferred", "Inferred fix"),
        ("inferred", "accepted", "Inferred fix"),
    ],
)
def test_chat_and_web_call_a_fix_in_another_thread_the_same(pointer, target, label):
    match = match_of(fix_of(accepted=pointer == "accepted", leads_to=fix_of(accepted=target == "accepted")))
    assert fix_label(match.kind, match.fix) == label
    assert ("(solved" if label == "Accepted fix" else "(probably solved") in rows_of(list_reply("Found", [match]))[1]
    assert label in templates().get_template("parts.html").module.state(match)
