"""The run-time errors of Lua, Perl, PHP, R and TeX."""

from knowledge.errors.rules import Rule, Toolchain, stated_below, wrapper

TOOLCHAIN = Toolchain(
    "script",
    lines=[
        Rule(".lua:", r"(?:lua(?:jit|[\d.]*)|[Ee]rror): [^:]{1,300}\.lua:\d+: (?P<what>.+)", score=0.9, tool="lua"),
        Rule(
            "on line |php fatal",
            r"(?:Fatal|Parse) error: +(?P<what>.+?)(?: in \S+(?: on line |:)\d+)?$",
            score=0.9,
            tool="php",
        ),
        Rule("\nerror in ", r"^Error in \S.{0,300}? : (?P<what>.+)", score=0.9, tool="r"),
        Rule("\nerror in ", r"^Error in \S.{0,300} :$", score=0.9, tool="r", refine=stated_below),
        Rule(
            "\n! ",
            r"^! (?P<what>(?:LaTeX|Package \w+) Error: .+|Undefined control sequence|Missing \S+ inserted)",
            tool="tex",
        ),
    ],
    phrases=[
        Rule("in @inc", r"(?P<what>Can't locate (?P<name>\S+) in @INC)", tool="perl"),
        Rule("no package called", r"(?P<what>there is no package called '(?P<name>[\w.]+)')", tool="r"),
        Rule(
            "attempt to ",
            r"(?P<what>attempt to (?:index|call|compare|concatenate|perform) .*\b(?:nil|a \w+ value).*)",
            score=0.85,
            tool="lua",
        ),
        Rule(
            "installable set of packages",
            r"(?P<what>requirements could not be resolved to an installable set)",
            score=0.9,
            tool="composer",
        ),
        wrapper(
            "execution halted|failed--compilation aborted",
            r"^Execution halted|^BEGIN failed--compilation aborted",
            tool="general",
        ),
    ],
)
