"""What askers say that they have already tried."""

from knowledge.errors.patterns import compiled
from knowledge.fixes.actions import actions_in
from knowledge.text.ends import both_ends

_READ_AT_EACH_END = 3000
_TRIED = (
    r"(?im)\b(?:(?:i|i've|i’ve|ive|we|have|also|even|already) tried|^tried|already (?:ran|run|did|done|installed|have"
    r"|set|added)"
    r"|i (?:have|did) (?:already |also )?(?:run|ran|install|installed|reinstalled|set|added|updated|cleaned|deleted))\b"
    r"(?! to (?:build|compile|run|use|load|open|import)\b)(?:[^.\n]|\.(?=\S)){0,300}(?:(?<=:)\s*```[^`]{0,300})?"
)
_TRIED_OR_IN_VAIN = _TRIED + r"|(?:[^.\n]|\.(?=\S)){0,200}\b(?:did|does) ?n[o'’]t (?:help|fix|solve|change)"
_TRIED_CUES = ("tried", "already", "i have", "i did")
_IN_VAIN_CUES = ("t help", "t fix", "t solve", "t change")


def tried_in(text: str) -> frozenset[str]:
    """As the tokens of `actions_in`."""
    text = both_ends(text, _READ_AT_EACH_END)
    return frozenset(action for part in text.split("\n\n") for said in _attempts(part) for action in actions_in(said))


def _attempts(paragraph: str) -> list[str]:
    """The longer pattern is far slower, so it is kept for paragraphs that may need it."""
    holds = paragraph.lower().__contains__
    if any(map(holds, _IN_VAIN_CUES)):
        return compiled(_TRIED_OR_IN_VAIN).findall(paragraph)
    return compiled(_TRIED).findall(paragraph) if any(map(holds, _TRIED_CUES)) else []
