import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.samples import SITE, SOLVED_PASTE, UNKNOWN_PASTE, UNSOLVED_PASTE, WRAPPER_PASTE, header_error, make_thread

EXAMPLE = Path(__file__).parents[3] / "examples" / "link-error.log"


def test_a_fresh_home_answers_from_the_built_in_notes(seenit):
    result = seenit("ask", "--file", EXAMPLE)
    assert result.exit_code == 0
    assert "From seenit's built-in notes" in result.stdout
    assert "-lm" in result.stdout


def test_json_follows_the_contract(answerer, seenit):
    result = json.loads(seenit("ask", "--json", stdin=SOLVED_PASTE).stdout)
    error, match = result["errors"][0], result["matches"][0]
    assert (result["verdict"], error["line"], error["tool"]) == ("answer", 2, "ld")
    assert (match["url"], match["title"]) == (f"{SITE}/t/topic/812", "Link fails")
    assert 0.5 < match["confidence"] <= 1
    assert (
        match["fix"].items()
        >= {
            "post_number": 4,
            "url": f"{SITE}/t/topic/812/4",
            "author": "helper812",
            "text": "Add `-ldl` after the objects.",
            "kind": "accepted",
        }.items()
    )


def test_the_terminal_shows_the_error_the_thread_and_the_fix(answerer, seenit):
    printed = " ".join(seenit("ask", SOLVED_PASTE).stdout.split())
    for part in ("undefined reference to `dlopen'", "Link fails", f"{SITE}/t/topic/812", "-ldl", "helper812", "2024"):
        assert part in printed


@pytest.mark.parametrize(
    ("paste", "words"),
    [(UNSOLVED_PASTE, "no fix yet"), (UNKNOWN_PASTE, "no fix"), (WRAPPER_PASTE, "lines above"), ("", "no error")],
)
def test_every_verdict_exits_with_zero(answerer, seenit, paste, words):
    result = seenit("ask", stdin=paste)
    assert result.exit_code == 0
    assert words in " ".join(result.stdout.split())


def test_explain_shows_the_parts_of_the_ranking(answerer, seenit):
    assert "same error +" in seenit("ask", "--explain", SOLVED_PASTE).stdout
    explanation = json.loads(seenit("ask", "--explain", "--json", SOLVED_PASTE).stdout)["matches"][0]["explanation"]
    assert explanation["same error"] > 0


def test_archive_text_cannot_drive_the_terminal(archive, seenit):
    paste = header_error("zstd_errors.h")
    archive.store.threads.put([make_thread(1, "No \x1b]0;zstd\x07", paste, "Install \x1b[2Jit.", accepted=2)])
    printed = seenit("ask", "--explain", paste).stdout
    assert "Install" in printed
    assert not {"\x1b", "\x07"} & set(printed)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_saved_on_windows_reads_the_same(seenit, tmp_path, encoding):
    (tmp_path / "build.log").write_bytes(SOLVED_PASTE.replace("\n", "\r\n").encode(encoding))
    saved = seenit("errors", "--json", "--file", tmp_path / "build.log")
    assert saved.stdout == seenit("errors", "--json", SOLVED_PASTE).stdout


def test_a_batch_names_a_bad_line_and_runs_the_rest(answerer, seenit, tmp_path):
    cases = [json.dumps({"id": 7, "text": SOLVED_PASTE}), "", "{oops", "[1]", r'{"id": "cut", "text": "hi \ud83d"}']
    (tmp_path / "batch.jsonl").write_text("\n".join(cases))
    result = seenit("ask", "--batch", tmp_path / "batch.jsonl")
    results = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(row["id"], row["verdict"]) for row in results] == [(7, "answer"), ("cut", "none")]
    assert result.exit_code == 1
    assert "line 3" in result.stderr
    assert "line 4" in result.stderr


def test_a_log_past_the_limit_is_refused(seenit):
    result = seenit("errors", stdin=b"x" * 22_000_000)
    assert result.exit_code == 1
    assert "20 MB" in result.stderr


def test_two_inputs_are_refused(seenit):
    assert "only one" in seenit("ask", "text", "--file", EXAMPLE).stderr


@pytest.mark.parametrize("arguments", [["--help"], ["errors", SOLVED_PASTE]])
def test_help_and_errors_load_no_model_and_make_no_home(home, arguments):
    script = "import sys; from bot.cli.main import cli; cli(standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    assert not {"onnxruntime", "faiss", "numpy", "tokenizers"} & set(loaded.stdout.split())
    assert not home.path.exists()


def test_a_misspelt_setting_is_named(home, seenit):
    home.path.mkdir()
    home.settings_file.write_text("[answers]\ncuation = 0.9\n", encoding="utf-16")
    result = seenit("ask", "text")
    assert result.exit_code == 1
    assert "cuation" in result.stderr
    assert "settings.toml" in result.stderr


def test_a_command_in_a_fix_is_not_wrapped(archive, seenit, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    paste, command = header_error("zstd_errors.h"), "`sudo apt install --yes libzstd-dev`"
    archive.store.threads.put([make_thread(1, "No zstd", paste, f"You need to run {command} first.", accepted=2)])
    assert command in seenit("ask", paste).stdout
