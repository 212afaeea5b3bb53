"""What a reader sees of a message, by the rules of Discord's Markdown."""

import re
from dataclasses import dataclass, field

_QUOTE = re.compile(r"(?:> [^\n]*(?:\n|\Z))+")
_LINE_START = re.compile(r"-# |- (?=\S)")
_RULES = {
    "escape": r"\\([^0-9A-Za-z\s])",
    "block": r"```(?:[a-z0-9+#.-]+\n)?\n*(.+?)\n*```",
    "mono": r"``[ ](.+?)[ ]``(?!`)|`([^`]+)`",
    "masked": r"\[([^\[\]\n]+)\]\(<?(https?://[^\s<>()]+)>?\)",
    "address": r"<(https?://[^\s<>]+)>",
    "bold": r"\*\*((?:\\.|[^\\])+?)\*\*(?!\*)",
    "mention": r"@everyone|@here|<(?:@[!&]?|#)\d+>",
    "markup": r"[*_`]|~~|\|\||:\w+:|<\w+:|https?://\S",
}


@dataclass
class Seen:
    text: str = ""
    links: dict = field(default_factory=dict)  # label by URL
    code: list = field(default_factory=list)
    mentions: list = field(default_factory=list)
    stray: list = field(default_factory=list)  # markup that nobody meant


def seen(content):
    result = Seen()
    _read(content, result, in_quote=False)
    result.text = result.text.replace("\u200b", "")
    return result


def _read(source, result, in_quote, inline=False):
    position = 0
    while position < len(source):
        if not inline and (position == 0 or source[position - 1] == "\n"):
            if not in_quote and (quote := _QUOTE.match(source, position)):
                _read(re.sub(r"(?m)^> ", "", quote[0]), result, in_quote=True)
                position = quote.end()
                continue
            if start := _LINE_START.match(source, position):
                result.text += "" if "#" in start[0] else start[0]
                position = start.end()
            result.stray += re.findall(r"\A *(?:#{1,3} |>>> )", source[position : position + 20])
        position = _read_one(source, position, result)


def _read_one(source, position, result):
    for rule, pattern in _RULES.items():
        if found := re.compile(pattern, re.DOTALL).match(source, position):
            text = found[found.lastindex or 0]
            if rule == "bold":
                _read(text, result, in_quote=True, inline=True)
                return found.end()
            if rule == "block":
                result.code.append(text.replace("\u200b", ""))
            elif rule in ("masked", "address"):
                # Escapes do nothing in a label.
                result.links[text], text = found[1], found[1]
            elif rule in ("mention", "markup"):
                (result.mentions if rule == "mention" else result.stray).append(text)
            result.text += text
            return found.end()
    result.text += source[position]
    return position + 1
