"""Fits advice about pip to a Python that pip does not manage."""

import re

from knowledge.fixes import Reach
from knowledge.notes.builtin.patterns import compiled
from knowledge.notes.packages.modules import EMBEDDED_PYTHON

_UV = r"\buv (?:run|sync|add|lock|pip|venv|tool|build)\b|[/\\]uv[/\\]+(?:cache|python|builds-v|sdists-v|archive-v)"
_PIP_INSTALL = r"`(?:(?:python3?|py) -m )?pip install (?![^`]*(?:\bpip\b|--user|--timeout|--cert|--ignore|\buv\b))"
_ANOTHER_PYTHON = r"\bvenv\b|virtual environment|pyenv|(?:the right|a clean|a new) environment"


def for_installer(text: str, reach: Reach, paste: str) -> tuple[str, Reach] | None:
    """None where the advice cannot be followed: an application's own Python is neither swapped nor rebuilt."""
    if "pip install" not in text and not re.search(_ANOTHER_PYTHON, text):
        return text, reach
    if compiled(EMBEDDED_PYTHON).search(paste.replace("'", '"')):
        if re.search(_ANOTHER_PYTHON, text):
            return None
        return f"{text} Use the application's own Python for this.", "likely" if reach == "cure" else reach
    if compiled(_UV).search(paste) and not re.search(r"\buv\b", text):
        return re.sub(_PIP_INSTALL, "`uv pip install ", text), reach
    return text, reach
