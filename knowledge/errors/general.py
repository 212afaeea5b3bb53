"""Scores the lines of tools that no toolchain describes, and errors that people quote in a sentence."""

from knowledge.errors.labels import ERROR_WORDS, level_of, split_labels, without_labels
from knowledge.errors.model import Role
from knowledge.errors.paste import Paste
from knowledge.errors.patterns import lazy
from knowledge.errors.prose import is_personal, is_prose, without_form_label
from knowledge.errors.rules import Finding

CUES = (
    f"{ERROR_WORDS}|Ошибка|ОШИБКА|err!|err]|err:|fatal|critical|crit]|severe"
    f"|warning:|warn:|warning]|warn]|warn "
    "|warning\t"
    "|exception|failed|failure|cannot|can't|can not|could not|couldn|unable to|not found|no such|not exist|n't exist"
    "|denied|refused|invalid |illegal |missing |is missing|are missing|unsupported|not supported|unrecogni|unknown "
    "|unexpected|undefined |incompatible|not compatible|mismatch|corrupt|insufficient|timed out|out of mem"
    "|out of range|out of bounds"
    "|aborted|not allowed|not permitted|not recogni|not valid|not a valid|not defined|not installed|not available"
    "|not match|n't match|not contain|n't contain|must be|too many|exceeded|\nno |: no |✖|✗|✘|❌|⨯"
    "|message:|message is|message \"|message '|message `|message that|says|saying|fails with"
    "|tells me|tells us|complains"
    "|\ne |\ne:|\ne/|\ne\t|\nf |\nf/|\ne0|\ne1|\nf0|\nf1|[e]"
)

# How programs begin a complaint. This pattern and the next are for lower-case text.
_OPENING = lazy(
    r"(?:could ?n[o']t|can ?not|can't|unable to|failed (?:to|while|in|on|at|with|\w+ing)"
    r"|error (?:while|when|in|during|on|at|\w+ing)"
    r"|an? (?:\w+ ){0,2}(?:error|exception|problem) (?:has )?(?:occurr?ed|was)"
    r"|invalid|illegal|unsupported|unrecogni[sz]ed|unknown|unexpected|undefined|missing|no such|no (?:\S+ ){1,4}found"
    r"|too many|insufficient|out of (?:memory|range|bounds)|timed out)\b(?![-_])"
)
_COMPLAINT = lazy(
    r"[ .:(](?:could ?n[o']t|can ?not|can't|unable to|fail(?:ed|ure)|no such|no (?:\S+ ){1,4}found|denied|refused"
    r"|invalid"
    r"|illegal|unsupported|unrecogni[sz]ed|unexpected(?:ly)?|incompatible|mismatch|corrupt(?:ed)?|timed out|aborted"
    r"|exceeded|(?:is|are) missing|out of (?:memory|range|bounds)|do(?:es)? ?n[o']t (?:exist|match|contain)|must be"
    r"|error (?:code )?-?\d+|not (?:found|supported|allowed|permitted|recogni[sz]ed|compatible|valid|a valid|defined"
    r"|installed|available))\b(?![-_/=(]|\.\w)"
)
# The least that is asked of a line which only a person has called an error.
_NEGATIVE = lazy(
    r"(?i)\b(?:no|not|non|none|neither|nothing|null|cannot|unable|only|already|too|bad|wrong|empty|lost|must"
    r"|should be|failed"
    r"|failure|requires?|required|expect(?:s|ed)|missing|invalid|unknown|stopped|crashed|errors? [a-z]*(?:ing|ed))\b"
    r"|n't\b"
)
_VAGUE = lazy(
    r"(?i)(?:[\W\d]++|(?:an?|the|there|was|were|has|have|with|in|at|and|one|or|more|errors?|exception|fatal|internal"
    r"|unknown|unexpected|fail(?:ed|ures?)?|unsuccessful|occurr?ed|caught|thrown|completed|terminated|build|compile"
    r"|compilation|tests?|code|not|found|available|must|be|null)\b)*+"
)
_BANNER = lazy(
    r"(?i)(?:errors? during build|in \S*[./]\S*(?: [\d:-]+)?|failed to compile|script error|compile error|(?:unhandled"
    r"|uncaught) (?:exception|error)"
    r"|an? (?:unexpected )?(?:error|exception) (?:has )?occurred|the following errors? occurred)[ .:={]*"
)
MESSAGE_FIELD = lazy(r"(?<![\w.])\"?message\"? ?[=:] \"(.+)\"[;,]?$")
_VAGUE_CODES = (None, "Exception", "RuntimeError", "ImportError", "SystemExit")
# What only a person writes: a link, a numbered step, an emoji, a comment on code, a failure to reproduce.
_WRITING = lazy(r"\]\((?:https?:|/)|^\d\d?\. [A-Z]|^\(Attachment | :[a-z_]{3,30}:|; *//|(?:not|n't) repro")
_LEVEL_INSIDE = lazy(
    r"(?=[eEfFcC\[|оОbBhH错錯エ오])(?<![\w/\\.:-])(?:"
    rf"(?i:(?:fatal |critical )?(?:{ERROR_WORDS})|fatal"
    rf"|exception)(?: (?:code )?\(?[A-Z]{{0,6}}-?\d\w{{0,10}}\)?)? ?:(?!:)"
    r"|\[(?i:error|fatal|critical)\]|\|?(?:ERROR|FATAL|CRITICAL)[ \t|])\s*"
)
_TECHNICAL = lazy(r"\w[\\/_]\w|\w\.[a-z]{1,4}\b|::|[a-z][A-Z]|['\"`][^\s'\"`]+['\"`]|\w: |0x[0-9a-f]|\(\)|\d{3}")
_SPEAKER = lazy(r"[^\s:]{2,200}+(?:::[^\s:]{1,100}+){0,6}(?: ?\(\w*\))?: ")
_CODE_START = lazy(
    r"(?:if|elif|else|for|while|raise|throw|return|except|catch|def|class|assert|print|echo|import|#\w+)\b"
    r"|-+> *\d+ |\d{1,5} {4,}\S|│ +(?:❱ )?\d+ |[\w'\"]+ ?: ?function ?\("  # numbered source, a callback
    r"|//|/\*|\$ |\+ |>>> |\d+ +\| |[\w.:>-]++ ?\((?:[\"'`]|.*\)$)|[\w.\[\]]++ [-+|]?= |at \S+ ?\(|File \""
)
_FRAME = lazy(r"File \"|at \S+ ?\(|Traceback \(|[\^~ ]+$")
_GOOD_NEWS = lazy(
    r"^(?:[✓✔√]|ok\b|pass(?:ed)?\b|\W{0,8}(?:skip|test\b|should\b|it\b))|\b(?:ok"
    r"|passed|pass|skipped|ignored)\W{0,8}$"
    r"|\b(?:0|no|without) (?:errors?|fail\w+)\b|\b(?:errors?|fail\w{1,5})\W{1,3}(?:0|none)\b(?![.x]\w)"
    r"|\([\d.]+ ?m?s(?:econds)?\)$"
)
_SHRUG = lazy(
    r"ignor(?:ed|ing)\b|skipping|retrying|will (?:retry|try)|fall(?:ing)? ?back|continuing|using default|optional "
    r"|deprecat|non-fatal|harmless|disabling|disabled$|warning: "
)
# A failed check that shows only its own source code. The caller often goes on to say what it means.
_BARE_CONDITION = lazy(r"(?:Condition|Parameter) \".*\" is (?:true|false|null)\.(?: Returning: .*| Continuing\.)?")
_INTRODUCTION = lazy(
    r"\b(?:errors?|exception|messages?|warning|says|saying|fail(?:s|ed)? with|complain\w*"
    r"|crash\w*)\b[^.!?:]{0,80}[:.]?$"
)
_LEAD_IN = lazy(r"(?i)\b(?:error|message|exception|says|saying|fail(?:s|ed) with)(?: (?:is|was|like|that))? ?: +")
_NAMED_AN_ERROR = lazy(
    r"(?i)\b(?:errors?|exception|message|says|saying|tells (?:me|us)|complains|fail\w+ with|warning)\b[^.!?\"]{0,30}$"
)
_CALLED_AN_ERROR = lazy(r"(?i)\b(?:error|exception)(?: message)?(?: is| was| like| says| saying)?\W*$")
_TALK_RESUMES = lazy(
    r"[,.]? (?:(?:and|but|so|when|whenever|while|after|if|which|although|because) )?(?:I|we|We)(?:'\w+)? [a-z]"
    r"|[.!] +(?:Any|How|What|Does|Is|Can|Could|Has|Thanks?|My|But|However|It)\b|, but |\)\. "
    r"| (?:when|while|after) (?:trying|running|building|compiling|using|installing|starting|i) "
)
_TROUBLE = lazy(
    r"(?i)\b(?:errors?|exception|message|says|saying|fail(?:s|ing|ed with)|crash\w*|get|gets|getting|got|gives?|see"
    r"|means|if|will|this)\b"
)
_PROGRESS = lazy(
    r"[A-Z][a-z]+ing |In file incl|\S+: In |\S+@|!?\[|https?:|Traceback|(?:sudo|cmake|make|git|pip|cd) "
    r"|.{0,200} [\d.]+ [KM]B$|\./\S+ -|Severity\W+Code"
)


def read_unknown(line: str, place: int) -> Finding | None:
    """Judge a line by its level and its wording."""
    labels, body = split_labels(line)
    level = level_of(labels) if labels else None
    if level in ("fatal", "error"):
        return _levelled(body, 0.86 if level == "fatal" else 0.8, place)
    lowered = body.lower()
    if (":" in body or "ERROR" in body or "FATAL" in body or "]" in body) and (inside := _LEVEL_INSIDE.search(body)):
        before = body[: inside.start()]
        statement = min(body[inside.end() :], without_labels(body[inside.start() :]), key=len)
        if is_code(body) or not statement:
            return None
        if is_prose(before):
            return _led_in(statement, place)
        if level is None and not _GOOD_NEWS.search(lowered):
            return _levelled(statement if statement.count(" ") > 1 else body, 0.75, place)
    if level == "warning":
        return _finding(body, place, 0.45 if complains(lowered) else 0.3, "warning") if " " in body else None
    if ": " in body and is_personal(body) and (lead_in := _LEAD_IN.search(body)):
        return _led_in(body[lead_in.end() :], place)
    if not labels:
        body = without_form_label(body)
    score = _complaint_score(body, logged=bool(labels.strip("-*•#")))
    if not score or is_code(body) or is_personal(body) or _GOOD_NEWS.search(lowered) or _WRITING.search(body):
        return None
    if level == "info" or _SHRUG.search(lowered):
        return _finding(body, place, 0.35, "warning")
    return _finding(body, place, score)


def read_quotation(quotation: str, before: str, place: int) -> Finding | None:
    """Judge what a person put between quotation marks."""
    if len(quotation.split()) < 3 or is_personal(quotation) or is_code(quotation):
        return None
    is_complaint = complains(quotation.lower()) or _LEVEL_INSIDE.search(quotation) is not None
    named = _NAMED_AN_ERROR.search(before[-60:]) is not None
    if not (is_complaint or (named and (_NEGATIVE.search(quotation) or _CALLED_AN_ERROR.search(before[-30:])))):
        return None
    score = 0.7 if is_complaint and named else 0.55 if is_complaint else 0.45
    return _finding(quotation, place, score, quote=quotation)


def announces_an_error(line: str) -> bool:
    """As in "I get this message:"."""
    tail = line[-120:].lower()
    if not (tail.endswith(":") or "following" in tail or "this " in tail):
        return False
    return _INTRODUCTION.search(tail) is not None and (len(line) < 80 or is_prose(line))


def read_announced(place: int, paste: Paste) -> Finding | None:
    """A line with no sign of its own, which a person has just called an error."""
    line = paste[place].strip()
    labels, body = split_labels(line)
    body = body.strip("\"'` ")
    if len(body.split()) < 3 or is_personal(body) or body.endswith(("?", ":")) or is_code(body):
        return None
    if _PROGRESS.match(body) or "%" in labels or line.startswith("--") or level_of(labels) == "info":
        return None
    if not _NEGATIVE.search(body) or _WRITING.search(body) or _is_paragraph(body):
        return None
    return _finding(body, place, 0.4)


def is_banner(statement: str) -> bool:
    return len(statement) < 120 and _BANNER.fullmatch(statement) is not None


def continuation(line: str) -> str:
    """What a line adds to the heading above it, unless it is a frame, a command or a person's remark."""
    said = without_labels(line).strip()
    if _FRAME.match(said) or _PROGRESS.match(said) or is_code(said) or is_personal(said) or _WRITING.search(said):
        return ""
    return said if any(map(str.isalpha, said)) and not _is_paragraph(said) else ""


def demote_if_vague(finding: Finding) -> None:
    """A line such as "Unknown error" only says that something failed. In passing, it says nothing at all."""
    if finding.role == "cause" and finding.code in _VAGUE_CODES and _VAGUE.fullmatch(finding.statement):
        finding.role = "wrapper"
        if finding.score < 0.6:
            finding.score = 0


def before_talk_resumes(text: str) -> str:
    """Cut an error off where the person who is quoting it goes on talking."""
    resumes = _TALK_RESUMES.search(text)
    return text[: resumes.start()] if resumes and resumes.start() else text


def is_code(line: str) -> bool:
    if line.endswith("(core dumped)"):
        return False
    return line.endswith((");", "{", "(", " }", "{},")) or '<< "' in line or _CODE_START.match(line) is not None


def is_downplayed(line: str) -> bool:
    """The tool itself says that this is no failure."""
    return level_of(split_labels(line)[0]) == "warning" or _SHRUG.search(line.lower()) is not None


def mentions_trouble(text: str) -> bool:
    return _TROUBLE.search(text) is not None


def _is_paragraph(text: str) -> bool:
    sentence = text.partition(". ")[0]
    return sentence.count(" ") > 14 and is_prose(sentence)


def complains(lowered: str) -> bool:
    return bool(_OPENING.match(lowered) or _COMPLAINT.search(" " + lowered))


def _levelled(statement: str, score: float, place: int) -> Finding | None:
    statement = without_labels(statement)
    if not any(map(str.isalpha, statement)) or _FRAME.match(statement):
        return None
    finding = _finding(statement, place, score if " " in statement else 0.5)
    if _SHRUG.search(statement.lower()):
        finding.weight = -0.3
    elif _BARE_CONDITION.fullmatch(statement):
        finding.weight = -0.1
    return finding


def _led_in(rest: str, place: int) -> Finding | None:
    rest = before_talk_resumes(without_labels(rest)).strip("\"'` ")
    if len(rest.split()) < 2 or is_personal(rest) or rest.startswith("http") or rest.endswith("?"):
        return None
    if complains(rest.lower()):
        return _finding(rest, place, 0.7, quote=rest)
    could_be_anything = rest.count(" ") < 3 or is_prose(rest)
    if _is_paragraph(rest) or (could_be_anything and not _NEGATIVE.search(rest)):
        return None
    return _finding(rest, place, 0.4 if is_prose(rest) else 0.55, quote=rest)


def _complaint_score(body: str, *, logged: bool) -> float:
    speaker = _SPEAKER.match(body) if ": " in body else None
    said = body[speaker.end() :] if speaker else body.lstrip("\"'`")
    lowered = said.lower()
    opens = _OPENING.match(lowered)
    if not (opens or _COMPLAINT.search(" " + lowered)) or " " not in body or body.endswith("?"):
        return 0
    if speaker and not (speaker[0][:-2].isalpha() and speaker[0].istitle() and is_prose(said)):
        return 0.65 if opens else 0.6
    technical = logged or _TECHNICAL.search(said)
    if not logged and len(said) > 160 and _is_paragraph(said):
        return 0
    if opens and technical:
        return 0.6
    if opens:
        return 0 if len(said) > 100 or lowered.startswith("can't") else 0.45
    if is_prose(said) or lowered.startswith(("still ", "also ", "it ")):
        return 0
    if not logged and said.partition(". ")[0].count(" ") > 14 and said.endswith(".") and ": " not in said:
        return 0  # a whole sentence from nobody in particular
    return 0.5 if technical else 0.4 if len(said) < 60 else 0


def _finding(statement: str, place: int, score: float, role: Role = "cause", quote: str | None = None) -> Finding:
    return Finding(
        at=place, first=place, last=place, statement=statement, tool="general", score=score, role=role, quote=quote
    )
