"""What CI services, containers and task runners say when a step fails."""

from knowledge.errors.rules import Rule, Toolchain, harmless, wrapper

TOOLCHAIN = Toolchain(
    "ci",
    lines=[
        harmless(
            "exited with 0|your build exited|has been stopped",
            r"exited with 0\.$|^Done\. Your build exited|^Your build has been stopped",
        ),
        Rule(
            "exited with |completed with exit code|job failed: |marked build as failure",
            r"(?:^The command .*|\" (?:failed and )?)exited with [1-9]|Process completed with exit code [1-9]|^ERROR: Job failed: |^Exited with code"
            r"|(?:Bash|Cmd\.exe|PowerShell) exited with code|marked build as failure",
            says="step failed",
            role="wrapper",
            score=0.9,
            weight=-0.06,
        ),
        Rule(
            "no output has been received|exceeded the maximum|too long with no output",
            r"(?P<what>No output has been received|(?:job|log length) (?:has )?exceeded the maximum[\w ]+|Too long with no output)",
            weight=0.1,
        ),
    ],
    phrases=[
        wrapper(
            "non-zero code|did not complete successfully|exit code|exit status|exited with|error code|aborted!|failed|errors occurred",
            r"(?i)returned a non-zero code|did not complete successfully|^rake aborted!|^\W*(?:the )?(?:\w+ )?(?:build|command|task|job|script|compilation|make|install\w*) (?:has )?failed\W*$"
            r"|(?:exited|failed|finished|returned|completed) with (?:non-zero )?(?:exit |error |return )?(?:code|status|value):? \(?-?[1-9]\d*\)?\W*$|^\W*exit (?:code|status):? [1-9]\d*\W*$",
            tool="general",
        ),
    ],
)
