"""The normal form of an error: its words, without what differs from one machine to the next."""

import hashlib
import re
from functools import lru_cache

from knowledge.errors.labels import without_labels
from knowledge.errors.languages import with_windows_errors_in_english
from knowledge.errors.patterns import lazy
from knowledge.errors.symbols import demangled, without_template_arguments
from knowledge.text.secrets import MASK

MOST_TOKENS = 32
_LONGEST_STATEMENT = 1500

# The files of a build or an installation are the same for everyone; a person's own data files are not.
SHARED_FILE = lazy(
    r"(?i)\.(?:h|hh|hpp|hxx|cuh|inl|inc|c|cc|cpp|cxx|cu|so(?:\.\d+)*|a|lib|dll|dylib|pyd|framework|exe|cmake|pc|mk|jar"
    r"|py|rs|go|sh|bat|toml|cfg|ini|conf|lock|gradle)$|^(?:lib[\w+-]+|CMake\w+\.txt|package\.json|requirements\.txt)$"
)
_HEADER = lazy(r"\.(?:h|hh|hpp|hxx|cuh)$")
_SEGMENT = r"[^\s\\/:*?\"'`<>|,;()\[\]=]"
_FOLDER = rf"{_SEGMENT}{{1,100}}+(?: (?:{_SEGMENT}{{1,40}}+|\(x86\))){{0,4}}"
_PATH = lazy(
    r"(?:(?<![\w.+~@$}-])|(?=[A-Z]:[\\/]))(?:"
    rf"(?P<absolute>(?:[A-Za-z]:|~|\.{{1,3}}|@\w+)?[\\/]{{1,2}}(?:(?:{_FOLDER})[\\/]{{1,2}})*)"
    r"|(?:[\w.+-]{1,100}+[\\/]{1,2})+"
    rf")(?P<file>{_SEGMENT}*+)"
)
_QUOTED_PATH = lazy(r"(?<=['\"])(?P<absolute>(?:[A-Za-z]:|~)?[\\/][^'\"]*[\\/])(?P<file>[^'\"\\/:]*+)(?=['\"])")
_URL = lazy(r"\b[a-z]{2,10}://(?:[^\s/@]{1,200}@)?(?P<host>[\w.-]*)[^\s'\")]*")
_ASIDES = lazy(
    r"\[[^\[\]]{1,300}\.\w{0,4}proj\]?|\[-[WRf][^\]]{0,100}\]|\[(?:Errno|WinError) -?\d+\]|\(os error \d+\)"
    r"|[{(]aka [^{}]{0,400}?(?:\}|'\))|\[with .*|[;.,]? \(?[Dd]id you mean.*|\(first use in this function\)"
    r"|\((?:core dumped|missing: [^)]{0,400})\)|\(\S{1,60} vs\. \S{1,60}\)|\s+Stop\.$"
    r"|,? (?:(?:at|on|in) )?line:? \d+(?:,? col(?:umn)? \d+)?|\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b"
    r"|\b(?:at |in )?(?<![\w+-])(?:(?<![./])(?:[\w.+-]++/)++)?[\w+-]++\.[a-z+]{1,4}(?::\d+|\(\d+\))"
    rf"|{re.escape(MASK)}|(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{{2,}}\b|={{3,}}"
    r"|(?<=[\w\]])(?:,?(?:[=!<>~]=|[<>])\d+\.[\w.*+]*+)++|(?<=`), expected one of `.*|\((?:id|ID):? [0-9a-f-]{6,}\)"
    r"|\[E\d{4}\]|\((?:exit status|error code|pid|PID):? \d{1,10}[,)]|\b(?:pid|PID)[ =:]+\d+|::h[0-9a-f]{16}\b"
    r"|\((?:[Rr]equest|[Tt]race|[Cc]orrelation|[Ee]rror)[ _-]?(?:ID|[Ii]d)[:=] ?[^\s()]{1,80}\)"
    r"|\d{4}-\w{2,3}-\d\d[T ]\d\d:\d\d:[\d.]+Z?"
)
# Conan's `name/version@user/channel` and uv's `name @ url` would be taken for paths.
_PACKAGE_REFERENCE = lazy(
    r"(?<=\w)(?:/\[[^\]]{1,40}\]|/(?:\d+\.|cci\.)[\w.+-]++(?:@[\w.-]+/[\w.-]+)?(?![/\\])(?:[#:][0-9a-f]{20,})*"
    r"| @ [a-z+]+://[^\s`]+)"
)
_RELAYED = lazy(r"(?:Error|Except(?:ion)?) caught from RPC call: *")
_MESSAGE_FIELD = lazy(r"""["']message["'] ?: ?(["'])(?P<said>\S+ .+)\1,?$""")  # one line of a JSON reply
_SPEAKER = lazy(r"(?:[A-Z]:)?[^\s:'\"`]{1,200}(?: ?\((?:0x)?[0-9A-Fa-f]{4,16}\)|\[\d+\])?: +(?=\S+ \S+ \S)")
# As __PRETTY_FUNCTION__ and __FUNCSIG__ spell it, which differs between compilers.
_FUNCTION = lazy(
    r"(?:void|bool|int|double|virtual|static|const|class|\w+::\w+|\w+ ?[*&]"
    r"|\w+(?= __cdecl)) ?(?:[\w:*&<>]++ ){0,4}[*&]?"
    r"(?<!\w)(?P<name>\w+(?:::~?\w+)+)\([^()]*\)(?: ?const)?(?: (?=: ))?"
)
_IN_BRACKETS = r"(?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+"
_OBJECT_DUMP = lazy(rf"(?<=\w)\(\w+=(?=.{{100}}){_IN_BRACKETS}\)")
_OBJECT_NAME = lazy(r"\bname=(['\"][\w.]+['\"])")
# After these the word before the colon is the subject, not the speaker.
_PREDICATE = lazy(r"(?i)no such file|command not found|cannot (?:open shared|execute)|(?:is|not) a directory")
_SENTENCE_END = lazy(r"(?<=[\w)'\"\]])(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)[.!?]+ +(?=[A-Z(])")
_TOKEN = lazy(r"\w+(?:[.-]\w+)*(?:\+\+)?|[=!<>]=|'[;,(){}\[\]*&<>=]'")
_VERSION = lazy(
    r"(?:[-_.]v?|(?<=[a-z]))\d+(?:[._]\d+)*\.\d+[a-z]?\d*(?![a-z])|(?<=\.so)\.\d+|[-.]\d+(?=\.[a-z]|$)|-[0-9a-f]{7,}"
)
_VARYING = lazy(
    r"v?[\d._x-]+(?:[kmg]i?b?|b|u?l{0,2}|[mnu]?s|f|th|st|nd|rd|e[\d-]*|(?:rc|a|b|dev|post)\d*|t\d+z?)?"
    r"|0x[0-9a-f]+|(?=[a-f]*\d)[0-9a-f]{7,}|tmp\w{6,8}|cc\w{6}\.[os]|ip(?:-\d+){4}\S*"
    r"|(?=(?:[a-z]*+\d++){4})[a-z\d]{12,}"
)
_NUMBERED = frozenset({"code", "status", "error", "errno", "http"})
# A message made only of these says nothing without its file.
_FILE_TROUBLE = frozenset(
    """
    a access be cannot could create denied directory does error exist failed file find for found input is load loading
    no not open opening or output permission read reading remove stat such the to unable write writing
    """.split()
)
_NEGATION = lazy(r"\b([Cc]an(?:'t| not))\b|n't\b")
_WIDTH = lazy(r"\b(U?Int|Float)\((\d+)\)")


def normal_form(statement: str) -> str:
    """Lower-case tokens, separated by spaces."""
    if "(os error " in statement or "[WinError " in statement:
        statement = with_windows_errors_in_english(statement[:_LONGEST_STATEMENT])
    text = gist_of(statement)
    if "n't" in text or "an not" in text:
        text = _NEGATION.sub(lambda short: "cannot" if short[1] else " not", text)
    if "/" not in text and "\\" not in text:
        return " ".join(_tokens(text))
    text = _ASIDES.sub(" ", _URL.sub(r"\g<host>", _PACKAGE_REFERENCE.sub(_unless_in_a_path, text)))
    tokens = _tokens(_PATH.sub(_file_that_matters, _QUOTED_PATH.sub(_file_that_matters, text)))
    if _FILE_TROUBLE.issuperset(tokens):
        tokens = _tokens(_PATH.sub(r" \g<file> ", _QUOTED_PATH.sub(r"\g<file>", text)))
    return " ".join(tokens)


def _tokens(text: str) -> list[str]:
    text = without_template_arguments(demangled(_WIDTH.sub(r"\1\2", _ASIDES.sub(" ", text))))
    tokens: list[str] = []
    for token in _TOKEN.findall(text.lower()):
        token = token.strip("_'")
        if not token.isalpha():
            is_code = bool(tokens) and tokens[-1] in _NUMBERED and re.fullmatch(r"\d{2,10}|0x[0-9a-f]{8}", token)
            if not is_code:
                token = "" if _VARYING.fullmatch(token) else _VERSION.sub("", token)
        if token:
            tokens.append(token)
    return tokens[:MOST_TOKENS]


@lru_cache(maxsize=64)  # once for the signature, and again for the names
def gist_of(statement: str) -> str:
    """The statement without who said it, and without the advice that follows its first full sentence."""
    text = without_labels(statement[:_LONGEST_STATEMENT]) or statement[:_LONGEST_STATEMENT]
    if field := _MESSAGE_FIELD.match(text):
        text = field["said"]
    if relayed := _RELAYED.match(text):
        text = without_labels(text[relayed.end() :]) or text
    if "(" in text:
        text = _OBJECT_DUMP.sub(_object_name, text)
        if function := _FUNCTION.match(text):
            text = function["name"] + text[function.end() :]
    for _ in range(3):
        speaker = _SPEAKER.match(text)
        if not speaker or _PREDICATE.match(text, speaker.end()):
            break
        text = without_labels(text[speaker.end() :])
    for end in _SENTENCE_END.finditer(text):
        if len(text[: end.start()].split()) >= 5:
            return text[: end.start()]
    return text


def _unless_in_a_path(reference: re.Match[str]) -> str:
    word = reference.string[max(0, reference.start() - 100) : reference.start()].rpartition(" ")[2]
    return reference[0] if "/" in word.rpartition(">")[2] or "\\" in word else ""


def _object_name(dump: re.Match[str]) -> str:
    """Of an object printed with all its fields, only the name stays."""
    if len(dump[0]) < 100:
        return dump[0]
    name = _OBJECT_NAME.search(dump[0])
    return f"({name[1]})" if name else ""


def _file_that_matters(path: re.Match[str]) -> str:
    file = path["file"].rstrip(".")
    if path["absolute"] is None:
        # Without an extension, "and/or" or "class/struct" are more likely than a path. A header is included by the
        # same folders everywhere, and they tell one library's config.h from another's.
        return file if "." in file and not _HEADER.search(file) else path[0]
    is_program = path["absolute"].endswith("bin/") or ".framework/" in path["absolute"]
    return f" {file} " if is_program or SHARED_FILE.search(file) else " "


def cause_id(signature: str) -> str:
    """Stands for a signature in addresses and JSON, where its text does not belong."""
    return hashlib.sha256(signature.encode(errors="replace")).hexdigest()[:12]
