"""Random secrets, written in many ways and sent in by every door, reach no reply, link, log or file of the home."""

import gzip
import html
import json
import logging
import random
import string
from urllib.parse import unquote_plus

import aiohttp
from msgspec.structs import replace

from bot.core.answering import Answerer
from knowledge.sources.files.jsonl import to_record
from tests.bot.web.serving import paste_form, serving
from tests.samples import make_thread

WAYS = [
    "deploy --password {any}",
    "['docker', 'login', '-u', 'jo', '--password', '{any}']",
    "['mysql', '-uroot', '-p{any}']",
    "redis-cli -a {any} ping",
    "signtool sign /f key.pfx /p {any} app.exe",
    "sshpass -p {any} ssh builder",
    "curl -u jo:{any} https://example.org/",
    "curl -H 'Authorization: Bearer {any}'",
    "git clone https://jo:{any}@example.org/a.git",
    "fetch https://example.org/t/jo-{hex}/main/repodata.json",
    "fetch https://example.org/file?token={any}&v=2",
    "env DB_PASSWORD=x7&{any}",
    "env MAIL_KEY={any}",
    "cmake -DAPI_KEY={any} ..",
    'send {{"client_secret": "{any}"}}',
    "use ghp_{any}",
    "notify {name}@gmail.com",
    "cat /home/{name}/notes.txt",
    r"type C:\Users\{name}\notes.txt",
]
AROUND = [
    "RuntimeError: the {} step failed: {}",
    "error: the {} step failed: {}",
    "CMake Error at a.cmake:3 (message):\n  The {} step failed:\n\n    {}",
    "$ {1}\nmain.c:1:10: fatal error: {0}.h: No such file or directory",
    'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    {1}\nKeyError: {0}',
]
STEP = "frobnicate"  # harmless, so it shows that the text did arrive where the secret is looked for
FRAGMENT = 10


class Planted:
    def __init__(self, seed):
        self._chance, self._ways = random.Random(seed), {}

    def pastes(self, *, published=False):
        """What its author has published keeps its addresses and paths, so only keys are planted there."""
        ways = [way for way in WAYS if not (published and "{name}" in way)]
        for way in self._chance.sample(ways, len(ways)):
            long = "q7" + "".join(self._chance.choices(string.ascii_letters + string.digits, k=34))
            forms = {"hex": self._chance.randbytes(16).hex(), "name": long[:14].lower(), "any": long}
            secret = next(value for form, value in forms.items() if f"{{{form}}}" in way)
            self._ways[secret.lower()] = paste = self._chance.choice(AROUND).format(STEP, way.format(**forms))
            yield paste

    def assert_absent(self, place, text, *, has_the_error=True):
        text = html.unescape(unquote_plus(text)).replace("\\", "").lower()
        assert STEP in text or not has_the_error, place
        leaked = [
            paste
            for secret, paste in self._ways.items()
            if any(secret[at : at + FRAGMENT] in text for at in range(len(secret) - FRAGMENT + 1))
        ]
        assert not leaked, f"{place} holds the secrets of {leaked}"

    def assert_not_kept(self, home, caplog):
        files = (file for file in home.path.rglob("*") if file.is_file() and "builtin" not in file.parts)
        self.assert_absent("The home", "".join(file.read_bytes().decode("latin-1") for file in files))
        ours = (record for record in caplog.records if not record.name.startswith(("discord", "slack", "aiohttp")))
        self.assert_absent("The log", " ".join(repr(vars(record)) for record in ours), has_the_error=False)


async def test_in_chat(chat, home, caplog):
    for name in ("bot", "index", "knowledge", "seenit"):
        caplog.set_level(logging.DEBUG, name)
    planted, shown = Planted(chat.platform), []
    await chat.start(chat={"new_topic_url": "https://forum.example.org"}, moderator_channel=chat.moderators)
    doors = [
        lambda paste: chat.say(paste, chat.general, mention=True),
        lambda paste: chat.say("", chat.direct, files=[("build.log.gz", gzip.compress(paste.encode()))]),
        lambda paste: chat.command(paste),
        lambda paste: chat.say(paste, chat.help),
    ]
    for turn in range(2):
        for number, paste in enumerate(planted.pastes()):
            shown += await doors[(number + turn) % len(doors)](paste)
    for reply in [reply for reply in shown if "Ask a helper" in reply.buttons][:3]:
        shown += await chat.press(reply, "Ask a helper")
    assert any("new-topic" in json.dumps(reply.raw, default=str) for reply in shown)
    planted.assert_absent("A reply", json.dumps([reply.raw for reply in shown], default=str))
    planted.assert_not_kept(home, caplog)


async def test_in_a_thread_that_is_learned(chat, home, caplog):
    planted = Planted(f"learned on {chat.platform}")
    await chat.start()
    log, fix, attached = ("\n".join(planted.pastes()) for _ in range(3))
    question, _ = await chat.open_thread(f"```\n{log[:1500]}\n```".rpartition(" ")[0])
    await chat.say("The rest:", thread=question, files=[("build.log", attached.encode())])
    await chat.say("Run this:\n" + "\n".join(fix.split("\n")[:12]), by=chat.ben, thread=question)
    before = chat.store.threads.count()
    shown = await chat.mark(chat.last_said, chat.mod)
    assert chat.store.threads.count() == before + 1
    planted.assert_absent("A reply", json.dumps([reply.raw for reply in shown], default=str), has_the_error=False)
    planted.assert_not_kept(home, caplog)


async def test_in_an_archive_on_the_web_and_in_the_terminal(archive, home, seenit, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    planted = Planted("elsewhere")
    threads = [
        make_thread(number, paste.split("\n")[0], f"```\n{paste}\n```", f"Run it again:\n```\n{fix}\n```", accepted=2)
        for first, published in ((1, True), (101, False))
        for number, (paste, fix) in enumerate(
            zip(planted.pastes(published=published), planted.pastes(published=published), strict=True), first
        )
    ]
    threads = [replace(thread, url=None) if int(thread.id) > 100 else thread for thread in threads]
    (tmp_path / "threads.jsonl").write_text("\n".join(json.dumps(to_record(thread)) for thread in threads))
    assert seenit("import", tmp_path / "threads.jsonl").exit_code == 0
    printed = [seenit("export").output]
    batch = "\n".join(json.dumps({"id": 1, "text": paste}) for paste in planted.pastes())
    printed += [seenit(command, "--batch", "-", stdin=batch).output for command in ("ask", "errors")]
    for output in printed:
        planted.assert_absent("The terminal", output)
    async with serving(Answerer(archive)) as front, aiohttp.ClientSession(front.url, raise_for_status=True) as client:
        for paste in planted.pastes():
            async with client.post("/", data=paste_form(file=paste.encode())) as page:
                planted.assert_absent("The page", await page.text())
            async with client.post("/api/ask", json={"text": paste}) as answer:
                planted.assert_absent("The API", await answer.text())
    planted.assert_not_kept(home, caplog)
