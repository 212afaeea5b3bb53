"""What people give a command by mistake gets its cause and its remedy."""

import json
import lzma
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.samples import SOLVED_PASTE, UNKNOWN_PASTE

MAIN = "from bot.cli.main import main; main()"


def first_error(result):
    return json.loads(result.stdout)["errors"][0]["text"]


@pytest.mark.parametrize("line", ["-bash: cmake: command not found", "-- Could NOT find Boost (missing: system)"])
def test_a_quoted_line_may_start_with_a_dash(seenit, line):
    assert first_error(seenit("errors", line, "--json")) == first_error(seenit("errors", "--json", stdin=line))


def test_a_misspelt_option_is_still_refused(seenit):
    assert seenit("errors", "--jsno", "text").exit_code == 2


def test_words_need_no_quotes(seenit):
    assert first_error(seenit("errors", "--json", "KeyError:", "'shape'")) == "KeyError: 'shape'"


def test_a_file_given_as_text_is_pointed_out_and_not_read(seenit, tmp_path):
    (tmp_path / "output").write_text(SOLVED_PASTE)
    for name in (tmp_path / "output", "missing.log"):
        result = seenit("errors", name)
        assert result.stdout == "No error found.\n"
        assert "--file" in result.stderr
    assert seenit("errors", SOLVED_PASTE * 100).stderr == ""


def test_an_empty_pipe_is_told_about_standard_error(seenit):
    result = seenit("errors", stdin="\n")
    assert result.exit_code == 0
    assert "2>&1" in result.stderr


@pytest.mark.parametrize(
    ("content", "remedy"),
    [(b"7z\xbc\xaf\x27\x1c" + bytes(range(64)), "Unpack it"), (Path(sys.executable).read_bytes()[:9000], "as text")],
    ids=["7-Zip", "program"],
)
def test_what_is_not_text_is_refused(seenit, content, remedy):
    result = seenit("errors", stdin=content)
    assert (result.exit_code, result.stdout) == (1, "")
    assert remedy in result.stderr


def test_an_xz_log_is_unpacked(seenit):
    assert "dlopen" in first_error(seenit("errors", "--json", stdin=lzma.compress(SOLVED_PASTE.encode())))


def test_a_log_with_padding_bells_and_colours_is_text(seenit):
    log = "\0" * 50 + "\n" + "\x1b[1m\x0fbuilding\x07\x1b[0m\n" * 50 + SOLVED_PASTE
    assert "dlopen" in first_error(seenit("errors", "--json", stdin=log))


def test_a_log_given_as_a_batch_stops_early(seenit):
    result = seenit("errors", "--batch", "-", stdin="compiling\n" * 1000)
    assert result.exit_code == 1
    assert len(result.stderr.splitlines()) == 21
    assert "use --file" in result.stderr


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\r"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_batch_reads_the_same_however_it_was_saved(seenit, tmp_path, encoding, line_end):
    lines = [json.dumps({"id": number, "text": SOLVED_PASTE}) for number in (1, 2)]
    (tmp_path / "batch").write_bytes(line_end.join(lines).encode(encoding))
    results = map(json.loads, seenit("errors", "--batch", tmp_path / "batch").stdout.splitlines())
    assert [(row["id"], row["errors"][0]["line"]) for row in results] == [(1, 2), (2, 2)]


def test_with_nothing_imported_a_miss_says_what_to_do_next(archive, seenit):
    assert "seenit import" in seenit("ask", UNKNOWN_PASTE).stderr


def test_a_misspelt_command_gets_a_suggestion(seenit):
    result = seenit("improt")
    assert result.exit_code == 2
    assert "Did you mean 'import'?" in result.stderr


def test_an_address_given_to_import_is_sent_to_sync(seenit):
    assert "seenit sync URL" in seenit("import", "https://forum.example.org").stderr


@pytest.mark.parametrize("command", [["status"], ["init"], ["doctor"], ["backup"], ["serve"], ["restore", __file__]])
@pytest.mark.parametrize("place", [__file__, f"{__file__}/below", "~no-such-user/home"], ids=["file", "below", "user"])
def test_an_impossible_home_names_its_variable(seenit, monkeypatch, command, place):
    monkeypatch.setenv("SEENIT_HOME", place)
    result = seenit(*command)
    assert result.exit_code == 1
    assert "Set SEENIT_HOME" in result.output


def test_a_backup_into_a_missing_folder_is_not_named_after_it(archive, seenit, tmp_path):
    assert "There is no folder" in seenit("backup", f"{tmp_path}/backups/").stderr
    assert not (tmp_path / "backups").exists()


def test_a_system_error_names_the_file_in_words(archive, seenit, tmp_path):
    page = tmp_path / "missing" / "report.html"
    assert seenit("report", "--html", page).stderr.startswith(f"Error: {page}: No such file or directory. Check")


def test_forgetting_a_name_that_matches_nothing_says_so(archive, seenit):
    assert "Nothing was stored under that name" in seenit("forget", "--author", "misspelt").stdout


def test_ctrl_c_exits_as_shells_expect(seenit, monkeypatch):
    def interrupted(_text):
        raise KeyboardInterrupt

    monkeypatch.setattr("bot.cli.errors.read_errors", interrupted)
    assert seenit("errors", "text").exit_code == 130


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux")
@pytest.mark.parametrize(("arguments", "words"), [("errors <&-", "empty"), ("--help >/dev/full", "disk space")])
def test_closed_and_full_streams_give_no_traceback(arguments, words):
    environment = os.environ | {"PYTHON": sys.executable, "MAIN": MAIN}
    script = f'"$PYTHON" -c "$MAIN" {arguments}'
    done = subprocess.run(["sh", "-c", script], env=environment, capture_output=True, text=True, check=False)
    assert words in done.stderr
    assert "Traceback" not in done.stderr


def test_an_argument_in_another_encoding_is_still_text(archive, seenit):
    assert "not stored" in seenit("forget", "id:caf\udce9").stdout
