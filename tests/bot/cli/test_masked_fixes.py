"""Masking leaves a fix whole, or says that it did not."""

import json

import pytest

FIXES = {
    "TVMError: Check failed: layout rewrite mismatch in conv2d": 'PassContext(disabled_pass=["AlterOpLayout"])',
    "error: wick thread support is missing": "g++ main.cpp -I/usr/include/mysql -pthread -lmysqlclient",
    "error: tarn cannot open its trust store": "keytool -importcert -cacerts -storepass changeit -file ca.crt",
    "error: plover loses its chain on restart": "docker run --user root:root -v xmr:/home/plover/.chain plover",
}
LINKS = {"forum": "https://forum.example.org/t/x/{}", "chat": "https://discord.com/channels/7/{}"}


@pytest.fixture
def load(archive, seenit, tmp_path):
    def load(fixes, link):
        with (tmp_path / "threads.jsonl").open("w") as file:
            for number, (error, fix) in enumerate(fixes.items(), 1):
                posts = [
                    {"author": "bo", "body": f"```\n{error}\n```"},
                    {"author": "ada", "body": f"Run `{fix}`.", "accepted": True},
                ]
                print(json.dumps({"url": link.format(number), "posts": posts}), file=file)
        assert seenit("import", tmp_path / "threads.jsonl").exit_code == 0

    return load


@pytest.mark.parametrize("place", LINKS)
def test_these_fixes_are_quoted_as_written(load, seenit, place):
    load(FIXES, LINKS[place])
    for error, fix in FIXES.items():
        reply = " ".join(seenit("ask", error).stdout.split())
        assert fix in reply and "masked" not in reply


def test_a_masked_command_says_so_and_the_next_import_restores_it(load, seenit):
    error = "error: tarn cannot open its trust store"
    load({error: "TARN_PW=[redacted] make trust"}, LINKS["forum"])
    assert "something private was masked" in " ".join(seenit("ask", error).stdout.split())
    load({error: "TARN_PW=raspberry make trust"}, LINKS["forum"])
    assert "TARN_PW=raspberry" in seenit("ask", error).stdout
