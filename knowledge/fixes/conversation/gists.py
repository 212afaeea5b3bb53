"""What one post amounts to, whatever comes before and after it."""

from math import log1p

from msgspec import Struct

from knowledge.fixes.conversation.wording import Wording

_CODE = frozenset({"_block", "_code"})
_LINKS = frozenset({"_thread", "_link"})
_OFFERS = frozenset({"advises", "commands", "remedy", "explains", "harmless", "shipped", "should_cure", "found"})
_NO_OFFER = frozenset(
    {"asks_details", "me_too", "nudge", "sends_away", "abandoned", "cannot_reproduce", "glad", "later"}
)
_GRATEFUL = frozenset({"thanks", "delight", "agrees", "own_fault", "works"})


class PostGist(Struct, kw_only=True):
    outcome: int  # 1 for success, -1 for failure
    pleased: float
    stuck: bool
    offers: float  # how much it reads like help for someone else
    tells: float  # how much it reads like "here is what I did"
    change: bool  # it names a pull request or a commit
    words: float
    words_told: float  # those outside questions
    code: float
    log_lines: float
    terse: bool
    opens_asking: bool
    ends_asking: bool
    share_asked: float
    share_code: float
    share_you: float
    share_me: float


def gist_of(wording: Wording) -> PostGist:
    words, used, cues = wording.words, wording.counts, wording.cues
    length, asks = len(words), "?" in used
    before_marks = " ".join(words).split("?")[:-1] if asks else []
    asked = sum(text.count(" ", text.rfind(".") + 1) for text in before_marks)
    troubled = wording.outcome < 0 or "nudge" in cues or "me_too" in cues
    pleased = _pleased(wording, troubled)
    return PostGist(
        outcome=wording.outcome,
        pleased=pleased,
        stuck=not pleased and (troubled or asks or wording.code_chars + wording.log_lines > 0),
        offers=_offers(wording),
        tells=_tells(wording) * (0.4 if troubled else 1.0),
        change=wording.names_change,
        words=log1p(length),
        words_told=log1p(length - asked),
        code=log1p(wording.code_chars) / 4,
        log_lines=log1p(wording.log_lines),
        terse=length < 8,
        opens_asking=asks and "." not in before_marks[0][1:],
        ends_asking=words[-1] == "?",
        share_asked=asked / length,
        share_code=3 * (used.get("_code", 0) + used.get("_number", 0)) / length,
        share_you=10 * (used.get("you", 0) + used.get("your", 0)) / length,
        share_me=10 * (used.get("i", 0) + used.get("my", 0)) / length,
    )


def _pleased(wording: Wording, troubled: bool) -> float:
    cues = wording.cues
    if wording.outcome > 0:
        return 0.7 if troubled or "new_trouble" in cues else 1.0
    if troubled or _GRATEFUL.isdisjoint(cues):
        return 0.0
    return 0.25 if "?" in wording.counts or "later" in cues or "new_trouble" in cues else 0.6


def _offers(wording: Wording) -> float:
    used, cues = wording.counts.keys(), wording.cues.keys()
    substance = wording.names_change + 0.5 * bool(used & _CODE) + 0.3 * bool(used & _LINKS) + 0.5 * len(cues & _OFFERS)
    doubt = 0.5 ** len(cues & _NO_OFFER) * (0.7 if wording.words[-1] == "?" else 1.0)
    return min(substance * doubt, 2.0)


def _tells(wording: Wording) -> float:
    used, cues = wording.counts.keys(), wording.cues
    report = 0.6 * ("found" in cues) + 0.4 * ("own_fault" in cues) + 0.5 * (wording.outcome > 0)
    detail = log1p(len(wording.words)) / 3.5 + 0.3 * bool(used & _CODE)
    return (report + 0.4 * wording.names_change) * min(detail, 1.2)
