import pytest

from knowledge.fixes.conversation.reading import read_conversation
from knowledge.threads import Post, Thread

ADVICE = "To fix this, run `pip install shards` and rebuild."


def counts(body=ADVICE, **fields):
    posts = (Post(number=1, body="error: no shards", author="ana"), Post(number=2, body=body, **fields))
    return len(read_conversation(Thread(id="1", title="No shards", posts=posts)).posts) == 2


@pytest.mark.parametrize("name", ["dosubot", "dosu[bot]", "app/copilot-swe-agent", "k8s-ci-bot", "HelpBot", "kapa.ai"])
def test_a_bots_advice_is_no_candidate_unless_a_person_marked_it(name):
    assert (counts(author=name), counts(author=name, accepted=True)) == (False, True)


@pytest.mark.parametrize("name", ["Talbot", "abbot", "botond", None])
def test_a_person_is_not_taken_for_one(name):
    assert counts(author=name)


def test_only_a_short_notice_of_a_change_counts():
    assert counts("Fixed by #12.", bot=True)
    assert not counts("This may have been fixed in #12. " + ADVICE * 20, bot=True)
