"""pip, setuptools, uv and conda."""

from knowledge.errors.rules import Rule, Toolchain, harmless, wrapper

TOOLCHAIN = Toolchain(
    "pip",
    lines=[
        harmless(
            "originates from a subprocess|not pip",
            r"note: This (?:error originates from a subprocess|is an issue with the package)",
        ),
    ],
    phrases=[
        Rule(
            "satisfies the requirement|no matching distribution",
            r"(?:Could not find a version that satisfies the requirement"
            r"|No matching distribution found for) (?P<name>[\w.-]+)",
            says="No matching distribution found for {name}",
        ),
        Rule("externally-managed-environment", r"(?P<what>externally-managed-environment)$"),
        Rule("microsoft visual c++", r"(?P<what>Microsoft Visual C\+\+ [\d.]+ (?:or greater )?is required)"),
        Rule("not a supported wheel", r"(?P<what>is not a supported wheel on this platform)"),
        wrapper(
            "building wheel for|failed to build|could not build wheels",
            r"(?:Failed building wheel for"
            r"|^Failed to build(?: installable wheels for some pyproject.toml based projects)?"
            r"|Could not build wheels for) [(`]?(?P<name>[\w.-]+)(?:[,)`]|$| which)",
            weight=0.03,
        ),
        wrapper(
            "subprocess-exited|did not run successfully|metadata-generation|errored out|install-failure|... error"
            "|wheel-build|generating package metadata|status 'error'",
            r"(?P<what>subprocess-exited-with-error|did not run successfully|metadata-generation-failed"
            r"|legacy-install-failure"
            r"|failed-wheel-build\S*|Command errored out|\.\.\. error$|error while generating package metadata"
            r"|finished with status 'error')",
        ),
        wrapper("one or more wheels", r"Failed to build one or more wheels"),
        wrapper("failed with e", r"[Cc]ommand ['\"].*['\"] failed with (?:exit|error) (?:status|code) \d+"),
    ],
)
