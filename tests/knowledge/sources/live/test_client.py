import asyncio
import gzip
import itertools
import shutil
import socket
import ssl
import subprocess
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from multidict import CIMultiDict
from yarl import URL

from bot.discord.remedies import explained
from knowledge.problems import SeenitError
from knowledge.sources.live import client as client_module
from knowledge.sources.live.access import Access, web_address
from knowledge.sources.live.client import Client
from knowledge.sources.live.docs_site import DocsSite
from knowledge.sources.live.replies import HttpReply
from tests.fakes.discourse import STAFF_KEY, FakeDiscourse
from tests.fakes.sites import cut_off, dropped, reply

NOON = "Tue, 05 Mar 2024 12:00:00 GMT"

CLOCK_STARTS = itertools.count(0, 10_000)  # Turns outlast a test, and a port may come up again.


async def fetch(url, environment=None, times=1):
    async with Client(Access.from_environment(environment or {}), 60) as client:
        return [await client.fetch(URL(f"{url}/latest.json")) for _ in range(times)][-1]


@pytest.fixture
def naps(monkeypatch):
    """The waits that the client asks for, which then take no time."""
    asked, sleep = [], asyncio.sleep

    async def nap(seconds, *rest):
        asked.append(seconds)
        await sleep(0)

    monkeypatch.setattr(client_module.asyncio, "sleep", nap)
    return asked


def parsed(status, headers, body=b""):
    return HttpReply.parse(URL("https://forum.example.org/latest.json"), status, CIMultiDict(headers), None, body)


@pytest.mark.parametrize(
    ("status", "headers", "body", "seconds"),
    [
        (429, {"Retry-After": "7"}, b"Slow down", 7),
        (429, {}, b'{"extras": {"wait_seconds": 12}}', 12),
        (429, {"Retry-After": "Tue, 05 Mar 2024 12:00:30 GMT", "Date": NOON}, b"", 30),
        (429, {"Retry-After": "soon"}, b"", 60),
        (429, {"Retry-After": "-4"}, b"", 0),
        (503, {"Retry-After": "20"}, b"", 20),
        (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1709640090", "Date": NOON}, b"{}", 90),
        (403, {}, b'{"message": "You have exceeded a secondary rate limit."}', 60),
        (200, {"Retry-After": "3"}, b'{"errors": [{"type": "RATE_LIMITED"}]}', 3),
        (200, {"X-RateLimit-Remaining": "0"}, b"[]", None),
        (403, {}, b'{"message": "Forbidden"}', None),
    ],
)
def test_how_long_a_reply_asks_to_wait(status, headers, body, seconds):
    assert parsed(status, headers, body).seconds_to_wait() == seconds


@given(st.sampled_from([200, 204, 400, 403, 429, 503]), st.text(max_size=30), st.binary(max_size=60))
def test_any_reply_gives_data_a_wait_or_a_message(status, retry_after, body):
    got = parsed(status, {"Retry-After": retry_after}, body)
    seconds = got.seconds_to_wait()
    assert seconds is None or seconds >= 0
    try:
        got.check()
    except SeenitError as problem:
        assert "forum.example.org" in str(problem)
    else:
        assert isinstance(got.data, dict | list)


async def test_it_waits_as_long_as_it_is_told(forum, naps):
    forum.fail(reply(429, b"Slow down", Retry_After=11), times=2)
    assert "topic_list" in (await fetch(forum.url)).data
    assert naps.count(11) == 2


async def test_it_gives_up_on_a_limit_that_never_lifts(forum):
    forum.fail(reply(429, Retry_After=0))
    with pytest.raises(SeenitError, match="rate limit"):
        await fetch(forum.url)
    assert len(forum.requests) == client_module.MAX_WAITS + 1


@pytest.fixture
def clock(forum, monkeypatch):
    """The fake forum counts as another machine, and time passes only by the client's waits."""
    now, sleep = [0.0], asyncio.sleep

    async def wait(seconds):
        until = now[0] + seconds
        await sleep(0)
        now[0] = max(now[0], until)

    monkeypatch.setattr(client_module, "is_loopback", lambda host: False)
    monkeypatch.setattr(client_module, "proxy_for", lambda url: None)
    start = next(CLOCK_STARTS)
    monkeypatch.setattr(client_module, "time", SimpleNamespace(monotonic=lambda: start + now[0]))
    monkeypatch.setattr(client_module, "asyncio", SimpleNamespace(sleep=wait, to_thread=asyncio.to_thread))
    forum.clock = lambda: now[0]
    return forum.clock


async def test_requests_to_one_site_are_spaced_whichever_source_makes_them(forum, clock):
    await asyncio.gather(fetch(forum.url, times=3), fetch(forum.url, times=3))
    assert clock() == 5


async def test_two_sources_stay_within_what_a_forum_allows_its_admin_keys(forum, clock):
    environment = {"DISCOURSE_API_KEY": STAFF_KEY, "DISCOURSE_URL": forum.url}
    await asyncio.gather(*(fetch(forum.url, environment, times=40) for _ in range(2)))
    assert (len(forum.requests), clock()) == (80, 79 * 2)


async def test_a_crawl_delay_is_kept(forum, clock):
    forum.add_many(1)
    forum.fail(reply(200, b"User-agent: *\nCrawl-delay: 10"), "robots")
    async with Client(Access(), 60) as client:
        await DocsSite(forum.url, client).listing()
    assert (len(forum.requests), clock()) == (3, 11)


@pytest.mark.parametrize("fault", [dropped, cut_off, reply(502), reply(200, b'{"topic_list": {"top'), reply(200)])
async def test_a_passing_fault_is_tried_again(forum, fault):
    forum.fail(fault, times=3)
    assert "topic_list" in (await fetch(forum.url)).data


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (reply(200, b"\n<!DOCTYPE html><title>Log in</title>"), "HTML page .* in place of JSON"),
        (reply(403, b"<html>Checking your browser</html>"), r"HTML page \(status 403\)"),
        (cut_off, "cut off"),
        (reply(200, b'{"topic_list": {"top'), "cut off"),
        (reply(200), "is empty"),
        (reply(200, b"[" * 100_000), "cut off or broken"),
        (reply(200, b"hello"), "not JSON"),
        (reply(502, b"<html>Bad gateway</html>"), "answered 502"),
        (reply(401, b'{"message": "Bad \\u001b[31mcredentials"}'), r"401 \(Bad [^\x1b]*credentials\)"),
        (reply(302, Location="/latest.json"), "in a circle"),
        (reply(302, Location="ftp://127.0.0.1/latest.json"), "not safe to follow"),
        (reply(200, gzip.compress(b" " * (33 << 20), 1), Content_Encoding="gzip"), "over 32 MB"),
    ],
)
async def test_a_lasting_fault_is_named(forum, fault, message):
    forum.fail(fault)
    with pytest.raises(SeenitError, match=message):
        await fetch(forum.url)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_a_byte_order_mark_does_no_harm(forum, encoding):
    forum.fail(reply(200, '{"a": "é"}'.encode(encoding)))
    assert (await fetch(forum.url)).data == {"a": "é"}


async def test_a_site_that_is_down_is_named(forum):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(SeenitError, match=r"Cannot reach http://127\.0\.0\.1"):
            await fetch(f"http://127.0.0.1:{deaf.getsockname()[1]}")


async def test_credentials_go_only_to_their_own_origin_even_through_a_redirect(forum):
    with FakeDiscourse() as other:
        environment = {"DISCOURSE_URL": forum.url, "DISCOURSE_API_KEY": f'"{STAFF_KEY}"\r', "GITHUB_TOKEN": "hub"}
        forum.fail(reply(302, Location=f"{other.url}/latest.json", Set_Cookie="session=1"))
        await fetch(forum.url, environment)
        await fetch(other.url, environment)
    assert forum.requests[0].headers["Api-Key"] == STAFF_KEY
    assert "Authorization" not in forum.requests[0].headers
    assert len(other.requests) == 2
    assert not any({"Api-Key", "Api-Username", "Authorization", "Cookie"} & set(one.headers) for one in other.requests)


@pytest.mark.parametrize("url", ["http://forum.example.org/", "https://forum.example.org.example.com/"])
def test_a_key_goes_to_no_look_alike_and_never_unencrypted(url):
    access = Access.from_environment({"DISCOURSE_URL": "forum.example.org", "DISCOURSE_API_KEY": "k3y"})
    assert access.headers_for(URL("https://forum.example.org:443/t/1.json"))["Api-Key"] == "k3y"
    assert access.headers_for(URL(url)) == {}
    assert "k3y" not in repr(access)


def test_an_enterprise_token_does_not_go_to_the_public_github():
    access = Access.from_environment({"GITHUB_SERVER_URL": "https://git.example.org", "GH_TOKEN": "t"})
    assert access.headers_for(URL("https://git.example.org/api/v3/repos")) == {"Authorization": "Bearer t"}
    assert access.headers_for(URL("https://api.github.com/repos")) == {}


@pytest.mark.parametrize("target", ["http://forum.example.org/", "https://localhost/", "https://[::1]/", "https://["])
def test_a_link_may_not_drop_encryption_or_turn_to_this_machine(target):
    with pytest.raises(SeenitError, match="not safe"):
        Client.link(URL("https://forum.example.org/latest.json"), target)


@pytest.mark.parametrize(
    ("environment", "message"),
    [({"DISCOURSE_API_KEY": "k"}, "Also set DISCOURSE_URL"), ({"GITHUB_TOKEN": "a\nb: c"}, "line break")],
)
def test_unusable_credentials_are_refused(environment, message):
    with pytest.raises(SeenitError, match=message):
        Access.from_environment(environment)


@pytest.mark.parametrize(
    "typed", ["", "ftp://a.example", "https://", "two words", "https://a:b", "https://u:hunter2@a.b"]
)
def test_what_is_no_plain_web_address_is_refused_without_being_echoed(typed):
    with pytest.raises(SeenitError) as caught:
        web_address(typed)
    assert "hunter2" not in str(caught.value)


@given(st.text(st.sampled_from("ab.:/@[]%#?-1é\\ \x00"), max_size=20))
def test_anything_typed_is_an_address_or_a_message(typed):
    try:
        assert web_address(typed).host
    except SeenitError as problem:
        assert "address" in str(problem)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
async def test_a_certificate_that_python_cannot_check_may_be_pythons_fault(tmp_path):
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost -keyout key -out certificate"
    await asyncio.to_thread(subprocess.run, make.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    async with await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", 0, ssl=context) as server:
        with pytest.raises(SeenitError, match="Install Certificates") as refused:
            await fetch(f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}")
    with pytest.raises(SeenitError, match="Install Certificates"), explained("log in"):
        raise refused.value.__cause__
