"""Settings that a running bot cannot take up are named in the log."""

import pytest

from bot.serving.reloading import reloaded
from bot.settings import Settings, load_settings
from knowledge.problems import SeenitError


@pytest.mark.parametrize(("name", "value"), [("mode", '"http"'), ("host", '"0.0.0.0"'), ("port", "3001")])
def test_a_new_address_for_slack_asks_for_a_restart(tmp_path, caplog, name, value):
    file = tmp_path / "seenit.toml"
    file.write_text(f"[slack]\n{name} = {value}\n")
    reloaded(Settings(), file)
    assert caplog.messages == [f"A new {name} under [slack] needs a restart of seenit."]


def test_other_settings_are_taken_up_without_a_warning(tmp_path, caplog):
    file = tmp_path / "seenit.toml"
    file.write_text("[answers]\ncaution = 0.9\n")
    assert reloaded(Settings(), file).answers.caution == 0.9
    assert caplog.messages == []


@pytest.mark.parametrize("served", ["discord.servers = [123456789012345678]", 'slack.workspaces = ["T0123ABCD"]'])
@pytest.mark.parametrize("left", ["", "# nothing\n", "[answers]\ncaution = 0.9\n"])
def test_an_emptied_or_cut_file_does_not_silence_a_bot(tmp_path, served, left):
    file = tmp_path / "seenit.toml"
    file.write_text(served)
    running = load_settings(file)
    file.write_text(left)
    with pytest.raises(SeenitError, match="would answer nobody"):
        reloaded(running, file)
