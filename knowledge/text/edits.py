"""Whether an edit changes what a post says."""

import hashlib
import re
from typing import Literal

_CODE = re.compile(r"```[^\n]*\n(.*?)```|`([^`\n]+)`", re.DOTALL)
_PLAIN_WORD = re.compile(r"[*_(\"']*([^\W\d_]+(?:'[a-z]+)?)[*_)\"',.:;!]*")
_SHORTEST_MISSPELT = 5
_MOST_TYPOS = 3
# What follows one of these is a name, in which one letter makes it another thing.
_BEFORE_A_NAME = frozenset("install add i get use run import require remove delete rm".split())

Edit = Literal["layout", "typos", "substance"]


def _words(text: str) -> list[str]:
    """Code as it is written. Prose without its emphasis, capitals and closing punctuation."""
    words = []
    for place, part in enumerate(_CODE.split(text)):
        for word in (part or "").split():
            plain = None if place % 3 else _PLAIN_WORD.fullmatch(word)
            words.append(plain[1].lower() if plain else word)
    return [word for word in words if word not in (".", ",")]


def words_digest(text: str) -> str:
    return hashlib.sha256(" ".join(_words(text)).encode(errors="replace")).hexdigest()[:16]


def kind_of_edit(before: str, after: str) -> Edit:
    old, new = _words(before), _words(after)
    if old == new:
        return "layout"
    changed = [place for place, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]]
    if len(old) != len(new) or len(changed) > _MOST_TYPOS or _CODE.findall(before) != _CODE.findall(after):
        return "substance"
    are_typos = (_is_typo(old[at], new[at]) and _BEFORE_A_NAME.isdisjoint(old[at - 1 : at]) for at in changed)
    return "typos" if all(are_typos) else "substance"


def _is_typo(one: str, other: str) -> bool:
    """Two letters swapped, or in a longer word one letter more, less or different."""
    if not (one.isalpha() and other.isalpha()):
        return False
    at = next((at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), None)
    at = min(len(one), len(other)) if at is None else at
    if one[at : at + 2] == other[at : at + 2][::-1] and one[at + 2 :] == other[at + 2 :]:
        return True
    rests = ((one[at + 1 :], other[at + 1 :]), (one[at + 1 :], other[at:]), (one[at:], other[at + 1 :]))
    return max(len(one), len(other)) >= _SHORTEST_MISSPELT and any(left == right for left, right in rests)
