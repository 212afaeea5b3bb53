"""Ruby's exceptions, Bundler, RuboCop and Minitest."""

from knowledge.errors.rules import Rule, Toolchain, continued_by, harmless

TOOLCHAIN = Toolchain(
    "ruby",
    lines=[
        Rule(
            ":in `|:in '",
            r":\d+:in [`'][^']*': (?P<what>.+?) \((?P<code>[A-Z][\w:]+)\)$",
            score=0.9,
            refine=continued_by(r"\s*from \S+:\d+", 60),
        ),
        harmless(":in `|:in '", r"^(?:from |# )?\S+:\d+:in [`'][^']*'$"),
        Rule(".rb:", r"\.rb:\d+:\d+: [CWEF]: (?:\[Correctable\] )?(?P<what>.+)", score=0.85, tool="rubocop"),
    ],
    phrases=[
        Rule("cannot load such file", r"(?P<what>cannot load such file -+ (?P<name>[\w./-]+))"),
        Rule("could not find gem", r"(?P<what>Could not find gem '(?P<name>[\w-]+))", tool="bundler"),
        Rule(
            "compatible versions for gem",
            r"(?P<what>could not find compatible versions for gem \"(?P<name>[\w-]+))",
            tool="bundler",
        ),
        Rule(
            "bundler cannot continue",
            r"(?P<what>error occurred while installing (?P<name>[\w-]+))",
            score=0.8,
            tool="bundler",
        ),
    ],
)
