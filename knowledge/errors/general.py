"""Scores the lines of tools that no toolchain describes, and errors that people quote in a sentence."""

import re

from knowledge.errors.labels import ERROR_WORDS, level_of, split_labels, without_labels
from knowledge.errors.model import Role
from knowledge.errors.paste import Paste
from knowledge.errors.prose import is_personal, is_prose
from knowledge.errors.rules import Finding

CUES = (
    f"{ERROR_WORDS}|Ошибка|ОШИБКА|err!|err]|err:|fatal|critical|severe|warn|exception|fail|cannot|can't|can’t|can not"
    "|could not|couldn|unable to|not found|no such|not exist|n't exist|n’t exist|denied|refused|invalid|illegal|missing"
    "|unsupported|not supported|unrecogni|unknown |unexpected|undefined|incompatible|not compatible|mismatch|corrupt"
    "|timed out|timeout|out of |aborted|not allowed|not permitted|not recogni|not be |not valid|not a valid|not defined"
    "|not installed|not available|not match|not contain|must be|too many|exceeded| found|✖|✗|✘|❌|⨯"
    "|message|says|saying|\ne |\nf |\ne:|\ne/|\nf/|\ne0|\ne1|\nf0|\nf1| e |\te |[e]| e/|\ne\t"
)

# How programs begin a complaint.
_OPENING = re.compile(
    r"(?i)(?:could ?n[o']t|can ?not|can't|unable to|failed (?:to|while|in|on|at|with|\w+ing)|error (?:while|when|in|during|on|at|\w+ing)"
    r"|an? (?:\w+ ){0,2}(?:error|exception|problem) (?:has )?(?:occurr?ed|was)|invalid|illegal|unsupported|unrecogni[sz]ed"
    r"|unknown|unexpected|undefined|missing|no such|no (?:\S+ ){1,4}found|too many|out of|timed out|timeout)\b"
)
_COMPLAINT = re.compile(
    r"(?i)\b(?:could ?n[o']t|can ?not|can't|unable to|fail(?:ed|ure)|no such|no (?:\S+ ){1,4}found|denied|refused|invalid"
    r"|illegal|unsupported|unrecogni[sz]ed|unexpected(?:ly)?|incompatible|mismatch|corrupt(?:ed)?|timed out|aborted|exceeded"
    r"|(?:is|are) missing|out of (?:memory|range|bounds)|(?:does|do) ?n[o']t (?:exist|match|contain)|must be|error (?:code )?-?\d+"
    r"|not (?:found|supported|allowed|permitted|recogni[sz]ed|compatible|valid|a valid|defined|installed|available))\b(?![-_/=(]|\.\w)"
)
_LEVEL_INSIDE = re.compile(
    rf"(?<![\w/\\.:-])(?:(?i:(?:fatal |critical )?(?:{ERROR_WORDS})|fatal|exception)(?: (?:code )?\(?[A-Z]{{0,6}}-?\d\w{{0,10}}\)?)? ?:(?!:)"
    r"|\[(?i:error|fatal|critical)\]|\|?(?:ERROR|FATAL|CRITICAL)[ \t|])\s*"
)
_TECHNICAL = re.compile(r"\w[\\/_]\w|\w\.[a-z]{1,4}\b|::|[a-z][A-Z]|['\"`]\S+['\"`]|\w: |0x[0-9a-f]|\(\)|\d{3}")
_SPEAKER = re.compile(r"[^\s:]{2,200}(?:::\S+)?(?: ?\(\w*\))?: ")
_CODE = re.compile(
    r"[;{]$|^(?:if|elif|else|for|while|raise|throw|return|except|catch|def|class|assert|print|echo|import|#\w+)\b"
    r"|^(?://|/\*|\$ |\+ |>>> |\d+ +\| )|^[\w.:>-]+ ?\((?:[\"'`]|.*\)$)|^[\w.\[\]]+ [-+|]?= |^at \S+ ?\(|^File \"|<< ?\""
)
_GOOD_NEWS = re.compile(
    r"(?i)^(?:[✓✔√]|ok\b|pass(?:ed)?\b|\W*(?:skip|test\b|should\b|it\b))|\b(?:ok|passed|pass|skipped|ignored)\W*$"
    r"|\b(?:0|no|without) (?:errors?|fail\w+)\b|\b(?:errors?|fail\w+)\W{1,3}(?:0|none)\b(?![.x]\w)|\([\d.]+ ?m?s(?:econds)?\)$"
)
_SHRUG = re.compile(
    r"(?i)\b(?:ignor(?:ed|ing)|skipping|retrying|will (?:retry|try)|fall(?:ing)? ?back|continuing|using default|optional"
    r"|deprecat\w+|non-fatal|harmless|disabling)\b"
)
_INTRODUCTION = re.compile(
    r"(?i)\b(?:errors?|exception|messages?|warning|says|saying|fails? with|failed with|complain\w*|crash\w*)\b[^.!?:]{0,80}[:.]?$"
)
_LEAD_IN = re.compile(
    r"(?i)\b(?:error|error message|message|exception|says|saying|(?:fails|failed) with)(?: (?:is|was|like|that))? ?: +"
)
_NAMED_AN_ERROR = re.compile(r"(?i)\b(?:errors?|exception|message|says|saying|fail\w+ with|warning)\b[^.!?\"]{0,30}$")
_TALK_RESUMES = re.compile(
    r"[,.]? +(?:(?:and|but|so|when|whenever|while|after|if|which|although|because) )?(?:I|i|we|We)(?:'\w+)? [a-z]"
    r"|[.!] +(?:Any|How|What|Does|Is|Can|Could|Has|Thanks?|My|But|However|It)\b|, but | when (?:trying|running|building|compiling|using) "
)


def read_unknown(line: str, place: int, paste: Paste) -> Finding | None:
    """Judge a line by its level, its wording and what stands above it."""
    labels, body = split_labels(line)
    level = level_of(labels) if labels else None
    if level in ("fatal", "error"):
        return _levelled(body, 0.9 if level == "fatal" else 0.8, place, paste)
    if _CODE.search(body):
        return None
    if inside := _LEVEL_INSIDE.search(body):
        if is_prose(body[: inside.start()]):
            return _led_in(body[inside.end() :], place)
        if level is None and not _GOOD_NEWS.search(body):
            statement = body[inside.end() :]
            if not statement:
                return None  # a heading
            return _levelled(statement if len(statement.split()) > 2 else body, 0.75, place, paste)
    if level == "warning":
        return _finding(body, place, 0.45 if _COMPLAINT.search(body) else 0.3, "warning") if " " in body else None
    if is_personal(body):
        lead_in = _LEAD_IN.search(body)
        return _led_in(body[lead_in.end() :], place) if lead_in else None
    score = _complaint_score(body, logged=bool(labels.strip("-*•#")))
    if not score or _GOOD_NEWS.search(body):
        return None
    if level == "info" or _SHRUG.search(body):
        return _finding(body, place, 0.35, "warning")
    return _finding(body, place, score)


def read_quotation(quotation: str, before: str, place: int) -> Finding | None:
    """Judge what a person put between quotation marks."""
    if len(quotation.split()) < 3 or is_personal(quotation) or _CODE.search(quotation):
        return None
    complains = bool(_OPENING.match(quotation) or _COMPLAINT.search(quotation) or _LEVEL_INSIDE.search(quotation))
    named = bool(_NAMED_AN_ERROR.search(before[-60:]))
    if not (complains or named):
        return None
    return _finding(quotation, place, 0.7 if complains and named else 0.55 if complains else 0.45, quote=quotation)


def announces_an_error(line: str) -> bool:
    """As in "I get this message:"."""
    tail = line[-120:]
    return _INTRODUCTION.search(tail) is not None and (tail.endswith(":") or "following" in tail or "this" in tail)


def read_announced(line: str, place: int) -> Finding | None:
    """A line with no sign of its own, which a person has just called an error."""
    labels, body = split_labels(line)
    body = body.strip("\"'` ")
    if len(body.split()) < 3 or is_personal(body) or body.endswith(("?", ":")) or _CODE.search(body):
        return None
    if _PROGRESS.match(body) or "%" in labels or line.startswith("--") or level_of(labels) == "info":
        return None
    return _finding(body, place, 0.4)


_PROGRESS = re.compile(
    r"[A-Z][a-z]+ing |In file incl|\S+: In |\S+@\S+|!?\[|https?:|Traceback|(?:sudo|cmake|make|git|pip|cd) |\S+ \S+ \d+ [KM]B"
)


def before_talk_resumes(text: str) -> str:
    """Cut an error off where the person who is quoting it goes on talking."""
    resumes = _TALK_RESUMES.search(text)
    return text[: resumes.start()] if resumes and resumes.start() else text


def _levelled(statement: str, score: float, place: int, paste: Paste) -> Finding | None:
    statement = without_labels(statement)
    if not any(map(str.isalpha, statement)) or _FRAME.match(statement):
        return None
    finding = _finding(statement, place, score)
    if _SHRUG.search(statement):
        finding.weight = -0.3
    elif " " not in statement:
        finding.score = 0.5
    if statement.endswith(":") and (below := paste.next_filled(place, 1)) and not is_personal(paste[below]):
        finding.weight -= 0.03  # the reason, if it is read on its own, says more
    return finding


_FRAME = re.compile(r"File \"|at \S+ ?\(|Traceback \(|[\^~ ]+$")


def _led_in(rest: str, place: int) -> Finding | None:
    rest = before_talk_resumes(without_labels(rest)).strip("\"'` ")
    if len(rest.split()) < 2 or is_personal(rest) or rest.startswith("http") or rest.endswith("?"):
        return None
    complains = _OPENING.match(rest) or _COMPLAINT.search(rest)
    return _finding(rest, place, 0.7 if complains else 0.4 if is_prose(rest) else 0.55, quote=rest)


def _complaint_score(body: str, *, logged: bool) -> float:
    speaker = _SPEAKER.match(body)
    said = body[speaker.end() :] if speaker else body.lstrip("\"'`")
    opens = _OPENING.match(said)
    if not (opens or _COMPLAINT.search(said)) or " " not in body or body.endswith("?"):
        return 0
    if speaker and not (speaker[0][:-2].isalpha() and speaker[0].istitle() and is_prose(said)):
        return 0.65 if opens else 0.6
    technical = logged or _TECHNICAL.search(said)
    if opens:
        return 0 if len(said) > 100 and not technical else 0.6 if technical else 0.45
    if is_prose(said):
        return 0
    return 0.5 if technical else 0.4 if len(said) < 60 else 0


def _finding(statement: str, place: int, score: float, role: Role = "cause", quote: str | None = None) -> Finding:
    return Finding(
        at=place, first=place, last=place, statement=statement, tool="general", score=score, role=role, quote=quote
    )


def is_code(line: str) -> bool:
    return _CODE.search(line) is not None


def is_downplayed(line: str) -> bool:
    """The tool itself says that this is no failure."""
    return level_of(split_labels(line)[0]) == "warning" or "warning: " in line or _SHRUG.search(line) is not None


def mentions_trouble(text: str) -> bool:
    return _TROUBLE.search(text) is not None


_TROUBLE = re.compile(
    r"(?i)\b(?:errors?|exception|message|says|saying|fail(?:s|ing|ed with)|crash\w*|get|gets|getting|got|gives?|see|means|if|will|this)\b"
)
