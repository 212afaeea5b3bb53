import base64
import json
import re
import tomllib
from urllib.parse import parse_qs, urlsplit

import pytest
from msgspec import structs

from bot.settings import Settings, load_settings


def uncommented(text):
    return re.sub(r"(?m)^#(\w)", r"\1", text)


def manifest_in(output):
    return json.loads(next(line for line in output.splitlines() if line.startswith("{")))


def test_the_settings_file_changes_nothing_until_it_is_edited(seenit, home):
    assert f"Wrote {home.settings_file}" in seenit("init").stdout
    assert load_settings(home.settings_file) == Settings()


def test_the_file_explains_every_setting(seenit, home):
    """When this fails, add the new setting's line to bot/settings/template.py."""
    seenit("init")
    written = tomllib.loads(uncommented(home.settings_file.read_text()))
    known = {table: set(section.__struct_fields__) for table, section in structs.asdict(Settings()).items()}
    assert {table: set(keys) for table, keys in written.items()} == known


def test_every_line_loads_and_all_but_the_examples_are_defaults(seenit, home):
    seenit("init")
    text = uncommented(home.settings_file.read_text())
    home.settings_file.write_text(text)
    assert load_settings(home.settings_file).slack.workspaces == ("T0123ABCD",)
    home.settings_file.write_text(re.sub(r"(?m)^.*# an example$", "", text))
    assert load_settings(home.settings_file) == Settings()


def test_an_existing_file_is_kept_even_a_broken_one(seenit, home):
    home.path.mkdir()
    home.settings_file.write_text("[chat")
    result = seenit("init")
    assert (result.exit_code, home.settings_file.read_text()) == (0, "[chat")
    assert result.stdout.startswith("Kept")


def test_the_invite_link_comes_from_the_token_or_the_option(seenit, monkeypatch):
    assert "--discord-app" in seenit("init").stdout
    assert "client_id=42&" in seenit("init", "--discord-app", "42").stdout
    token = base64.b64encode(b"123456789012345678").decode() + ".made.up"
    monkeypatch.setenv("DISCORD_TOKEN", token)
    output = seenit("init").stdout
    query = parse_qs(urlsplit(re.search(r"https://discord.com/oauth2\S+", output)[0]).query)
    assert query["client_id"] == ["123456789012345678"]
    assert query["permissions"] == [str(1 << 10 | 1 << 11 | 1 << 16 | 1 << 38)]
    assert token not in output


def test_the_slack_manifest_is_printed_and_linked(seenit):
    output = seenit("init").stdout
    query = parse_qs(urlsplit(re.search(r"https://api.slack.com/apps\?\S+", output)[0]).query)
    assert json.loads(query["manifest_json"][0]) == manifest_in(output)
    assert manifest_in(output)["settings"]["socket_mode_enabled"]
    http = manifest_in(seenit("init", "--slack-url", "https://bot.example.org").stdout)
    assert http["settings"]["interactivity"]["request_url"] == "https://bot.example.org/slack/events"


@pytest.mark.parametrize("option", [("--discord-app", "seenit"), ("--slack-url", "http://bot.example.org")])
def test_a_bad_option_writes_nothing(seenit, home, option):
    assert seenit("init", *option).exit_code == 2
    assert not home.settings_file.exists()
