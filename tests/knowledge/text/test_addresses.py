import pytest

from knowledge.text.addresses import address_key, is_web_address


@pytest.mark.parametrize(
    ("key", "urls"),
    [
        (
            "forum.example.org/t/812",
            [
                "https://forum.example.org/t/link-fails/812",
                "http://Forum.example.org/t/812/3",
                "https://forum.example.org/t/3d-link-fails/812/3?u=ada",
                "https://forum.example.org/t/812.json",
            ],
        ),
        ("example.org/forum/t/7", ["https://www.example.org/forum/t/topic/7/"]),
        ("github.com/acme/tool/issues/5", ["https://github.com/Acme/tool/issues/5#issuecomment-1"]),
        ("qa.example.org/q/9", ["https://qa.example.org/questions/9/a-title", "https://qa.example.org/q/9"]),
        (
            "example.org/t/7",
            ["https://example.org:443/t/7", "http://example.org:80/t/7", "https://ada@example.org/t/7"],
        ),
        (
            "discord.com/channels/1/2",
            [f"https://{host}/channels/1/2" for host in ("discord.com", "ptb.discord.com", "canary.discordapp.com")],
        ),
        (
            "slack.com/archives/C1/p1700000000000100",
            [
                "https://acme.slack.com/archives/C1/p1700000000000100",
                "https://slack.com/archives/C1/p1700000099000200?thread_ts=1700000000.000100&cid=C1",
            ],
        ),
    ],
)
def test_every_link_to_a_thread_has_one_key(key, urls):
    assert {address_key(url) for url in urls} == {key}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://example.org/view.php?t=1", "https://example.org/view.php?t=2"),
        ("https://example.org:8443/t/7", "https://example.org/t/7"),
        ("https://noslack.com/archives/7", "https://moreslack.com/archives/7"),
    ],
)
def test_different_pages_stay_apart(one, other):
    assert address_key(one) != address_key(other)


def test_a_huge_slug_is_read_in_one_pass():
    slug = "a" * 2_000_000  # would take minutes if the pattern backtracked
    assert address_key(f"https://example.org/t/{slug}") == f"example.org/t/{slug}"


@pytest.mark.parametrize("url", [None, "javascript:alert(1)", "file:///etc/hosts", "https://", "https://a b"])
def test_only_web_addresses_become_links(url):
    assert not is_web_address(url)


@pytest.mark.parametrize("url", ["http://[x", "https://example.org:99999/t/1", "https://example.org:port"])
def test_an_address_that_cannot_be_opened_is_none(url):
    assert not is_web_address(url)
