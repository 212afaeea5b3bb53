import json
from pathlib import Path

import pytest

from knowledge.errors import read_errors
from knowledge.notes.advising import builtin_fixes
from knowledge.questions.setups import read_setup

LINES = (Path(__file__).parent / "samples/reports.jsonl").read_text("utf-8").splitlines()
REPORTS = {report["id"]: report for report in map(json.loads, LINES)}


@pytest.mark.parametrize("name", [name for name, report in REPORTS.items() if report["cause_contains"]])
def test_the_cause_comes_first(name):
    first = read_errors(REPORTS[name]["text"])[0]
    assert any(part in first.text for part in REPORTS[name]["cause_contains"])


def test_a_mails_signature_is_no_error():
    assert read_errors(REPORTS["signature-as-error"]["text"]) == []


@pytest.mark.parametrize(
    ("name", "says", "never"),
    [
        ("tvm-wheel-no-lib", "reinstall both wheels", "`build` folder"),
        ("tvm-ffi-empty", "submodule", "uv init"),
        ("tvm-llvm-api", "does not suit this LLVM", "arguments"),
        ("tvm-ffi-version", "apache-tvm-ffi<", "terminate"),
        ("idf-pip-note", "", "virtual environment"),
        ("esp32-ledc", "`ledcAttach(", "Declare"),
        ("go-too-old", "newer Go", "tidy"),
        ("gradle-jvm-target", "same JVM target", "JAVA_HOME"),
        ("remedy-in-message", "`xcodebuild -downloadComponent MetalToolchain`", "sudo"),
        ("delete-source", "`nvcc`", "Delete"),
        ("guessed-crate", "`mod helpers;`", "cargo add helpers"),
        ("guessed-npm", "`./`", "npm install src"),
        ("old-cmake-command", "too old", "spelling"),
    ],
)
def test_the_advice_fits(name, says, never):
    text = REPORTS[name]["text"]
    advice = " ".join(fix.text for fix in builtin_fixes(read_errors(text), text, read_setup(text)))
    assert says in advice
    assert never not in advice


@pytest.mark.parametrize(
    ("check", "found"),
    [
        ("R code for possible problems ... NOTE", "plot_{0}: no visible binding for global variable '{0}'"),
        ("for missing documentation entries ... WARNING", "Undocumented code objects:\n  '{0}'"),
        ("top-level files ... NOTE", "Non-standard file/directory found at top level:\n  '{0}.txt'"),
        ("package dependencies ... ERROR", "Package required but not available: '{0}'"),
        ("files in 'vignettes' ... [2s/3s] WARNING", "Files in 'vignettes' but no files in 'inst/doc':\n  '{0}.pdf'"),
        ("CRAN incoming feasibility ... NOTE", "Maintainer: 'Jo'\n\nNew submission\n\nThe Title field holds '{0}'."),
    ],
)
def test_a_finding_of_r_cmd_check_is_the_same_error_in_any_package(check, found):
    logs = [f"* checking Rd files ... OK\n* checking {check}\n{found.format(name)}\n* DONE" for name in ("ant", "bee")]
    one, other = (read_errors(log)[0] for log in logs)
    assert (one.role, one.signature) == ("cause", other.signature)
    assert "ant" in one.text


def test_r_cmd_check_gives_way_to_what_it_ran_and_its_routine_note_is_no_cause():
    ran = "* checking examples ... ERROR\nRunning examples in 'ant-Ex.R' failed\nError in f(x) : object 'x' not found"
    assert "object 'x' not found" in read_errors(ran)[0].text
    routine = "* checking CRAN incoming feasibility ... NOTE\nMaintainer: 'Jo'\n\nNew submission\n* DONE"
    assert [error.role for error in read_errors(routine)] == ["warning"]


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_that_is_cut_after_any_line_is_still_read(name):
    lines = REPORTS[name]["text"].split("\n")
    for count in range(1, len(lines) + 1):
        assert all(error.line <= count for error in read_errors("\n".join(lines[:count])))
