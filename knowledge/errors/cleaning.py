"""Undoes what terminals, CI services, forums and chats do to a log."""

import html
import re

from knowledge.errors.patterns import compiled, lazy, sample_of

_ESCAPES = lazy(r"\x1b(?:\[[0-9;:?]{0,40}[A-Za-z]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|[()][A-Z0-9]|[=>78M])")
# Copying often loses the escape character itself, or spells it out.
_ESCAPE_REMAINS = lazy(
    r"(?:\^\[|\\033|\\x1[bB]|\\u001[bB]|\\e|[␛←�])\[[0-9;]{0,20}[mK]"
    r"|\[[0-9;]{0,20}m\[K|\[[0-9][0-9;]{0,20}[mK](?!\])|\[K(?=\s|$)"
)
_CONTROLS = lazy(r"[\x00-\x08\x0b-\x1f\x7f]")
_TYPOGRAPHY = {
    **dict.fromkeys("‘’‚‛′´", "'"),
    **dict.fromkeys("“”„‟″", '"'),
    **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000\u2028\u2029\x85", " "),
    **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad", ""),
    "‐": "-",
    "‑": "-",
    "−": "-",
    "–": "--",
    "—": "--",
    "：": ": ",
    "（": "(",
    "）": ")",
    "，": ", ",
    "；": "; ",
    "…/": "../",
    "…\\": "..\\",
    "…": "...",
    **dict.fromkeys(("« ", " »", "«\u00a0", "\u00a0»", "«", "»"), "'"),
    # UTF-8 as Windows reads a program's output, in the console's code page or the system's.
    **{
        mark.encode().decode(code_page): mark
        for mark in ("×", "╰─▶", "├─▶", "│")
        for code_page in ("cp437", "cp850", "cp1252")
    },
    **dict.fromkeys(("â€˜", "â€™", "â\x80\x98", "â\x80\x99"), "'"),  # UTF-8 read as a Western code page
}
_TYPOGRAPHIC = lazy("|".join(map(re.escape, sorted(_TYPOGRAPHY, key=len, reverse=True))))
_ENTITY = lazy(r"&(?:amp;)*(lt|gt|quot|apos|nbsp|#39|#x27|#34);|&amp;(?:amp;)*")
_BB_TAGS = "code|quote|li|ul|ol|list|color|size|spoiler|pre|tt"
_BB_CODE = lazy(rf"\[/?(?:{_BB_TAGS})(?:=[^\]]{{0,80}})?\]|^\[b\]|\[/b\]")
_BRACKET_DAMAGE = lazy(rf"\[(?:[0-9;]{{0,20}}[mK]|/|b\]|{_BB_TAGS})")
_FENCE = lazy(r"```+(?:[\w+-]{1,12}$)?")
_HTML = lazy(r"</?(?:pre|code|details|summary)>|(?<!\w)<(?:b|strong)>|</(?:b|strong)>|<br ?/?>")
# Copied from a CI page, each number in a line is a link to the line of that number.
_LINKED_NUMBER = lazy(r"\[(\d{1,9})\]\(https?://[^\s()]{1,300}#step:[\d:]{1,20}\)")
_LOST_QUOTES = lazy(r"(?<= )[?�]([^\s?�][^?�]{0,400})[?�](?![\w@?])")
_BOLD = lazy(r"(?<![\w*])\*\*(?=[^\s*])([^*]{1,400})(?<=\S)\*\*(?![\w*])")
_CLOCK = r"\d\d?:\d\d:\d\d(?:[.,:]\d{1,9})?"
_DATE = r"(?:\d{4}[-/.](?:\d\d|[A-Z][a-z]{2})[-/.]\d\d|\d\d[-/.]\d\d[-/.]\d{4}|\d\d-\d\d)"
_WEEKDAY_DATE = r"(?:[A-Z][a-z]{2} )?[A-Z][a-z]{2} [ \d]?\d"
TIME_STAMP = rf"(?:(?:{_DATE}|{_WEEKDAY_DATE})[T _])?{_CLOCK}(?:Z| ?[+-]\d\d:?\d\d| UTC| [AP]M| \d{{4}}(?=\]))?"
_MARGIN = lazy(
    r"(?:(?=[ >\d\[#A-Zr])(?: {0,3}>(?: |$|(?=[>A-Za-z/]))"  # quoted in a reply
    r"| {0,4}\d{1,3}>"  # Visual Studio's project number
    rf"| {{0,4}}{TIME_STAMP}(?::? |\t|$)|\[{TIME_STAMP}\]:? ?"
    r"|#\d{1,3} \d+\.\d+(?: |$)"  # Docker BuildKit
    r"|\[(?:build|cmake)\] "  # Visual Studio Code
    r"|remote: "  # a build that a push started
    r")){1,32}+"
)

# What a tool that gathers other programs' output puts before every line, each with a sign that is quick to find.
_PREFIXES = (
    ("Z", rf"[^\t\n]{{1,200}}+\t[^\t\n]{{1,300}}+\t\ufeff?{_DATE}T{_CLOCK}Z(?: |$)"),  # gh run view --log
    (" |", r"[a-z][\w.-]{0,60}+(?:(?<=[-_]\d) |(?<=[-_]\d\d) |  ) *+\|(?: |$)"),  # Compose
    ("]: ", rf"(?:{_WEEKDAY_DATE} |{_DATE}T){_CLOCK}\S* (?:[\w.-]+ [\w.@-]++\[\d+\]|app\[\w+\.\d+\]): "),  # syslog
    ("Z 0", rf"{_DATE}T{_CLOCK}Z \d\d[OE][ +]"),  # GitLab
    ("DEBUG util.py", r"DEBUG util\.py:\d+: {1,2}"),  # mock
    ("[pod/", r"\[pod/\S+\] "),
    (":build: ", r"[\w@/.-]++:build: "),  # Turborepo
)


def without_prefixes(text: str) -> str:
    sample = sample_of(text)
    for sign, prefix in _PREFIXES:
        if sign in sample and (compiled(prefix).match(sample) or compiled(rf"(?m)\n{prefix}").search(sample)):
            text = compiled(rf"(?m)^{prefix}").sub("", text)
    return text


def without_colours(text: str) -> str:
    if "\x1b" in text:
        return _ESCAPES.sub("", text)
    return _ESCAPE_REMAINS.sub("", text) if "[m[K" in text or "[0m" in text else text


def clean_line(line: str) -> str:
    """Clean one line whose escape sequences are already gone. Its indentation stays."""
    line = line.rstrip()
    if "&" in line:
        line = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1] or 'amp'};"), line)
    if not line.isascii():
        if "»" in line and line.find("»") < line.find("«"):
            line = re.sub("[»«]", "'", line)  # German marks point inwards, and have no space inside
        line = _TYPOGRAPHIC.sub(lambda mark: _TYPOGRAPHY[mark[0]], line)
    if not line.isprintable():
        line = _CONTROLS.sub("", line)
    if "#step:" in line:
        line = _LINKED_NUMBER.sub(r"\1", line)
    if "[" in line and _BRACKET_DAMAGE.search(line):
        line = _BB_CODE.sub("", _ESCAPE_REMAINS.sub("", line))
    if ("?" in line or "�" in line) and "error: " in line:
        line = _LOST_QUOTES.sub(r"'\1'", line)
    if "```" in line:
        line = _FENCE.sub("", line)
    if "<" in line:
        line = _HTML.sub("", line)
    if "**" in line:
        line = _BOLD.sub(r"\1", line)
    if margin := _MARGIN.match(line):
        line = line[margin.end() :]
    return line.rstrip()


def clean_text(text: str) -> str:
    """The text as its tools printed it, in as many lines. Of a redrawn progress line, the last state stays."""
    lines = without_prefixes(without_colours(text)).split("\n")
    return "\n".join(clean_line(line.rstrip().rpartition("\r")[2]) for line in lines)
