"""The part of a post that says what to do: one unbroken stretch, in the author's words."""

import re
from typing import NamedTuple

from knowledge.fixes.conversation.wording import Wording, read_wording
from knowledge.fixes.quoting.pieces import Piece, pieces_of

QUOTE_CHARS = 560
LONGEST_QUOTE = 1100  # steps, and a command with the words that bring it in, are not cut to fit the usual length
GAP = "…"
_READ_CHARS = 6000
_EASY_LENGTH = 450
_FILLER, _SECOND_QUOTE_WORTH = -1.0, 3.5

_GREETING = re.compile(
    r"(?:(?:(?:hi|hello|hey|dear)\b(?: [@\w.-]+){0,2}|(?:many )?thank(?:s| you)(?: a lot| (?:very|so) much"
    r"| again)?(?: @[\w.-]+)?"
    r"|ok(?:ay)?|ah+|oh+|hmm+|well) ?[,!:]\s*|@[\w.-]+[,: ]\s*(?!(?:is|was|has|and|said)\b)"
    r"|@\*\*[^*\n]{1,60}\*\*[,: ]*)+",
    re.IGNORECASE,
)
_PLEASANTRY = re.compile(
    r"(?:(?:hi|hello|hey|dear|best|cheers|(?:best |kind |warm )?(?:regards|wishes)|sincerely|good luck|hth|ok|okay)"
    r"(?:[ ,\n]+[@\w.-]+){0,2}|(?:i )?hope (?:this|that|it) helps.{0,30}|welcome to .{0,40}|sorry,? (?:for"
    r"|about) .{0,50}"
    r"|[\w .'-]{1,40} (?:said|wrote):"
    r"|(?:cc|ping|pinging|paging|fyi)\b.{0,80}|(?:@[\w.-]+[ ,]*)+\??|p\.?s|\+\w+|sent from my .{0,40}|[-_=*]{2,}|:\w+:"
    r"|(?:i'm |i am )?closing(?: this)?(?: issue| ticket)?(?: now)?|(?:please )?let (?:me|us) know.{0,70}"
    r"|!\[[^\]]{0,200}\]\(\S+\)|\[image[^\]]{0,80}\](?:\(\S+\))?)[\s,.!:;)-]*",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"\n(?:-- ?|(?:best|cheers|thanks|thank you|(?:best |kind |warm )?(?:regards|wishes)"
    r"|sincerely)[,.!]?)\n[^`]{0,200}\Z",
    re.IGNORECASE,
)
_WISH = re.compile(
    r"\b(?:i wish|would be (?:nice|great|good|cool|helpful)|(?:we|someone|somebody) (?:should|could|need to|ought)"
    r"|i(?:'d| would) (?:like|love)|hopefully|see also)\b",
    re.IGNORECASE,
)
COMMAND = re.compile(
    r"(?:^|`)[ \t]*(?:\$ )?(?:sudo |(?:git|pip3?|uv|conda|apt(?:-get)?|dnf|yum|brew|pacman|npm|yarn|cargo|rustup|docker"
    r"|rm|ln|chmod|python3?|cmake|mvn|gradle|gem) +[a-z.+-]|make (?:-|[A-Z]+=|clean)|export \w+=|\./\w"
    r"|#include)",
    re.MULTILINE,
)
_IMPERATIVE = re.compile(
    r"(?:please |just |first,? |then |also,? )?(?:apply|check ?out|configure|compile|close|drop|exit|fetch|force|get"
    r"|give|import|keep"
    r"|kill|launch|load|make|open|pin|point|pull|reboot|recompile|reset|restore|retry|revert|save|start|stop|unset"
    r"|wrap|write"
    r"|don't|do not)\b",
    re.IGNORECASE,
)
# Advice that is put as a question.
_HINT = re.compile(
    r"\b(?:did|have) you (?:\w+ )?(?:set|install|run|ran|clone|updat|add|enabl|clean|delet|remov|rebuil|includ|link"
    r"|forg)",
    re.IGNORECASE,
)
_LEANS_BACK = re.compile(r"(?:this|that|these|those|it|they|so|then|instead|otherwise|if so|to fix (?:it|th))\b", re.I)
_CUE_WORTH = {
    "shipped": 2.5, "advises": 2.5, "commands": 2.5, "remedy": 2.0, "found": 2.0, "edited": 1.0, "cured": 0.8,
    "harmless": 2.0, "should_cure": 1.5, "explains": 1.2, "own_fault": 0.8, "asks_if_cured": 0.5, "later": -1.5,
    "fails": -0.7, "asks_details": -2.0, "nudge": -2.0, "me_too": -1.5, "glad": -1.5, "sends_away": -1.0,
    "shows_error": -1.0, "abandoned": -1.0, "cannot_help": -1.0,
}  # fmt: skip
_MARK_WORTH = {"_pull": 2.5, "_commit": 2.0, "_ref": 1.5, "_code": 0.8, "_version": 0.5, "_link": 0.6, "_thread": 0.6}
_ONLY_POLITE = frozenset({"thanks", "delight", "agrees", "cured", "works", "glad", "closes", "reported", "for_me"})


class Excerpt(NamedTuple):
    text: str
    worth: float  # how much of it reads as something to do; 0 or less for talk
    shortened: bool  # more than pleasantries was left out
    span: tuple[int, int]


class _Unit(NamedTuple):
    """Pieces that make no sense apart."""

    text: str
    worth: float
    span: tuple[int, int]
    is_log: bool = False


def quote_of(body: str, limit: int = QUOTE_CHARS) -> str:
    return excerpt_of(body, limit).text


def excerpt_of(body: str, limit: int = QUOTE_CHARS, start: int = 0) -> Excerpt:
    """The best quote, or the post's opening where it says nothing to do."""
    if quotes := quotes_in(body, limit, start):
        return quotes[0]
    opening = cut("".join(piece.text for piece in pieces_of(body[start : start + limit])[:1]), limit)
    return Excerpt(opening, 0.0, opening != body.strip(), (start, start + len(opening)))


def quotes_in(post: str, limit: int = QUOTE_CHARS, start: int = 0) -> list[Excerpt]:
    """The best stretch after `start`, and of a long post a second one that also says what to do."""
    offset, body = len(post) - len(post[start:].lstrip()), post[start:].strip()
    is_cut = len(body) > _READ_CHARS
    pieces = pieces_of(body[:_READ_CHARS] if is_cut else _SIGN_OFF.sub("", body))
    if is_cut and len(pieces) > 1 and pieces[-1].kind != "code":
        pieces.pop()  # it may end in half a link
    said = sum(len(piece.text) for piece in pieces if piece.kind != "log")
    # The plain sentences of a short post are context. In a long one they are a story.
    units = _units(pieces, 0.15 if said <= limit else -0.03)
    stretches = list(filter(None, [_best_stretch(units, 0, len(units), limit)]))
    if stretches and said > limit:
        first, last = stretches[0][1:]
        others = (_best_stretch(units, 0, first, limit), _best_stretch(units, last, len(units), limit))
        stretches += sorted((other for other in others if other and other[0] >= _SECOND_QUOTE_WORTH), reverse=True)[:1]
    quotes = []
    for worth, first, last in stretches:
        text = _joined(units[first:last])
        left_out = is_cut or any(unit.worth > _FILLER or unit.is_log for unit in units[:first] + units[last:])
        if text:
            span = offset + units[first].span[0], offset + min(units[last - 1].span[1], len(body))
            quotes.append(Excerpt(cut(text, LONGEST_QUOTE), worth, left_out or len(text) > LONGEST_QUOTE, span))
    return quotes


def _units(pieces: list[Piece], plain_worth: float) -> list[_Unit]:
    units: list[_Unit] = []
    for piece in pieces:
        span = piece.start, piece.end
        before = units[-1] if units and not units[-1].is_log else None
        leads_in = before is not None and before.worth != _FILLER and before.text.rstrip().endswith(":")
        # What an instruction brings in belongs to it, even where it looks like a log.
        if before and leads_in and piece.kind == "log" and before.worth >= 2 and len(piece.text) <= _EASY_LENGTH:
            piece = piece._replace(kind="code")
        if piece.kind == "log":
            if before and leads_in and before.worth < 2:
                units[-1] = before._replace(worth=_FILLER, is_log=True)
            if before or not units:
                units.append(_Unit(piece.text, _FILLER, span, True))
            continue
        worth = 1.2 + 1.5 * bool(COMMAND.search(piece.text)) if piece.kind == "code" else _worth(piece, plain_worth)
        if before and (
            leads_in or (piece.kind == "code" and before.worth > _FILLER and not before.text.endswith("```\n"))
        ):
            joint = "\n" if piece.kind == "code" and not before.text.endswith("\n") else ""
            # Code is worth as much as the words that bring it in: "here is my file" is no fix.
            total = before.worth + worth if before.worth > -0.5 else before.worth
            text = f"{before.text.rstrip(' ') if joint else before.text}{joint}{piece.text}"
            units[-1] = _Unit(text, total, (before.span[0], piece.end))
        else:
            units.append(_Unit(piece.text, worth, span))
    return units


def _worth(piece: Piece, plain_worth: float) -> float:
    text = piece.text
    if len(text) < 260 and _PLEASANTRY.fullmatch(text):
        return _FILLER
    wording = read_wording(text)
    if _is_only_polite(wording) or (piece.kind == "sentence" and _WISH.search(text)):
        return _FILLER
    asks = wording.words[-1] == "?"
    cues = wording.cues.keys() - (() if asks or "please" in wording.counts else ("asks_details",))
    worth = sum(_CUE_WORTH.get(cue, 0.0) for cue in sorted(cues)) + 2.5 * bool(_HINT.search(text))
    worth += sum(value for mark, value in _MARK_WORTH.items() if mark in wording.counts)
    worth += 2.5 * bool(COMMAND.search(text)) + 1.5 * bool(_IMPERATIVE.match(text)) + 2.0 * (piece.kind == "steps")
    if asks and worth <= 0:
        worth -= 0.3
    return min(worth, 6.0) or plain_worth


def _is_only_polite(wording: Wording) -> bool:
    """Such as "Thanks, that worked!", which does not say what did."""
    cues = wording.cues.keys()
    if not cues or not cues <= _ONLY_POLITE or not _MARK_WORTH.keys().isdisjoint(wording.counts):
        return False
    names_a_step = any(word.endswith("ing") and word not in ("working", "reporting") for word in wording.words[:5])
    return not names_a_step and len(wording.words) <= (14 if "thanks" in cues and "cured" not in cues else 7)


def _best_stretch(units: list[_Unit], start: int, stop: int, limit: int) -> tuple[float, int, int] | None:
    """Its worth, and its first and last-but-one places."""
    best = None
    for first in range(start, stop):
        if units[first].worth <= _FILLER:
            continue
        worth, length = 0.0, 0
        for last in range(first, stop):
            worth, length = worth + units[last].worth, length + (2 if units[last].is_log else len(units[last].text))
            if length > limit and last > first:
                break
            # Of two stretches that say as much, the shorter is the clearer.
            score = worth - max(length - _EASY_LENGTH, 0) / 600
            if units[last].worth > _FILLER and (best is None or score > best[0]):
                best = (score, first, last + 1)
    if best is None:
        return None
    worth, first, last = best
    if last - first > 1 and units[last - 1].text.rstrip().endswith(":"):
        last -= 1  # what it brings in is not there
        while units[last - 1].worth <= _FILLER:
            last -= 1
    leans_back = first > start and units[first - 1].worth > _FILLER and _LEANS_BACK.match(units[first].text)
    if leans_back and sum(len(unit.text) for unit in units[first - 1 : last] if not unit.is_log) <= limit + 150:
        first -= 1
    return worth, first, last


def _joined(units: list[_Unit]) -> str:
    text = ""
    for unit in units:
        if unit.is_log:
            text += "" if text.endswith(f"{GAP}\n") else f"{GAP}\n"
        elif not (unit.worth == _FILLER and _PLEASANTRY.fullmatch(unit.text)):
            text += "\n" * (unit.text.lstrip().startswith("```") and not text.endswith("\n")) + unit.text
    text = text.strip()
    greeting = _GREETING.match(text)
    return text[greeting.end() :] if greeting else text


def cut(text: str, length: int) -> str:
    """Between lines, since half a command can do harm, and with any open fence closed."""
    if len(text) <= length:
        return text.strip()
    head = text[: length - 10]
    head = head.rpartition("\n")[0] if "\n" in head else head.rpartition(" ")[0] or head
    fences = re.findall(r"^[ \t]*(`{3,}|~{3,})", head, re.MULTILINE)
    return f"{head}\n{GAP}\n{fences[-1]}" if len(fences) % 2 else f"{head.rstrip()} {GAP}"
