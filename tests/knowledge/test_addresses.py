import pytest

from knowledge.addresses import address_key, is_web_address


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
    ],
)
def test_every_link_to_a_thread_has_one_key(key, urls):
    assert {address_key(url) for url in urls} == {key}


def test_pages_that_differ_in_their_query_stay_apart():
    assert address_key("https://example.org/view.php?t=1") != address_key("https://example.org/view.php?t=2")


@pytest.mark.parametrize("url", [None, "javascript:alert(1)", "file:///etc/hosts", "https://", "https://a b"])
def test_only_web_addresses_become_links(url):
    assert not is_web_address(url)
