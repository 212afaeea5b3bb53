"""Parts a log line into its labels (time, level, logger, source location) and what it says."""

from typing import Literal

from knowledge.errors.cleaning import TIME_STAMP
from knowledge.errors.patterns import lazy

Level = Literal["fatal", "error", "warning", "info"]

ERROR_WORDS = "error|erreur|fehler|errore|erro|błąd|chyba|hata|ошибка|错误|錯誤|エラー|오류"
_WORDS = rf"(?:fatal |critical |internal )?(?:{ERROR_WORDS})|fatal|critical|severe|warning|warn|info|debug|note"
_CAPITALS = r"FATAL(?: ERROR)?|CRITICAL|CRIT|SEVERE|ERROR|ERR!?|WARNING|WARN|INFO|DEBUG|TRACE|NOTICE"
_PLACE = r"(?=[^\s:()'\"`]*+[:(]\d)[^\s:()'\"`]{1,200}\.[A-Za-z+]{1,5}(?::\d+(?::\d+)?|\(\d+(?:, ?\d+)?\))"
_LABELS = lazy(
    r"\s*(?:(?:"
    r"\[(?!(?:Errno|WinError) )[^\[\]]{0,120}+\](?![(.,])"
    rf"|{TIME_STAMP}|\d+\.\d+(?=\|)"
    rf"|(?:{_CAPITALS}):[\w.]{{1,60}}:(?=[^\s:\\/])"  # Python's logging
    rf"|(?:{_CAPITALS})(?![\w.=(,'-])(?:\s+[\w.]{{1,40}}(?=\s+{_PLACE}))?"
    rf"|(?i:{_WORDS})(?: ?:(?!:)| -+ |(?=\t|\|)| {(2,)}(?=\w)| (?=libmamba))(?: *libmamba )?"
    r"|[EFWI]\d{4} [\d:.]+ +\w+ \S+\]"  # glog
    r"|(?:\d+ +\d+ )?[EFWIDV](?:/[\w. -]{1,40}(?:\( *\d+\))?:| [\w.-]{1,40} *:(?!:)|:(?= )|\t| +(?=[A-Z]))(?<!I )"
    r"|[EW] (?=[a-z!(<\[]\S)(?!\[address\]$|<?[\w.+-]{1,64}(?:@| at )[\w.-]{1,99}>?$)"  # not a signature's e-mail
    rf"|(?:[A-Z]:)?{_PLACE}(?=[\s:\]]|$)|\((?:[A-Za-z]:)?[^():]{{0,260}}:\d+\)"
    rf"|[\w.:-]{{1,60}}+(?= +[-|] +(?:{_CAPITALS})\b)|\S{{1,40}}+\t(?=\s*(?:{_CAPITALS})\b)"
    r"|(?:0x)?[0-9a-f]{8,16}(?=\s)|==\d+==|\d+-\d+/[\w.?]+(?= [EFWIDV]/)"  # a thread, Valgrind, logcat
    r"|(?:[\w.-]{1,60}+ )?[\w.-]{1,60}+\[\d+:\w+\]|\((?:node:|(?:\w+ )?pid=)\d+[^()]{0,40}\)"  # a process
    r"|\([\w -]{1,40}\) \[\d+,\d+\]"
    r"|[-|:*•#!]{1,3}(?=\s|\[)|\|(?=\w)|=+>|[✖✗✘❌×⨯]"
    r")\s*){0,16}"
)
_LEVEL = lazy(
    rf"(?i:(?<![\w./\\-])(?:(?P<fatal>fatal|severe|emerg)|(?P<error>{ERROR_WORDS}|err|critical|crit)"
    r"|(?P<warning>warn|warning)|(?P<info>info|debug|trace|notice|note))(?![\w./\\-]))"
    r"|(?:^|(?<=[\s\[]))(?:(?P<e>[EF])|(?P<w>W)|(?P<i>[IDV]))(?=[\s/\]]|:(?: |$)|\d{4} |$)|(?P<cross>[✖✗✘❌⨯])"
)
_LEVELS: dict[str | None, Level] = {
    "fatal": "fatal", "error": "error", "e": "error", "cross": "error",
    "warning": "warning", "w": "warning", "info": "info", "i": "info",
}  # fmt: skip


def split_labels(line: str) -> tuple[str, str]:
    match = _LABELS.match(line)
    end = match.end() if match else 0
    return line[:end].strip(), line[end:]


def without_labels(line: str) -> str:
    return split_labels(line)[1]


def level_of(labels: str) -> Level | None:
    """The last level named, since one logger may relay another."""
    levels = [_LEVELS[match.lastgroup] for match in _LEVEL.finditer(labels)]
    if levels[-2:] == ["fatal", "error"]:
        return "fatal"
    return levels[-1] if levels else None
