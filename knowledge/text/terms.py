"""Text to search terms, for prose and code alike."""

import re
import threading
from functools import cache, lru_cache

import Stemmer

# A word that ends in a slash is a folder, which says more about the machine than about the problem.
_WORD = re.compile(r"\w+[/\\]?")
_SPACED = bytes(code if re.match(rb"[\w/\\]", bytes([code])) else ord(" ") for code in range(256))
_PART = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_HASH = re.compile(r"(?=.*\d)[0-9a-f]{7,}")
_LONGEST_WORD = 60
_FILLER = frozenset(
    "a about also am an and any are as at be been but by can could did do does for from had has have he hello here hi "
    "how i if in into is it its just ll m me my of on or our please re s she so some t than thank thanks that the "
    "their them then there these they this those to too us ve very was we were what when where which while who why "
    "will with would you your".split()
)
_stemming = threading.Lock()


@cache
def _stemmer() -> Stemmer.Stemmer:
    return Stemmer.Stemmer("english", 0)


@lru_cache(1 << 15)
def _term(word: str) -> str:
    term = word.lower().strip("_")
    if len(term) < 2 or term in _FILLER or term[-1] in "/\\" or term[0].isdigit() or _HASH.fullmatch(term):
        return ""
    if len(term) > _LONGEST_WORD or not term.isalpha():
        return term[:_LONGEST_WORD]
    with _stemming:
        return str(_stemmer().stemWord(term))


def _words(text: str) -> list[str]:
    """Most text is ASCII, where splitting is twice as quick as the pattern. It also leaves bare slashes."""
    if not text.isascii():
        return _WORD.findall(text)
    return text.encode().translate(_SPACED).decode().replace("/", "/ ").replace("\\", "\\ ").split()


def terms_of(text: str) -> list[str]:
    """In order. Identifiers stay whole; folders, numbers and filler words are left out."""
    return list(filter(None, map(_term, _words(text))))


def terms_with_folders(text: str) -> list[str]:
    """For signatures and names, where the reader has kept only the folders that matter."""
    return terms_of(text.replace("/", " ").replace("\\", " "))


def parts_of(text: str) -> list[str]:
    """The words inside identifiers, so that "frame buffer" finds `FrameBuffer` and `frame_buffer`."""
    compounds = (word for word in dict.fromkeys(_words(text)) if "_" in word or not word[1:].islower())
    splits = (_PART.findall(word[:_LONGEST_WORD]) for word in compounds if word[-1] not in "/\\")
    return [term for parts in splits if len(parts) > 1 for term in map(_term, parts) if term]
