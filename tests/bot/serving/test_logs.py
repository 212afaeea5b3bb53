import json
import logging
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.decision_log import log_decision
from bot.serving.logs import LineFormatter, set_up_logging
from knowledge.problems import SeenitError

TOKEN = "an-unusual-looking-value"
STYLES = ("text", "json")


def line(message, style="text", *, logger="bot.chat", problem=None, **fields):
    record = logging.LogRecord(logger, logging.ERROR, "", 0, message, (), problem and (type(problem), problem, None))
    record.fields = fields
    return LineFormatter(style, {"DISCORD_TOKEN": f'"{TOKEN}"\r', "HOME": "/home/ada"}).format(record)


@pytest.fixture
def logged(capsys):
    """Sets the real logging up, and puts back what was there."""
    loggers = [logging.getLogger(name) for name in (None, "bot", "index", "knowledge", "seenit", "seenit.decision")]
    levels, handlers = [logger.level for logger in loggers], logging.root.handlers[:]

    def start(style, level):
        logging.root.handlers.clear()
        set_up_logging(style, level, {})
        return lambda: capsys.readouterr().err.splitlines()

    yield start
    logging.captureWarnings(False)
    logging.raiseExceptions, logging.root.handlers[:] = True, handlers
    for logger, level in zip(loggers, levels, strict=True):
        logger.setLevel(level)


def test_a_decision_is_one_line_with_its_reason(logged):
    read = logged("text", "info")
    log_decision("discord", "quiet", "no error", channel="42", verdict=None, seconds=0.25)
    (written,) = read()
    assert written.endswith('decision platform=discord decision=quiet reason="no error" channel=42 seconds=0.25')


def test_json_lines_have_flat_fields(logged):
    read = logged("json", "info")
    log_decision("slack", "replied", "asked", verdict="answer", seconds=0.25)
    (written,) = map(json.loads, read())
    assert written.pop("time").endswith("Z")
    head = {"level": "info", "logger": "seenit.decision", "event": "decision", "platform": "slack"}
    assert written == head | {"decision": "replied", "reason": "asked", "verdict": "answer", "seconds": 0.25}


def test_above_info_a_decision_is_still_counted_but_not_written(logged):
    read = logged("text", "warning")
    log_decision("web", "replied", "asked")
    assert read() == []
    assert logging.getLogger("seenit.decision").isEnabledFor(logging.INFO)


def test_libraries_stay_quiet_even_at_debug(logged):
    read = logged("text", "debug")
    chatty = logging.getLogger("some_library.gateway")
    chatty.setLevel(logging.DEBUG)
    chatty.debug("Received what someone wrote")
    logging.getLogger("bot.sync").debug("synced")
    assert [written.partition(": ")[2] for written in read()] == ["synced"]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("secret", "around"),
    [
        (TOKEN, "Sent {} as it was"),
        ("ghp_" + "a1B2" * 9, "Cloning with {} failed"),
        ("aW50ZXJhY3Rpb24", "POST https://discord.example/api/v10/webhooks/123/{}/messages failed"),
        ("0f9e8d7c", "Connecting to wss://slack.example/link/?ticket={}"),
    ],
)
def test_no_token_is_written(style, secret, around):
    text = around.format(secret)
    written = line(text, style, problem=SeenitError(text), source=text)
    assert secret not in written and written.count(around.split()[0]) == 3


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("message", ["Unhandled request ({'text': 'my aardvark'})", "Failed (message: my aardvark)"])
def test_an_event_that_a_library_quotes_is_cut_off(style, message):
    written = line(message, style, logger="slack_bolt.App")
    assert "aardvark" not in written and message.split()[0] in written


@pytest.mark.parametrize("style", STYLES)
def test_a_crash_gives_types_and_places_but_not_the_text_that_caused_it(style):
    paste = "my aardvark"
    try:
        try:
            int(paste)
        except ValueError as problem:
            raise KeyError(paste) from problem
    except KeyError:
        written = line("It crashed.", style, problem=sys.exception())
    assert "aardvark" not in written
    assert all(part in written for part in ("KeyError", "caused by ValueError", "test_logs.py:"))


@given(st.text(), st.text())
def test_nothing_can_forge_a_second_line(message, value):
    assert len(line(message, "text", channel=value).splitlines()) == 1
    (written,) = line(message, "json", channel=value, level=value).splitlines()
    assert json.loads(written)["level"] == "error"


def test_the_operators_own_paths_stay_whole_and_other_peoples_do_not():
    written = line("Cannot write /home/ada/.local/share/seenit/index, nor /home/adam/x, for bob@mail.net")
    assert "/home/ada/.local/share/seenit/index" in written
    assert "adam" not in written
    assert "bob@" not in written
