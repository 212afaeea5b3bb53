"""Bazel."""

from knowledge.errors.rules import Rule, Toolchain, wrapper

TOOLCHAIN = Toolchain(
    "bazel",
    lines=[
        Rule(
            "build:|build.bazel:|.bzl:|workspace:|module.bazel:",
            r"ERROR: \S*(?:BUILD|WORKSPACE|\.bazel|\.bzl):\d+:\d+: (?P<what>.+)",
        ),
        Rule("error in ", r"^Error in (?:fail|download\w*|[a-z]+_\w+): (?P<what>.+)"),
        Rule(
            "failed in |timeout in ",
            r"^(?P<name>@?\w*//\S+) +(?:FAILED|TIMEOUT) in ",
            says="test {name} failed",
            score=0.8,
        ),
    ],
    phrases=[
        Rule("no such package|no such target", r"(?P<what>no such (?:package|target) '(?P<name>[^']+)')"),
        wrapper(
            "(exit |did not complete|failed to build|build aborted",
            r"failed:? \(Exit \d+\)|Build did NOT complete successfully|^Target \S+ failed to build"
            r"|failed; build aborted",
        ),
    ],
)
