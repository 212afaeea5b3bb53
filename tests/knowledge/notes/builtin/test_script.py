import json
import shutil
import sys

import pytest
from click.testing import CliRunner

from scripts.builtin.__main__ import main
from scripts.builtin.scrubbing import scrub

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="the cases are bash commands")

CASE = """
[[note]]
slug = "git-host-key"
needs = ["bash"]

[[note.case]]
files."door.sh" = 'echo "Host key verification failed. shut: $PWD"; exit 1'
run = "bash door.sh"
shows = "shut"
edits = [["door.sh", "exit 1", "exit 0"]]
"""


@pytest.fixture
def output(tmp_path):
    return tmp_path / "captures.json"


@pytest.fixture
def run(tmp_path, output):
    def run(text, *arguments):
        (tmp_path / "cases.toml").write_bytes(text.encode())
        return CliRunner().invoke(main, ["--cases", str(tmp_path), "--output", str(output), *arguments])

    return run


@pytest.mark.parametrize("text", [CASE, "\ufeff" + CASE.replace("\n", "\r\n")], ids=["plain", "BOM and CRLF"])
def test_a_proved_note_is_stored_with_its_scrubbed_output(run, output, text):
    assert run(text).exit_code == 0
    printed = "Host key verification failed. shut: /home/user/project"
    assert json.loads(output.read_text()) == {"git-host-key": [{"command": "bash door.sh", "output": printed}]}


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("; exit 1'", "'", "did not fail"),
        ('shows = "shut"', 'shows = "locked"', "without printing 'locked'"),
        ("Host key", "Door", "gets no note instead"),
        ('"exit 0"', '"exit 2"', "still fails after the fix"),
        ('"exit 1",', '"exit 7",', "door.sh does not hold"),
        ("run =", 'setup = "false; true"\nrun =', "the setup failed"),
        ("run =", 'cure = "false"\nrun =', "the fix failed"),
        ("shows =", "show =", "cases.toml: Object contains unknown field `show`"),
        ("[[note]]", CASE + "[[note]]", "the slug git-host-key is taken"),
    ],
)
def test_a_bad_case_fails_and_loses_nothing(run, output, old, new, complaint):
    run(CASE)
    before = output.read_text()
    result = run(CASE.replace(old, new))
    assert result.exit_code == 1
    assert complaint in result.output
    assert output.read_text() == before


def test_a_missing_tool_is_skipped_unless_strict(run, output):
    run(CASE)
    before = output.read_text()
    text = CASE.replace('["bash"]', '["no-such-compiler"]')
    result = run(text)
    assert result.exit_code == 0
    assert "skipped git-host-key: needs no-such-compiler" in result.output
    assert output.read_text() == before
    assert run(text, "--strict").exit_code == 1


def test_check_writes_nothing(run, output):
    assert "1 proved" in run(CASE, "--check").output
    assert not output.exists()


def test_a_pattern_that_matches_nothing_is_an_error(run):
    result = run(CASE, "window*")
    assert result.exit_code == 1
    assert "No note's slug matches window*" in result.output


def test_cases_do_not_see_the_users_settings(run, output, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-private")
    run(CASE.replace("$PWD", "[$CFLAGS] $PIP_NO_INDEX"))
    assert "shut: [] 1" in output.read_text()


def test_scrubbing_replaces_whole_folders_longest_first():
    places = {"/srv": "/home/user", "/srv/python": "/usr"}
    output = "Looking in links: /srv/wheels\n/srv/python/lib /srv/a /srvx /tmp/ccAAbb12.o  \n"
    assert scrub(output, places) == "/usr/lib /home/user/a /srvx /tmp/cc4Xq1Zb.o"


@pytest.mark.skipif(sys.platform != "linux", reason="the cases expect the GNU tools")
@pytest.mark.parametrize("slug", ["ld-math-library", "make-missing-separator", "python-relative-import"])
def test_real_tools_prove_a_note(slug):
    result = CliRunner().invoke(main, ["--check", slug])
    if f"skipped {slug}" in result.output:
        pytest.skip(result.output)
    assert "1 proved, 0 skipped, 0 failed" in result.output
