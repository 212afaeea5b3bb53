"""One pass over a post: its words, and which of the known things it says."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, compress, count, product, repeat
from operator import or_
from typing import Any

from msgspec import Struct

from knowledge.fixes.conversation.phrases import COMMON_WORDS, PHRASES

CUES = (*PHRASES, "asks_if_cured", "should_cure")

# People put the point at the start or the end of a post, so the middle of a long one is skipped.
_BODY_ENDS = 4000
_TOPIC_CHARS = 600
_PROSE_HEAD, _PROSE_TAIL = 550, 220

_NOT_PROSE = re.compile(
    r"\n(?:>|    |\t|On .{10,120} wrote:|\d{4}-\w+-\d\d[ T]\d|\[[ \d]+%\]|\[[A-Z]\w+\][\[ ]|-- |#\d+ +0x|\$ |[+-]{3} "
    r"| *File [\"“]|/\w+/|[A-Z]:[\\/]|make(?:\[\d+\])?: )[^\n]*"
)
_INLINE_CODE = re.compile(r"`[^`\n]+`")
_LINE_BREAK = re.compile(r"\n(?![a-z])")  # before a small letter it is only the wrapping of a mail
_TOPIC = re.compile(r"[a-z]{4,}")
_LINK = re.compile(r"https?://[^\s)>]+")
_WRAPPING = '()[]{}<>*~"“”‘.,;:!?…'
_HASH = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{7,40}|r\d{4,6}")
_VERSION = re.compile(r"(?:[a-z]+-)?v?\d+\.\d.*")
_CHANGE_LINK = re.compile(r"/(?:(pull|pulls|merge_requests|pull-requests)/\d|commits?/[0-9a-f]{6}|changeset/)")
_THREAD_LINK = re.compile(r"/(?:t/|issues/\d|discussions/\d|questions/\d|[qa]/\d)")
_PICTURE_LINK = re.compile(r"\.(?:png|jpe?g|gif|webp)$|/user-attachments/assets/")
_NEGATIVES = (
    "no never cannot cant dont doesnt didnt isnt wasnt wont wouldnt couldnt hasnt havent arent werent shouldnt neither"
)
_SPELLINGS = dict.fromkeys(_NEGATIVES.split(), "not") | {"…": ".", "!": ".", ";": ",", "u": "you", "pls": "please"}
_STOPS = frozenset(".?,:")
_HEDGES = frozenset(
    {"if", "whether", "should", "would", "will", "might", "may", "could", "hope", "hopefully", "until", "to", "ought"}
)
_CLAUSE_STARTS = _STOPS | {"but", "and", "so", "now", "then"}
_OUTCOMES = ("cured", "works", "shipped")
_MEANINGS = ""  # a trie key that no word can be


class Wording(Struct, frozen=True):
    words: list[str]
    cues: dict[str, int]  # how often it says each of CUES
    outcome: int  # the post's last word on it: 1 for success, -1 for failure, 0 for neither
    counts: Counter[str]  # by word
    code_chars: int
    log_lines: int

    @property
    def names_change(self) -> bool:
        return "_pull" in self.counts or "_commit" in self.counts or "_ref" in self.counts


@lru_cache(128)  # a short post is read again as its own sentence, and as its own quote
def read_wording(body: str) -> Wording:
    if len(body) > 2 * _BODY_ENDS:
        # Skipping an odd number of fences would turn code into prose and prose into code.
        fence = "```" * (body.count("```", _BODY_ENDS, -_BODY_ENDS) % 2)
        body = f"{body[:_BODY_ENDS]}\n{fence}\n{body[-_BODY_ENDS:]}"
    parts = body.split("```")
    prose, log_lines = _NOT_PROSE.subn("", "\n" + " _block \n".join(parts[::2]))
    if len(prose) > _PROSE_HEAD + _PROSE_TAIL:
        prose = f"{prose[:_PROSE_HEAD]}\n{prose[-_PROSE_TAIL:]}"
    prose = _LINE_BREAK.sub(" . ", _INLINE_CODE.sub(" _code ", prose)).lower()
    words, last = ["."], "."
    for word in chain.from_iterable(map(_words_of, f"{prose} .".split())):
        if word != "." or last not in _STOPS:
            words.append(last := word)
    cues, outcome = _count_cues(words)
    counts = Counter(words)
    if "me_too" in cues and "_thread" in counts and "i" not in counts:
        cues["duplicate"] = cues.pop("me_too")  # "same problem as <link>" is about that thread, not the writer
    return Wording(words, cues, outcome, counts, sum(map(len, parts[1::2])), log_lines)


def topics_of(body: str) -> set[str]:
    """Its rarer words, and the names in its code."""
    return set(_TOPIC.findall(body[:_TOPIC_CHARS].lower())) - COMMON_WORDS


def link_kind(url: str) -> str:
    if change := _CHANGE_LINK.search(url):
        return "_pull" if change[1] else "_commit"
    return "_thread" if _THREAD_LINK.search(url) else "_picture" if _PICTURE_LINK.search(url) else "_link"


@lru_cache(1 << 15)
def _words_of(token: str) -> tuple[str, ...]:
    """A run of text with no space in it, as a word or placeholder and then its punctuation."""
    if token.isalpha():
        return (_SPELLINGS.get(token, token),)
    tail = token[len(token.rstrip(_WRAPPING)) :]
    stop = next(((_SPELLINGS.get(mark, mark),) for mark in "?.!…,;:" if mark in tail), ())
    if link := _LINK.search(token):
        return (link_kind(link[0].rstrip(_WRAPPING)), *stop)
    core = token.strip(_WRAPPING).replace("'", "").replace("’", "")
    if core in ("", "-", "–", "—", "#", "##", "###"):
        return stop or (".",) * bool(core)
    return (_SPELLINGS.get(core) or _placeholder(core), *stop)


def _placeholder(core: str) -> str:
    first, rest = core[0], core[1:]
    if core.isalpha() or core == "_block":
        return core
    if first == "@":
        return "_name"
    if first == "#" and rest.isdigit():
        return "_ref"
    if first == "+" and (rest == "1" or rest.isalpha()):
        return "_plusone" if rest == "1" else rest
    if core.isdigit():
        return "_number"
    if _VERSION.fullmatch(core):
        return "_version"
    if _HASH.fullmatch(core):
        return "_commit"
    if first != "-" and (joined := core.replace("-", "")).isalpha():
        return joined
    return "_code" if core.isascii() else "_symbol"


def _count_cues(words: list[str]) -> tuple[dict[str, int], int]:
    counts: dict[str, int] = {}
    outcome, (trie, lone_words) = 0, _phrase_index()
    # Most words start no phrase. Finding those that may with `map` keeps that work out of the loop.
    pairs = map(dict.__contains__, map(trie.get, words, repeat({})), words[1:])
    for start in compress(count(), map(or_, pairs, map(lone_words.__contains__, words))):
        node, end = trie.get(words[start]), start + 1
        while node:
            for cue in node.get(_MEANINGS, ()):
                if cue in _OUTCOMES:
                    cue = _in_context(cue, words, start, end)
                counts[cue] = counts.get(cue, 0) + 1
                outcome = 1 if cue == "cured" else -1 if cue == "fails" else outcome
            node = node.get(words[end]) if end < len(words) else None
            end += 1
    return counts, outcome


def _in_context(cue: str, words: list[str], start: int, end: int) -> str:
    """Tell "it worked" from "it has not worked", "has it worked?" and "it should have worked"."""
    hedged = False
    for distance, word in enumerate(reversed(words[max(start - 6, 0) : start + (words[start] == ".")])):
        if word in _CLAUSE_STARTS:
            break
        if word in ("not", "nothing", "none", "unable", "stopped") and distance < 4:
            return "fails"
        hedged = hedged or (word in _HEDGES and not {"seems", "seem", "managed", "able"} & {*words[start - 2 : start]})
    if next((word for word in words[end - 1 : end + 12] if word in (".", "?")), "") == "?":
        return "asks_if_cured"
    return "should_cure" if hedged and cue != "shipped" else cue


@cache
def _phrase_index() -> tuple[dict[str, Any], set[str]]:
    """A trie of all phrases, and the words that are a phrase alone."""
    root: dict[str, Any] = {}
    for name, phrases in PHRASES.items():
        for phrase in _spelled_out(phrases):
            node = root
            for word in phrase:
                node = node.setdefault(word, {})
            node.setdefault(_MEANINGS, {})[name] = None  # not a set, whose order would differ from process to process
    return root, {word for word, node in root.items() if _MEANINGS in node}


def _spelled_out(phrases: str) -> Iterator[list[str]]:
    for phrase in filter(str.strip, re.split(r"[;\n]", phrases)):
        choices = [slot.removesuffix("?").split("|") + [""] * slot.endswith("?") for slot in phrase.split()]
        for words in product(*choices):
            yield [word for word in words if word]
