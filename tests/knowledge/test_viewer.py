import pytest

from knowledge.text.addresses import address_key
from knowledge.viewer import MEMBER, PUBLIC, Viewer, audience_by_link, is_private


@pytest.mark.parametrize(
    ("link", "audience"),
    [
        ("https://team.slack.com/archives/C1/p17", "open:slack/C1"),
        ("https://discord.com/channels/7/8/9", "open:discord:7"),
        ("https://discord.com/channels/@me/8/9", "discord:@me"),
        ("https://matrix.to/#/!room:example.org/$event", "open:matrix/!room:example.org"),
        ("https://forum.example.org/t/1", None),
    ],
)
def test_a_link_to_a_chat_tells_its_audience(link, audience):
    assert audience_by_link(address_key(link)) == audience


def test_who_sees_what():
    audiences = [None, "open:slack/C1", "open:slack/C2", "open:discord:7", "open:discord:70", "slack:C3", "maintainers"]

    def seen_by(viewer):
        return list(filter(viewer.may_see, audiences))

    assert list(filter(is_private, audiences)) == ["slack:C3", "maintainers"]
    assert seen_by(PUBLIC) == [None]
    assert seen_by(MEMBER) == audiences[:5]
    assert seen_by(Viewer.of("open:slack/C1")) == audiences[:3]
    assert seen_by(Viewer(frozenset(["open:slack/C1"]))) == audiences[:2]
    assert seen_by(Viewer.of("open:discord:7", "slack:C3")) == [None, "open:discord:7", "slack:C3"]
