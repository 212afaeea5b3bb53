"""The dynamic loaders of Linux, macOS and Windows."""

from knowledge.errors.rules import Rule, Toolchain, continued_by
from knowledge.errors.toolchains.linkers import UNDEFINED

_NO_LIBRARY = "{name}: cannot open shared object file"

TOOLCHAIN = Toolchain(
    "loader",
    lines=[
        Rule(
            "library not loaded",
            r"Library not loaded: '?(?:[^':]{0,300}?/)?(?P<name>[\w.+-]+)(?:['\s]|$)(?![^:]{0,40}/)",
            says="Library not loaded: {name}",
            tool="dyld",
            refine=continued_by(r"\s*(?:Referenced from|Reason):"),
        ),
        Rule(
            "symbol lookup error|while loading shared",
            r"(?:symbol lookup error|error while loading shared libraries): (?P<what>.+)",
        ),
    ],
    phrases=[
        Rule(
            "cannot open shared object",
            r"(?<![\w.+-])(?P<name>[\w.+-]{1,200}): cannot open shared object file",
            says=_NO_LIBRARY,
        ),
        Rule("not found", r"version [`'](?P<name>[A-Z]\w+_[\d.]+\w*)' not found", says="version {name} not found"),
        Rule(
            "symbol not found",
            r"[Ss]ymbol not found(?::| in flat namespace) [('\"]?_?(?P<symbol>[\w$]+)",
            says=UNDEFINED,
            tool="dyld",
        ),
        Rule("dll load failed", r"(?P<what>DLL load failed(?: while importing (?P<name>\w+))?.*)"),
        Rule(
            ".dll",
            r"(?i)(?<![\w.+-])(?P<name>[\w.+-]{1,100}\.dll) (?:was not found|is missing|not found)",
            says="{name} was not found",
            score=0.85,
        ),
        Rule(
            "procedure entry point",
            r"procedure entry point (?P<symbol>\S+) could not be located",
            says="procedure entry point {symbol} could not be located",
        ),
        Rule(
            "wrong elf class|invalid elf|incompatible architecture",
            r"(?P<what>wrong ELF class: \w+|invalid ELF header|incompatible architecture \(have.*)",
        ),
    ],
)
