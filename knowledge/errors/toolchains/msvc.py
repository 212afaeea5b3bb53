"""MSVC, its linker, MSBuild and the C# compiler, in any language."""

import re
from itertools import pairwise

from knowledge.errors.labels import ERROR_WORDS
from knowledge.errors.names import file_name
from knowledge.errors.paste import Paste
from knowledge.errors.patterns import compiled
from knowledge.errors.prose import is_personal
from knowledge.errors.rules import Finding, Rule, Toolchain, harmless, wrapper
from knowledge.errors.symbols import qualified_name
from knowledge.errors.toolchains.linkers import DUPLICATE, NO_LIBRARY, UNDEFINED

_CODE = r"(?P<code>(?:C|D|U|CS|BC|FS|RC|LNK|MSB|CVT|NU|NETSDK|PRJ|TRK|X|(?<=\(active\).)E)\d{4})"
_LEVELS = f"{ERROR_WORDS}|error:|irrécupérable|warning|avertissement|warnung"
_AFTER_A_LEVEL = "|".join(f"(?<={level}.)" for level in [*_LEVELS.split("|"), r"\(active\)"])
# Whatever the language, a code and the names that it quotes give the English message.
_ENGLISH = {
    "C1083": "Cannot open include file: '{0}'",
    "C2011": "'{0}': '{1}' type redefinition",
    "C2027": "use of undefined type '{0}'",
    "C2039": "'{0}': is not a member of '{1}'",
    "C2059": "syntax error: '{0}'",
    "C2061": "syntax error: identifier '{0}'",
    "C2065": "'{0}': undeclared identifier",
    "C2143": "syntax error: missing '{0}' before '{1}'",
    "C2146": "syntax error: missing '{0}' before identifier '{1}'",
    "C2220": "the following warning is treated as an error",
    "C2259": "'{0}': cannot instantiate abstract class",
    "C2440": "'{0}': cannot convert from '{1}' to '{2}'",
    "C2504": "'{0}': base class undefined",
    "C2653": "'{0}': is not a class or namespace name",
    "C2660": "'{0}': function does not take arguments",
    "C2664": "'{0}': cannot convert argument from '{1}' to '{2}'",
    "C3861": "'{0}': identifier not found",
    "C4430": "missing type specifier - int assumed",
    "LNK1112": "module machine type '{0}' conflicts with target machine type '{1}'",
    "LNK1120": "unresolved externals",
    "LNK1169": "one or more multiply defined symbols found",
    "LNK2038": "mismatch detected for '{0}': value '{1}' doesn't match value '{2}'",
    "MSB6006": "'{0}' exited with code",
}
_WRAPPERS = {
    "LNK1120",
    "LNK1169",
    "LNK1319",
    "MSB3073",
    "MSB3721",
    "MSB6006",
    "MSB8066",
    "U1077",
    "C1003",
    "C1903",
    "C2220",
}
_NOT_BUILT = {"LNK1104", "LNK1181", "CS0006"}
_TOOLS = {"LNK": "link", "MSB": "msbuild", "CS": "csc", "NU": "nuget", "NETSDK": "msbuild", "U": "nmake"}
_PROJECT = r" ?\[[^\[\]]{1,400}proj\]?$|\t.*|\|\w.*\|$"


def _coded(finding: Finding, match: re.Match[str], paste: Paste) -> None:
    code = match["code"]
    finding.tool = _TOOLS.get(code.rstrip("0123456789"), "msvc")
    finding.statement = said = compiled(_PROJECT).sub("", finding.statement)
    if not said and (below := paste.next_filled(finding.at, 1)):
        said = paste[below].strip()
        finding.point_at(below, said)
        finding.context = tuple(range(below, paste.run_end(below, compiled(r"\s+- "), 8) + 1))
    finding.last = paste.run_end(
        finding.at, compiled(r".{0,400}?\) ?: (?:note|message) ?:|\s{6,}(?:with|\[|\]|\w+=)"), 12
    )
    if compiled(r"(?i)warn|avertissement").search(match.string, 0, match.start("code")):
        finding.role, finding.score = "warning", 0.3
    elif code in _WRAPPERS:
        finding.role = "wrapper"
    quoted = [one or other for one, other in compiled(r"(?<!\w)'([^']*)'|\"([^\"]*)\"").findall(said)]
    if code in ("LNK2001", "LNK2019", "LNK2005") and (symbol := _symbol(said)):
        finding.names = (symbol,)
        finding.statement = (DUPLICATE if code == "LNK2005" else UNDEFINED).format(symbol=symbol)
    elif code in ("LNK1104", "LNK1181") and quoted:
        file = file_name(quoted[0])
        finding.names = (file,)
        is_library = file.endswith(".lib")
        finding.statement = NO_LIBRARY.format(name=file[:-4]) if is_library else f"cannot open file {file}"
    elif code in _ENGLISH and len(quoted) >= _ENGLISH[code].count("{") and "source file" not in said:
        finding.statement = _ENGLISH[code].format(*quoted)


def _code_alone(finding: Finding, match: re.Match[str], paste: Paste) -> None:
    if is_personal(finding.statement) or finding.statement.endswith("?"):
        finding.score = 0  # talk about a code
    else:
        _coded(finding, match, paste)


def _symbol(said: str) -> str:
    """The symbol comes first in every language: quoted if it is C++, else the first word that no language has."""
    match = compiled(
        r"\"([^\"]+)\"|'([^']*::[^']*)'|external symbol ((?:public|protected|private): .+|[^\s\"']+)"
        r"|(?i:symbole externe(?: non résolu)?|externes Symbol|símbolo externo"
        r"|simbolo esterno|символ|外部符号|外部符號|シンボル|외부 기호)"
        r" ([A-Za-z_?][\w?@$]*+)(?<!non)"
        r"|^(\S+) already|(?<!\S)([\w?@$]*(?:[_@\d]|[a-z][A-Z])[\w?@$]*)"
    ).search(said)
    return qualified_name(next(filter(None, match.groups()))).removeprefix("_") if match else ""


def _bare_symbol(finding: Finding, match: re.Match[str], _: Paste) -> None:
    finding.names = (_symbol(match[0]),)
    finding.statement = UNDEFINED.format(symbol=finding.names[0])


def _relate_projects(findings: list[Finding], _: Paste) -> None:
    """A project that did not compile leaves no library for the next. And C2220 only points at the warning below."""
    for stop, warning in pairwise(findings):
        if stop.code == "C2220" and warning.role == "warning" and warning.at - stop.last <= 2:
            warning.role, warning.score = "cause", 0.9
    missing = [found for found in findings if found.code in _NOT_BUILT and found.role == "cause"]
    compiler = compiled(r"CS?\d{4}|LNK20(?:01|19)")
    if any(f.role == "cause" and f.code not in _NOT_BUILT and compiler.fullmatch(f.code or "") for f in findings):
        for finding in missing:
            finding.role = "follow-on"


TOOLCHAIN = Toolchain(
    "msvc",
    review=_relate_projects,
    lines=[
        harmless("the pdb file", r"Cannot find or open the PDB file"),
        Rule(
            f"{ERROR_WORDS}|Ошибка|warning|avertissement|warnung",
            rf"[ \t|](?=[A-Z]{{1,6}}\d)(?i:{_AFTER_A_LEVEL}){_CODE}\s*+[:|]?\s*(?P<what>.*)",
            refine=_coded,
        ),
        Rule(
            "lnk1|lnk2|msb3|msb4|msb6|msb8|\nc1|\nc2|\nc3",
            rf"(?:^|\b(?=LNK|MSB)){_CODE}(?: ?: *|\t| (?=[a-z'\"]{{3}}))(?P<what>.+)",
            score=0.85,
            refine=_code_alone,
        ),
        Rule(
            "unresolved external symbol",
            r"unresolved external symbol (?:\"[^\"]+\"|[\w?@$]*[_@A-Z]\S*)",
            tool="link",
            refine=_bare_symbol,
        ),
        Rule("): error :|) : error :|: error :", r": (?:fatal )?error : (?P<what>[^\[]+)", score=0.85, tool="msbuild"),
    ],
    phrases=[
        wrapper(
            "-- failed|build failed|= build: |= rebuild all: |error(s)",
            r"^Done [Bb]uilding [Pp]roject.*FAILED|^Build FAILED|^=+ (?:Build|Rebuild All): .* [1-9]\d* failed"
            r"|^[1-9]\d* Error\(s\)",
            weight=-0.05,
            tool="msbuild",
        ),
    ],
)
