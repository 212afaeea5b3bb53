"""Tells what a person wrote from what a program printed."""

import re
from itertools import filterfalse

from knowledge.errors.cleaning import clean_line, without_colours
from knowledge.errors.labels import split_labels
from knowledge.errors.patterns import lazy

_QUOTATION = lazy(r"\"([^\"]{1,600})\"|`([^`]{1,600})`|'(?<![\w'`]')((?:[^']|(?<=\w)'(?=\w)){1,600})'(?!\w)")
# Tools say "you" and "please", but hardly ever these. Beginning with the separator lets the search skip words.
_PERSONAL = lazy(
    r"[^\w/\\.:=%$<(\[-](?:I(?= [a-z]|'[a-z])"
    r"|i(?:'m|'ve|'d|'ll| (?:am|was|have|had|get|got|try|tried|can|do|did|use|think))"
    r"|[Mm]y|me|[Ww]e|[Oo]ur|[Tt]hanks?|Hi|Hello|[Aa]ny(?:one|body| ideas?| help)|some(?:one|body)|guys|btw|IMO"
    r"|[Ii]m(?= [a-z]))"
    r"(?=[ ,.!?']|$)(?!\.\w)"
)
_SMALL_WORDS = frozenset(
    """
    a about after all also am an and any are as at be because been before but by can did do does doesn't don't even
    following for from get gets getting gives got had has have here how however i i'm if in into is isn't it it's its
    just like looks maybe me more my no not now of on only or probably same see seems should shows so some still that
    that's the then there these they think this to too tried try trying using very was we what when where which while
    why will with without works would you your
    """.split()
)
_PLAIN_WORD = lazy(r"[(\"'*_]?[^\W\d_]+(?:['-][^\W\d_]+)*[.,:;!?)\"'*_]{0,3}")
_MACHINE_START = lazy(
    r"[$#%>] ?\S|//|/\*|--+ |\[ *\d|[^\s\\/]*+[\\/]\S*:|[^\s@]++@\S+[:$]|File \"|Traceback |at \S+\(|In file incl"
    r"|CMake (?:Error|Warning)"
    r"|Call Stack|During handling of|The above exception|[\w.]+(?:Error|Exception):|g?make(?:\[\d+\])?:|Scanning dep"
    r"|[a-z][\w.+-]*: (?:error|fatal|warning|cannot)"
    r"|(?:sudo|python3?|git|cd|pip3?|apt|apt-get|import|def|return|raise) "
    r"|from \S+ import |compilation terminated|Undefined symbols|Checking |checking "
)
_TOOL_SENTENCE = lazy(
    r"(?:Linking|Building|Compiling|Generating|Collecting|Downloading|Performing) (?:C|CXX|\S*[./=]\S)|Built target "
    r"|(?:running|creating|copying|writing|reading) \S+$|Could NOT |Failed to |['\"`]\S*(?:::|/)"
)
_CODE_ENDS = (";", "{", "}", "):")
_FORM = lazy(
    r"(?i)(?:#{1,6} |\*\*|[-*] )?(?:(?P<fact>operating system|os|platform|environment|(?:[\w.]+ ){0,2}version)"
    r"|(?:expected|actual|observed|current) (?:behaviou?r|results?)|(?:steps |how )?to reproduce|describe the bug"
    r"|additional (?:context|information)|description|summary|screenshots?|logs?)\**(?::\**\s*|\s*$)"
)
_BOILERPLATE = lazy(
    r"(?i)[-*] \[[ x]\] |_?no response_?$|a clear and concise description|on .{5,100} wrote:$|sent from my "
    r"|you are receiving this|to unsubscribe|\[visit topic\]"
)
_COMMENT = lazy(r"<!--(?:[^<-]|<(?!!--)|-(?!->))*+-->")
_LINK = lazy(r"!?\[([^\[\]]{0,200})\]\([^\s()]{0,500}\)|https?://\S+")
_START = 400  # characters in which a line shows that a tool printed it
_HEADING = lazy(r"#{2,6} ")


def quotations_in(line: str) -> list[re.Match[str]]:
    return list(_QUOTATION.finditer(line))


def without_form_label(line: str) -> str:
    """Drops the "Actual behavior:" of an issue form."""
    form = _FORM.match(line)
    return line[form.end() :] if form else line


def is_personal(text: str) -> bool:
    return _PERSONAL.search(f" {text}") is not None


def is_prose(text: str) -> bool:
    """Whether a person wrote this, going by the words outside its quotations."""
    text = _QUOTATION.sub("it", text)
    if is_personal(text):
        return True
    words = text.lower().split()
    small = sum(word.strip(".,:;!?()") in _SMALL_WORDS for word in words)
    return small >= 2 and small >= 0.3 * len(words)


def prose_of(text: str) -> str:
    """What the person said in their own words: no logs, code, commands, quoted replies or issue-form headings."""
    kept = []
    fenced = False
    for raw in _COMMENT.sub("", without_colours(text)).split("\n"):
        marks = raw.count("```") + raw.count("[code]") + raw.count("[/code]")
        if marks % 2:
            fenced = not fenced
            raw = re.split(r"```|\[code\]", raw, maxsplit=1)[0] if fenced else ""
        elif marks:
            raw = re.sub(r"```[^`]*```|\[code\][^\[]*\[/code\]", " ", raw)
        elif fenced:
            continue
        if raw.strip() and not raw.startswith(">") and (line := _own_words(raw)):
            kept.append(line)
    return "\n".join(kept)


def _own_words(raw: str) -> str:
    line = clean_line(raw).strip()
    if form := _FORM.match(line):
        line = "" if form["fact"] else line[form.end() :]
    if heading := _HEADING.match(line):
        line = line[heading.end() :]
    if _BOILERPLATE.match(line):
        return ""
    if "](" in line or "://" in line:
        line = _LINK.sub(r"\1", line).strip()
    if _MACHINE_START.match(line, 0, _START) or split_labels(line)[0].strip("-*•"):
        return ""
    words = line.split()
    plain = len(words) - sum(not _PLAIN_WORD.fullmatch(word) for word in filterfalse(str.isalpha, words))
    if not plain or plain < 0.5 * len(words) or line.endswith(_CODE_ENDS):
        return ""
    if is_personal(line):
        return line
    if _TOOL_SENTENCE.match(line, 0, _START):
        return ""
    is_sentence = plain >= max(2, 0.75 * len(words)) and not raw.startswith(("  ", "\t")) and ": " not in line
    return line if is_sentence or is_prose(line) else ""
