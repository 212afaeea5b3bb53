"""Tells advice from a warning against it."""

import re

from knowledge.cues import cued_matches

_WARNS = re.compile(
    r"(?:\bnever|\bnot|n't|\bdont|\bavoid|\bwithout|\bno need to)(?: (?:ever|need to|have to|run|use))? `?$"
)


def advises(pattern: str, text: str) -> bool:
    found = cued_matches(pattern, text)
    return any(not _WARNS.search(text[max(one.start() - 30, 0) : one.start()].replace("why not", "")) for one in found)
