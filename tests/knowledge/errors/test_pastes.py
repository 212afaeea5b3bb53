"""Pastes whose cause is easily missed, and the same mistakes in other languages."""

import json
import tomllib

import pytest

from knowledge.errors import read_errors
from knowledge.text.decoding import decode_text
from tests.knowledge.errors.logs import FOLDER, LOGS, first

PASTES = tomllib.loads((FOLDER / "pastes.toml").read_text("utf-8"))
TRANSLATED = json.loads((FOLDER / "languages.json").read_text("utf-8"))


@pytest.mark.parametrize("name", PASTES)
def test_the_first_error_of_a_paste(name):
    error = first(PASTES[name]["text"])
    assert (error.role, error.line, error.signature) == ("cause", PASTES[name]["line"], PASTES[name]["signature"])


@pytest.mark.parametrize("mistake", TRANSLATED)
def test_every_language_gives_the_english_error(mistake):
    found = {language: first(printed) for language, printed in TRANSLATED[mistake].items()}
    english = found["en"]
    assert {language: (error.role, error.signature, error.names) for language, error in found.items()} == dict.fromkeys(
        found, (english.role, english.signature, english.names)
    )


def test_a_translated_error_is_shown_as_printed_and_its_message_adds_the_english():
    error = first(TRANSLATED["header"]["de"])
    assert error.text.endswith("frob.h: Datei oder Verzeichnis nicht gefunden")
    assert error.message.endswith("fatal error: frob.h: No such file or directory")


def test_a_sentence_in_another_language_is_no_error():
    assert read_errors("Mein Freund sagt, eine Datei oder Verzeichnis nicht gefunden zu haben sei ganz normal") == []


@pytest.mark.parametrize(
    ("encoding", "line", "signature"),
    [
        (
            "cp932",
            "main.obj : error LNK2019: 未解決の外部シンボル deflate が関数 main で参照されました",
            "undefined reference to deflate",
        ),
        (
            "gbk",
            "main.cpp(3,10): fatal error C1083: 无法打开包括文件: “zlib.h”: No such file or directory",
            "zlib.h no such file or directory",
        ),
    ],
)
def test_msvc_in_its_own_code_page(encoding, line, signature):
    assert first(decode_text(f"{line}\r\n".encode(encoding))).signature == signature


@pytest.mark.parametrize("failure", ["conflict", "abi", "missing", "python", "build-header", "build-traceback"])
def test_uv_signs_alike_in_both_layouts(failure):
    assert first(LOGS[f"uv-{failure}"]).signature == first(LOGS[f"uv-tree-{failure}"]).signature


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("uv-build-header", ["Failed to build `rush", "frob.h: No such file", "hint: This error likely"]),
        ("uv-tree-abi", ["No solution found", "no wheels with", "hint: You require CPython"]),
        ("pip-conflict", ["marsh 1.0 depends on reed<2", "wick 1.0 depends on reed>=2"]),
        ("mamba-missing", ["Could not solve", "pump", "valve"]),
        ("cargo-causes", ["failed to get `reed`", "No such file or directory"]),
    ],
)
def test_the_message_holds_the_whole_block(name, parts):
    assert [part for part in parts if part not in first(LOGS[name]).message] == []


def test_a_warning_that_stops_msvc_is_the_cause():
    log = "a.cpp(3): error C2220: the following warning is treated as an error\na.cpp(3): warning C4996: 'f': is unsafe"
    assert [(error.line, error.role) for error in read_errors(log)] == [(2, "cause"), (1, "wrapper")]
