import pytest
from yarl import URL

from knowledge.downloads import onward

API = URL("https://api.example")


@pytest.mark.parametrize("address", ["http://logs.example/1", "https://localhost/1", "file:///log", "/1", ""])
def test_a_redirect_may_not_drop_encryption_or_turn_to_this_machine(address):
    assert onward(API, address, signed=True) is None


def test_a_signed_address_keeps_its_spelling_and_loses_its_user():
    assert str(onward(API, "https://me@logs.example/%7e?s=%2f", signed=True)) == "https://logs.example/%7e?s=%2f"
