"""Reads from an error what is missing: its kind, and its name as the table spells it."""

import re
from functools import cache
from typing import Literal

from msgspec import Struct

from knowledge.cues import cued_matches
from knowledge.notes.packages.table import Kind

# A "dependency" is a library or program by the name that a build script chose for it. A "dso" is a library that the
# linker found but was not told to use.
MissingKind = Kind | Literal["dependency", "symbol", "dso"]

_MAX_MESSAGE_CHARS = 3_000
_MAX_NAMES = 8


class Missing(Struct, frozen=True):
    kind: MissingKind
    name: str


# In these patterns `NAME` is captured, and `Q` is an optional quote of any style. No name can hold a backtick or a
# mention, so names are safe in a reply's code spans.
_NAME = r"(\w[\w.+/:-]{0,120})"
_QUOTE = r"""['"`‘’“”]?"""
_NO_FILE = r"(?:No such file or directory|[Cc]ommand not found|not found)"
_WORDINGS: dict[MissingKind, tuple[str, ...]] = {
    "header": (
        r"Cannot open (?:include|source) file:? QNAME",
        r"(?:cannot|could not) open source file QNAME",
        r"['<]NAME['>] file not found",
        r"(?:fatal error|error|[Ff]ehler|fatale?|错误|ошибка) ?[:：] ?(\w[\w+/.-]{0,120}\.h\w{0,2}) ?[:：] ?\S",
        r"(?:fatal error|\d: error): NAME: No such file",
        r"[Hh]eader(?: file)? Q<?NAME>?Q (?:was |is )?(?:not found|not usable|missing|required)",
        r"configure: error: .{0,80}?(\w[\w+/.-]{0,80}\.h)\b",
    ),
    "library": (
        r"(?:cannot find|unable to find library|library not found for) -l:?NAME",
        r"ld: library QNAMEQ not found",
        r"(?:LNK1181|LNK1104): cannot open (?:input )?file Q([\w.+-]{1,80})\.libQ",
        r"(?:C|C\+\+) (?:shared or static |shared |static )?library QNAMEQ not found",
        r"mold: fatal: library not found: NAME",
    ),
    "soname": (
        r"(lib[\w.+-]{1,80}\.so[\d.]{0,20}): cannot open shared object",
        r"Error loading shared library (lib[\w.+-]{1,80}\.so[\d.]{0,20}): No such",
        r"(lib[\w.+-]{1,80}\.so[\d.]{0,20}) => not found",
    ),
    "pkgconfig": (
        r"Package QNAMEQ,? (?:was not found in the pkg-config|required by \S+ not found|not found)",
        r"No package QNAMEQ found",
        r"Package requirements \(NAME[^)\n]{0,200}\) were not met:?\s*$",
        r"[Dd]ependency QNAMEQ (?:not found|is required but not found)",
        r"The system library QNAMEQ required by crate",
        r"Project ERROR: NAME development package not found",
        *(rf"required packages were not found:(?:\s+- \S+(?: [\d.>=]+)*){{{before}}}\s+- NAME" for before in range(4)),
        r"ERROR: NAME(?: >= [\d.]+)? not found using pkg-config",
    ),
    "cmake": (
        r"Failed to find (?:required )?Qt component QNAME",
        r"package\s+configuration\s+file\s+provided\s+by\s+QNAME",
        r"Unknown module\(s\) in QT: (\w{1,40})",
        r"Could NOT find (\w[\w+-]{0,60})",
    ),
    "command": (
        r"command not found: NAME",
        r"(?m)(?:^|: )NAME: (?:[Cc]ommand not found|not found)(?!:)",
        rf"(?:make(?:\[\d+\])?|env|xargs|sudo|nohup|exec): QNAMEQ: {_NO_FILE}",
        r"Command QNAMEQ not found",
        r"fish: Unknown command:? QNAME",
        r"FileNotFoundError: .{0,60}: '(ffmpeg|ffprobe|git|cmake|ninja|make|gcc|g\+\+|dot|swig|pkg-config|nvcc)'",
        r"['\"]NAME['\"] is not recognized as (?:an internal|the name|a name)",
        r"(?:Program(?:\(s\))?|linker) \[?QNAMEQ\]? not found",
        r"Can't exec QNAMEQ: No such",
        r"exec: QNAMEQ: executable file not found",
        r"Cannot run program QNAMEQ.{0,200}error=2",
        r"(?:unable to execute|command) QNAMEQ(?: failed)?: No such file",
        r"Error: (?:spawn|not found:) NAME(?: ENOENT|$)",
        r"The QNAMEQ command could not be found",
        r"Failed to find tool\. Is QNAMEQ installed",
        r"is QNAMEQ not installed\?",
        r"no acceptable (C|C\+\+) compiler found",
        r"No (CMAKE_(?:C|CXX|Fortran))_COMPILER could be found",
        r"(?:undefined macro: |unexpected token Q)(PKG_CHECK_MODULES|AC_PROG_LIBTOOL|LT_INIT|AM_GNU_GETTEXT)",
        r"(pkg-config) script could not be found",
        r"(pg_config) executable not found",
        r"(?:cannot execute|error trying to exec) Q(cc1plus|f951)Q",
        r"unable to find a build program corresponding to Q(Ninja|Unix Makefiles)",
    ),
    "python": (r"No module named Q([A-Za-z_][\w.]{0,120})",),
    "perl": (r"Can't locate ([A-Za-z][\w/]{0,120})\.pm in @INC", r"error: NAME perl module is required"),
    "r": (r"there is no package called Q([A-Za-z][\w.]{0,60})",),
    "typelib": (r"Namespace (\w{1,60} not available(?: for version [\d.]{1,8})?)",),
    "tex": (r"LaTeX Error: File Q([\w.-]{1,80}\.(?:sty|cls))Q not found",),
    "dso": (r"/lib([\w+-]{1,60}(?:\.\d)?)\.so[\d.]*: error adding symbols: DSO missing",),
    "symbol": (
        r"(?:undefined reference to(?: symbol)?|ld(?:-link)?: error: undefined symbol:) Q([\w:]{1,200})",
        r"unresolved external symbol (\w{1,200})",
        r'"([\w:]{1,200})[^"\n]{0,500}", referenced from',
    ),
    "dependency": (
        r"configure: error:\W*(?:[Cc]ould ?n.?t|[Cc]an ?n?[o']t|[Uu]nable to|[Ff]ailed to) (?:find|locate) "
        r"(?:the |a |an |required |usable |working )*QNAME",
        r"configure: error:\W*(?:[Nn]o |[Mm]issing |[Yy]ou (?:need|must) (?:to )?(?:have |install )?)"
        r"(?:the |a |acceptable |usable |working )*QNAME",
        r"configure: error:\W*(?:The |[Ll]ibrary |GNU |[Rr]equired )*QNAMEQ(?: [a-z/]+){0,4}? "
        r"(?:not found|required|missing|needed|not be found|not available)",
        r"configure: error: .{0,120}?[Pp]lease install (?:the )?QNAME",
        r"Could not find (?:directory of )?(OpenSSL) installation",
        r"Unable to find (libclang)",
        r"(?s)are set to NOTFOUND.{0,200}?\s([A-Za-z0-9]{2,30})_(?:LIBRAR(?:Y|IES)|INCLUDE_DIRS?)\b",
    ),
}


def find_missing(message: str) -> list[Missing]:
    """What a message says is missing, the more exact wordings first."""
    message = message[:_MAX_MESSAGE_CHARS]
    found = (
        Missing(kind, match[1].rstrip(".:"))
        for kind, pattern in _patterns()
        for match in cued_matches(pattern, message)
    )
    return list(dict.fromkeys(found))[:_MAX_NAMES]


@cache
def _patterns() -> list[tuple[MissingKind, str]]:
    return [
        (kind, re.sub(r"Q(?![tT])", lambda _: _QUOTE, wording).replace("NAME", _NAME))
        for kind, wordings in _WORDINGS.items()
        for wording in wordings
    ]
