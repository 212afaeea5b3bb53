"""The files under deploy/, and what the manual says to do with them."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.skipif(not shutil.which("setpriv") or os.geteuid() != 0, reason="changes user, as root on Linux")
def test_a_command_runs_as_the_services_user_in_its_home_with_its_tokens(tmp_path):
    example = (ROOT / "deploy/seenit.env.example").read_text()
    (tokens := tmp_path / "seenit.env").write_text(example.replace("GITHUB_TOKEN=", "GITHUB_TOKEN=abc"), newline="\r\n")
    script = (ROOT / "deploy/as-seenit").read_text()
    here = {"/etc/seenit.env": tokens, "/var/lib/seenit": "/usr", "=seenit": "=daemon", "/opt/seenit/bin/seenit": "sh"}
    for installed, stand_in in here.items():
        script = script.replace(installed, str(stand_in))
    show = 'echo "$(id -un) $(pwd) $SEENIT_HOME $GITHUB_TOKEN ${SEENIT_ASSISTANT_KEY?}."'
    shown = subprocess.check_output(["sh", "-c", script, "as-seenit", "-c", show], cwd=tmp_path)
    assert shown == b"daemon /usr /usr abc .\n"


def test_no_guide_reloads_with_docker_kill_which_turns_restarts_off():
    for guide in (ROOT / "docs").glob("*.md"):
        assert "kill -s HUP" not in guide.read_text(encoding="utf-8"), guide.name
