"""Who may do what, on a server that these tests start."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import time

import aiohttp
import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from bot.replay.running import run_replay
from bot.settings import Settings
from bot.settings.web import WebSettings
from bot.web import front as front_module
from bot.web.front import WebFront
from bot.web.sessions import SESSION_SECONDS, Sessions
from bot.web.site import redirect
from bot.web.tokens import Role, Tokens
from knowledge.problems import SeenitError
from knowledge.text.addresses import is_loopback
from tests.bot.reports.chat import ask_in_chat, vote
from tests.bot.web.serving import AS_MAINTAINER, AS_READER, READ_TOKEN, TOKEN, add, paste_form, serving
from tests.samples import FORUM, SOLVED_PASTE, header_error, make_thread

KEY = FORUM[0].key
CHANGES = sorted(
    {route.path for page in front_module.PAGES for route in page.routes if route.method == "POST"}
    - {"/", "/api/ask", "/mcp", "/sign-in", "/sign-out"}
)
PAGES = (
    "/",
    "/queue",
    "/notes",
    "/replay/progress",
    "/report",
    "/report.html",
    "/replay",
    f"/thread?key={KEY}",
    "/api/report",
)


async def test_someone_at_this_machine_reads_with_no_token(client):
    for path in PAGES:
        assert (await client.get(path)).status == 200, path


async def test_every_change_needs_the_maintainers_token(tokens_set, client, archive):
    before = archive.store.threads.revision
    form = {"key": KEY, "post": "none", "error": SOLVED_PASTE, "fix": "Do this."}
    assert {"/thread/fix", "/note", "/note/delete", "/replay/run", "/replay/judge"} <= set(CHANGES)
    for path in CHANGES:
        for headers in ({}, AS_READER, {"Authorization": "Bearer wrong"}):
            assert (await client.post(path, data=form, headers=headers)).status == 401, path
    assert archive.store.threads.revision == before
    assert (await client.post("/thread/fix", data=form, headers=AS_MAINTAINER)).status == 200
    assert archive.store.threads.get(KEY).fix_rejected


@pytest.mark.parametrize(
    "headers", [{"Host": "seenit.example.org"}, {"X-Forwarded-For": "203.0.113.9"}, {"CF-Connecting-IP": "203.0.113.9"}]
)
async def test_a_request_by_another_name_or_through_a_proxy_needs_a_token(client, headers):
    for path in PAGES:
        response = await client.get(path, headers=headers)
        assert response.status == 401
        assert "Link fails" not in await response.text()
    assert (await client.post("/api/ask", data=SOLVED_PASTE, headers=headers)).status == 401
    assert (await client.post("/api/ask", data=SOLVED_PASTE, headers=headers | AS_MAINTAINER)).status == 200


async def test_a_plain_proxy_that_speaks_the_older_http_needs_a_token(url):
    async with aiohttp.ClientSession(url, version=aiohttp.HttpVersion10) as proxy:
        assert (await proxy.get(f"/thread?key={KEY}")).status == 401
        assert (await proxy.get(f"/thread?key={KEY}", headers=AS_MAINTAINER)).status == 200


@pytest.mark.skipif(sys.platform != "linux" or os.getuid() or not shutil.which("curl"), reason="Needs root and curl")
@pytest.mark.parametrize(("account", "status"), [(0, b"200"), (65534, b"401")])
async def test_a_plain_proxy_under_another_account_needs_a_token(url, account, status):
    command = ("curl", "--silent", "--output", os.devnull, "--write-out", "%{http_code}", f"{url}/report")
    assert (await asyncio.to_thread(subprocess.check_output, command, user=account, env={})) == status


@pytest.mark.parametrize("variable", ["SEENIT_WEB_TOKEN", "SEENIT_WEB_READ_TOKEN"])
async def test_once_a_token_is_set_even_this_machine_needs_one(serve, monkeypatch, variable):
    monkeypatch.setenv(variable, READ_TOKEN)
    client = await serve()
    for path in PAGES:
        assert (await client.get(path)).status == 401
        assert (await client.get(path, headers=AS_READER)).status == 200
    assert (await client.post("/api/ask", data=SOLVED_PASTE)).status == 401


async def test_on_a_public_page_anyone_asks_and_reads_threads_and_no_more(tokens_set, serve):
    async def metrics(_):
        return web.Response()

    client = await serve([web.get("/metrics", metrics)], public=True, asks_per_minute=2)
    assert (await (await client.post("/api/ask", data=SOLVED_PASTE)).json())["verdict"] == "answer"
    page = await (await client.post("/", data=paste_form(SOLVED_PASTE))).text()
    assert "-ldl" in page and "/queue" not in page
    assert (await client.post("/api/ask", data=SOLVED_PASTE)).status == 429
    reads = {
        re.sub("{.*}", "1", route.path) for page in front_module.PAGES for route in page.routes if route.method == "GET"
    }
    statuses = {path: (await client.get(path, params={"key": KEY})).status for path in (*reads, "/metrics")}
    assert {path for path, status in statuses.items() if status != 401} == {"/", "/thread", "/sign-in", "/static/1"}
    assert statuses["/thread"] == 200
    assert {(await client.post(path)).status for path in CHANGES} == {401}


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.7", "seenit.example.org", "localhost.example.org"])
def test_it_will_not_listen_beyond_loopback_with_no_token(answerer, host):
    assert not is_loopback(host)
    with pytest.raises(SeenitError, match="SEENIT_WEB_TOKEN must be set"):
        WebFront(answerer, Settings(web=WebSettings(host=host)))


async def test_a_reader_signs_in_with_the_read_token(tokens_set, client):
    assert (await client.get("/")).status == 401
    assert (await client.get("/static/style.css")).status == 200
    await client.post("/sign-in", data={"token": READ_TOKEN})
    assert (await client.get("/")).status == 200
    assert (await client.post("/replay/run")).status == 401


async def test_with_no_token_set_one_is_made_in_the_home_and_kept(answerer, home, caplog):
    caplog.set_level("INFO")
    file = home.path / "web-token"
    async with serving(answerer) as front, aiohttp.ClientSession(front.url) as client:
        token = file.read_text().strip()
        page = await (await client.get("/sign-in")).text()
        assert str(file) in page
        assert str(file) not in await (await client.get("/sign-in", headers={"Host": "example.org"})).text()
        headers = {"Authorization": f"Bearer {token}"}
        assert (await client.post("/thread/fix", data={"key": KEY, "post": "2"}, headers=headers)).status == 200
    assert token not in page + caplog.text + repr(front.tokens)
    assert os.name != "posix" or file.stat().st_mode & 0o077 == 0
    file.write_bytes(f"{token}\r\n".encode("utf-16"))
    assert WebFront(answerer, Settings()).tokens.maintainer == token


@pytest.mark.parametrize("token", ["short", "with a space 0123456789", "ünïcödé-0123456789"])
def test_a_poor_token_is_refused_at_the_start(answerer, monkeypatch, token):
    monkeypatch.setenv("SEENIT_WEB_TOKEN", token)
    with pytest.raises(SeenitError, match="16 or more"):
        WebFront(answerer, Settings())


async def test_a_port_in_use_is_named(answerer, url):
    with pytest.raises(SeenitError, match=r"cannot listen on 127.0.0.1, port \d+"):
        async with serving(answerer, port=int(url.rpartition(":")[2])):
            pass


async def test_signing_in_and_out(client):
    assert (await client.post("/sign-in", data={"token": "wrong"})).status == 403
    assert (await client.get("/note")).status == 401
    response = await client.post("/sign-in", data={"token": f" {TOKEN}\n", "back": "/note"})
    assert (response.status, response.url.path) == (200, "/note")
    cookie = response.history[0].headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie and TOKEN not in cookie
    await client.post("/sign-out")
    assert (await client.get("/note")).status == 401


async def test_signing_out_ends_that_session_for_good_and_no_other(serve, archive):
    first, second = await serve(), await serve()
    for client in (first, second):
        await client.post("/sign-in", data={"token": TOKEN})
    copied = {"Cookie": "; ".join(f"{cookie.key}={cookie.value}" for cookie in first.cookie_jar)}
    assert (await (await serve()).get("/note", headers=copied)).status == 200
    await first.post("/sign-out")
    for client in (first, await serve()):  # the second is a restart
        assert (await client.post("/thread/fix", data={"key": KEY, "post": "none"}, headers=copied)).status == 401
    assert not archive.store.threads.is_marked(KEY)
    assert (await second.get("/note")).status == 200


def test_a_session_ends_with_time_or_with_its_token(monkeypatch, tmp_path):
    tokens = Tokens(TOKEN, READ_TOKEN)
    sessions = Sessions(tokens, tmp_path / "ended")
    session, ends = sessions.start(Role.MAINTAINER), str(int(time.time()) + 60)
    assert sessions.role_of(session) is Role.MAINTAINER
    assert sessions.role_of(f"{ends}.{tokens.sign(Role.MAINTAINER, ends)}") is Role.MAINTAINER  # the first release's
    assert sessions.role_of(sessions.start(Role.READER)) is Role.READER
    assert sessions.role_of("9" + session) is Role.STRANGER
    assert Sessions(Tokens(TOKEN + "x"), tmp_path / "ended").role_of(session) is Role.STRANGER
    later = time.time() + SESSION_SECONDS + 5
    monkeypatch.setattr(time, "time", lambda: later)
    assert sessions.role_of(session) is Role.STRANGER


@given(st.text())
def test_no_other_text_is_a_token_or_a_signature(text):
    tokens = Tokens(TOKEN)
    assert tokens.role_of_token(text) is tokens.signer_of("99999999999", text) is Role.STRANGER


@pytest.mark.parametrize("place", ["https://example.org", "//example.org", "/\\example.org", "/\t/example.org", ""])
def test_a_form_goes_back_only_to_this_site(place):
    assert redirect(place).headers["Location"] == "/"
    assert redirect("/replay?page=2#case-3").headers["Location"] == "/replay?page=2#case-3"


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.org"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
async def test_other_sites_pages_are_refused_even_when_signed_in(client, archive, headers):
    await client.post("/sign-in", data={"token": TOKEN})
    assert (await client.post("/thread/fix", data={"key": KEY, "post": "none"}, headers=headers)).status == 403
    assert (await client.post("/api/ask", data=SOLVED_PASTE, headers=headers)).status == 403
    assert (await client.get("/api/report", headers=headers)).status == 403
    assert not archive.store.threads.is_marked(KEY)


async def test_this_sites_own_forms_and_links_from_elsewhere_work(url):
    async with aiohttp.ClientSession(url) as client:
        assert (await client.post("/api/ask", data=SOLVED_PASTE, headers={"Origin": url})).status == 200
        link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
        assert (await client.get("/report", headers=link)).status == 200


async def test_every_response_carries_the_policy(client):
    for path in ("/", "/api/report", "/nowhere", "/note", "/static/paste.js"):
        headers = (await client.get(path)).headers
        assert headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert headers["X-Content-Type-Options"] == "nosniff"
        assert "Access-Control-Allow-Origin" not in headers


async def test_health_checks_and_webhooks_are_open_and_other_added_routes_are_not(tokens_set, serve):
    async def echo(request):
        return web.Response(body=await request.read())

    routes = [web.get("/healthz", echo), web.get("/metrics", echo), web.post("/webhooks/forum", echo)]
    client, proxied = await serve(routes, requests_per_minute=2), {"Host": "seenit.example.org"}
    for _ in range(3):
        assert (await client.get("/healthz", headers=proxied)).status == 200
    assert await (await client.post("/webhooks/forum", data="signed", headers=proxied)).text() == "signed"
    assert (await client.get("/metrics", headers=proxied)).status == 401
    assert (await client.get("/metrics", headers=proxied | AS_READER)).status == 200


async def test_private_channels_never_show_without_the_maintainers_token(tokens_set, serve, archive):
    client = await serve(public=True)
    paste = header_error("embargoed_chip.h")
    private = [
        make_thread(
            number, "Embargoed port", f"```\n{paste}\n```", "Use the embargoed kit.", accepted=2, audience="slack:C9"
        )
        for number in (840, 841)
    ]
    pointer = make_thread(842, "Same trouble", f"```\n{SOLVED_PASTE}\n```", f"See {private[0].url}", accepted=2)
    add(archive, *private, pointer)
    for _ in range(2):
        ask_in_chat(archive, "RuntimeError: embargoed firmware refused the handshake", audience="slack:C9")
    vote(archive, paste, KEY, helpful=False)
    vote(archive, SOLVED_PASTE, private[0].key, helpful=False)
    run_replay(archive)
    report = await (await client.get("/api/report", headers=AS_MAINTAINER)).json()
    cause = next(row["id"] for row in report["recurring"] if "embargoed_chip" in row["error"])

    async def shown(headers):
        paths = (
            "/report",
            "/queue?show=all",
            "/api/report",
            f"/report/{cause}",
            "/replay?caution=0",
            "/api/replay",
            f"/thread?key={private[0].key}",
        )
        responses = [await client.get(path, headers=headers) for path in paths]
        for text in (paste, SOLVED_PASTE):
            responses.append(await client.post("/api/ask", data=text, headers=headers))
        responses.append(await client.post("/", data=paste_form(paste), headers=headers))
        texts = [(await response.text()).lower() for response in responses]
        # The asker's own paste comes back, and only that.
        return ["embargoed" in text for text in texts[:7] + [text.replace("embargoed_chip", "") for text in texts[7:]]]

    assert await shown(AS_MAINTAINER) == [True] * 10
    assert not any(await shown({}))
    assert not any(await shown(AS_READER))
    assert "embargoed" not in (await (await client.get("/report.html", headers=AS_MAINTAINER)).text()).lower()
