"""configure scripts, autoconf, automake, libtool and pkg-config."""

from knowledge.errors.rules import Rule, Toolchain, harmless, wrapper

TOOLCHAIN = Toolchain(
    "autotools",
    lines=[
        harmless("checking ", r"^[Cc]hecking .*\.\.\. ?(?!configure: error)(?:\(cached\) )?[\w -]*$"),
        Rule("configure: error", r"configure: error: in [`'].*':$", role="wrapper", says="configure failed"),
        Rule(
            "error: ",
            r"(?:configure|config\.status|libtool|autoreconf|aclocal|automake|\.a[cm]:\d+): +error: (?P<what>.+)",
        ),
    ],
    phrases=[
        Rule("possibly undefined macro", r"(?P<what>possibly undefined macro: (?P<name>\w+))"),
        Rule(
            "no package '|', required by|' not found|pkg-config search|package requirements",
            r"No package '(?P<name>[^']+)' found|Package '(?P<name_2>[^']+)',(?: required by '[^']*',)? not found"
            r"|Package (?P<name_3>\S+) was not found in the pkg-config"
            r"|Package requirements \((?P<name_4>[\w.+-]+)[^)]*\) were not met",
            says="No package '{name}' found",
            score=0.8,
            tool="pkg-config",
        ),
        wrapper("failed with exit status", r"(?:autoconf|automake|aclocal|autom4te|m4) failed with exit status"),
    ],
)
