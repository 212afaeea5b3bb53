"""What is said of a fix afterwards: an answer edited into the question, and word that it is merged or released."""

import re
from itertools import islice

from knowledge.fixes.conversation.wording import read_wording
from knowledge.fixes.quoting.pieces import pieces_of

_EDIT_CHARS, _EDITS_READ = 2500, 6

# Not a heading: "## Solution" is where issue templates ask for a proposal.
_EDIT_LABEL = re.compile(
    r"\n[ *_\[(]{0,5}(?:(?:edit|update|upd|solution|solved|resolved|fixed|workaround)[ \d*_]{0,5}[:\])\n-]"
    r"|never ?mind\b|i (?:have )?(?:solved|fixed|figured) (?:it|this)\b)",
    re.IGNORECASE,
)
_RELEASE = re.compile(
    r"\b(?:merged|landed|backported)\b(?! into an existing| again| them)"
    r"|\b(?:is|was|been) (?:now )?(?:released|integrated)\b"
    r"|\b(?:fixed|resolved|included|available|shipped|released) (?:in|since|as of|with|on|by) "
    r"(?:the |version |release )?[`\[*]*(?:[a-z]+[ -])?"
    r"(?:v?\d+\.\d|r\d{4}|#\d|master|main\b|trunk|nightly|latest|next|https?://\S+/(?:pull|commit)/)",
    re.IGNORECASE,
)
_RELEASE_WORDS = (
    *("merged", "landed", "backported", "released", "integrated"),
    *("fixed ", "resolved ", "included ", "available ", "shipped "),
)
_NOT_YET = frozenset(
    {"not", "if", "when", "once", "until", "till", "before", "after", "wait", "waiting", "hope", "gets"}
    | {"could", "might", "may", "would", "who", "rather"}
)


def answer_edited_in(question: str) -> str | None:
    """Of a question that holds its own answer, the answer: from where the asker says that they have one."""
    start = max(len(question) - _EDIT_CHARS, 0)
    for label in islice(_EDIT_LABEL.finditer(question, start), _EDITS_READ):
        in_code = question.count("```", 0, label.start()) % 2
        answer = question[label.start() :].strip()
        if not in_code and _holds_answer(answer, label[0].lower()):
            return answer
    return None


def news_of_release(body: str) -> str | None:
    """The first sentence that says that the fix is merged or released."""
    opening = body[:2000]
    if not any(map(opening.lower().__contains__, _RELEASE_WORDS)):  # far quicker than the pattern
        return None
    for piece in pieces_of(opening):
        sentence = piece.text.strip()
        news = None if piece.kind != "sentence" or sentence.endswith("?") else _RELEASE.search(sentence)
        if news and _NOT_YET.isdisjoint(read_wording(sentence[: news.start()]).counts):
            return sentence
    return None


def _holds_answer(edit: str, label: str) -> bool:
    wording = read_wording(edit)
    said = wording.cues.keys()
    if wording.outcome < 0 or not said.isdisjoint(("nudge", "new_trouble")) or wording.words[-1] == "?":
        return False
    return wording.outcome > 0 or "own_fault" in said or any(word in label for word in ("sol", "workaround", "figured"))
