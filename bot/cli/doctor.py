"""seenit doctor"""

from collections.abc import Iterator

import click

from bot.cli.doctor_checks import check_everything
from bot.cli.home_folder import find_home
from bot.cli.terminal import plain, print_json, progress_bar
from bot.maintenance.checks import CheckResult
from knowledge.problems import SeenitError

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


@click.command("doctor")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(as_json: bool) -> None:
    """Check the settings, the store, the model, the index, and each bot's tokens and permissions.

    It names the remedy for whatever is wrong, posts nothing, and exits with 1 when a check has failed.
    """
    findings = []
    for finding in _findings():
        findings.append(finding)
        if not as_json:
            _show(finding)
    if as_json:
        print_json({"findings": findings})
    if any(finding.level == "failed" for finding in findings):
        raise SystemExit(1)


def _findings() -> Iterator[CheckResult]:
    try:
        home = find_home()
    except SeenitError as problem:
        yield CheckResult("Home", "failed", str(problem))
    else:
        yield from check_everything(home, progress_bar)


def _show(finding: CheckResult) -> None:
    level = click.style(f"{finding.level:<9}", _COLOURS[finding.level])
    lines = f"{finding.subject}: {finding.detail}\n{finding.remedy or ''}".strip().split("\n")
    click.echo(level + plain(f"\n{'':9}".join(lines)))
