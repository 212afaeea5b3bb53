"""Meson."""

from knowledge.errors.rules import Rule, Toolchain, harmless

TOOLCHAIN = Toolchain(
    "meson",
    lines=[
        Rule(
            "meson.build|meson_options|meson.options",
            r"meson(?:\.build|_options\.txt|\.options):\d+:\d+: ERROR: (?P<what>.+)",
        ),
        harmless(
            " found: no|: no",
            r"^(?:Run-time dependency|Program|Library|Has header|Compiler for|Checking|Dependency|Found) .*: NO\b",
        ),
    ],
    phrases=[
        Rule('dependency "', r"(?P<what>Dependency \"(?P<name>[^\"]+)\" not found)"),
        Rule("not found or not executable", r"(?P<what>Program '(?P<name>[^']+)' not found or not executable)"),
    ],
)
