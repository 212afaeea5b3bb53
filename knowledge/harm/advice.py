"""Tells advice from a warning against it."""

import re

_WARNS = re.compile(
    r"(?:\bnever|\bnot|n't|\bdont|\bavoid|\bwithout|\bno need to)(?: (?:ever|need to|have to|run|use))? `?$"
)


def advises(pattern: str, text: str) -> bool:
    """The pattern is compiled on first use, since most questions never need it."""
    found = re.finditer(pattern, text)
    return any(not _WARNS.search(text[max(one.start() - 30, 0) : one.start()].replace("why not", "")) for one in found)
