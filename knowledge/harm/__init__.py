"""Advice that could hurt whoever follows it. It errs towards holding back, since a maintainer can still approve it."""

import re
import unicodedata
from collections.abc import Callable
from typing import Literal

from knowledge.harm.damage import destroys_data, lowers_protection
from knowledge.harm.strangers import asks_for_secret, runs_foreign_code, strange_addresses

Harm = Literal["runs code from an unknown host", "asks for a secret", "destroys data", "turns off a protection"]


def harm_in(text: str, is_projects: Callable[[str], bool]) -> Harm | None:
    """`is_projects` says whether the project uses a site, as `site_of` names it."""
    text = _as_read(text)
    strange = strange_addresses(text, is_projects)
    if asks_for_secret(text, strange):
        return "asks for a secret"
    if runs_foreign_code(text, strange):
        return "runs code from an unknown host"
    if destroys_data(text):
        return "destroys data"
    return "turns off a protection" if lowers_protection(text) else None


def _as_read(text: str) -> str:
    """In small letters, and without the disguises that a reader or a shell sees through."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = re.sub(r"[^\0-\x7f]", lambda sign: "" if unicodedata.category(sign[0]) == "Cf" else sign[0], text)
    text = re.sub(r"\\\r?\n|\$\{ifs\}", " ", text.lower().replace("’", "'").replace("hxxp", "http"))
    text = re.sub(r" ?[\[(](?:\.|dot)[\])] ?", ".", text)
    return re.sub("  +", " ", re.sub(r"''(?<=\w'')|\"\"(?<=\w\"\")|\*\*", "", text).replace("\t", " "))
