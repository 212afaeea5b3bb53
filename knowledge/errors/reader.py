"""Finds the errors in a paste."""

import re

from knowledge.errors.cleaning import clean_text
from knowledge.errors.model import FoundError
from knowledge.problems import TooLargeError
from knowledge.secrets import mask_secrets

MAX_PASTE_BYTES = 20 * 1024 * 1024
_ERROR = re.compile(r"(?i)(?:error|exception)(?: \w+\d)? ?[:\]] ?(.+)|(undefined reference.+|check failed.+)")


def signature_of(line: str) -> str:
    match = _ERROR.search(line)
    return " ".join(re.findall(r"[a-z_][\w.]*\w", (match[1] or match[2] if match else line).lower()))


def read_errors(text: str, limit: int = 10) -> list[FoundError]:
    if len(text) > MAX_PASTE_BYTES:
        raise TooLargeError("The text is over 20 MB. Send the part around the first error.")
    found: dict[str, FoundError] = {}
    for number, line in enumerate(clean_text(text).split("\n"), 1):
        if _ERROR.search(line) and (signature := signature_of(line)) not in found:
            shown = mask_secrets(line.strip())
            found[signature] = FoundError(line=number, text=shown, message=shown, tool="general", signature=signature)
    return list(found.values())[:limit]
