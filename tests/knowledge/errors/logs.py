"""The sample logs, and the first error that each must give."""

import tomllib
from pathlib import Path

import pytest

from knowledge.errors import read_errors

FOLDER = Path(__file__).parent / "samples"
LOGS = {path.stem: path.read_text("utf-8") for path in sorted(FOLDER.glob("*/*.txt"))}
EXPECTED = tomllib.loads((FOLDER / "expected.toml").read_text("utf-8"))

each_log = pytest.mark.parametrize("name", LOGS)


def first(text):
    errors = read_errors(text)
    assert errors, text
    return errors[0]
