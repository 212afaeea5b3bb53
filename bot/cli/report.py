"""`seenit report`"""

import shutil
from pathlib import Path

import click

from bot.cli.model_calls import agree_on_calls, with_model_option
from bot.cli.opening import open_archive
from bot.cli.tables import print_table
from bot.cli.terminal import print_json
from bot.core.answering import Answerer
from bot.replies.model import one_line
from bot.reports.formatting import counted, day
from bot.reports.json_form import report_json
from bot.reports.report import DEFAULT_DAYS, DEFAULT_LIMIT, CauseRow, ErrorReport, Reporter
from bot.reports.todays_answers import TodaysAnswers
from bot.reports.weeks import Week
from knowledge.viewer import MAINTAINER, MEMBER, PUBLIC

_RESPONSES = {"answers": "answers", "suggests": "suggests", "nothing": "has nothing"}


@click.command("report")
@click.option("--limit", type=click.IntRange(1), default=DEFAULT_LIMIT, show_default=True, help="Rows in each list.")
@click.option(
    "--days", type=click.IntRange(1, 3650), default=DEFAULT_DAYS, show_default=True, help="What counts as lately."
)
@click.option("--private", is_flag=True, help="Include private channels. Mind who gets to see the result.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
@click.option(
    "--html", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), help="Write one page with charts."
)
@with_model_option
def command(limit: int, days: int, private: bool, as_json: bool, html: Path | None, with_model: bool) -> None:
    """Group the archive's and the chat's errors by cause.

    It lists the ones that recur most, that the bot cannot answer or that are rising, the answers that were voted
    down, and what became of each week's questions.
    """
    if as_json and html == Path("-"):
        raise click.UsageError("--json and --html cannot both use standard output. Give --html a file.")
    with open_archive() as archive:
        archive.indexer.catch_up()
        viewer = MAINTAINER if private else PUBLIC if html else MEMBER  # A page gets passed on.
        reporter = Reporter(today := TodaysAnswers(Answerer(archive)), viewer, days)
        if with_model:
            agree_on_calls(archive, today.use_model_for(reporter.recurring[:limit]))
        report = reporter.report(limit)
    if html:
        from bot.web.rendering import report_file

        with click.open_file(str(html), "w", encoding="utf-8") as file:
            file.write(report_file(report))
        if html != Path("-"):
            click.echo(f"Wrote {html}.", err=True)
    if as_json:
        print_json(report_json(report))
    elif not html:
        _print_report(report, limit)


def _print_report(report: ErrorReport, limit: int) -> None:
    if not report.sightings and not report.weeks:
        click.echo("No errors have been seen yet. Import an archive with `seenit import`, or let the bots listen.")
        return
    click.echo(
        f"{counted(report.sightings, 'error')} with {counted(report.causes, 'cause')}. Seen more than once: "
        f"{report.recurring_causes:,}, of which the bot cannot answer {report.unfixed_causes:,}."
    )
    room = max(60, shutil.get_terminal_size((140, 0)).columns - 36)

    def seen(row: CauseRow) -> tuple[str, ...]:
        return f"{row.count:,}", day(row.last_seen) or "-", _RESPONSES[row.bot], one_line(row.error, room)

    _section("Recurring most", (">Seen", ">Last", "The bot", "Error"), list(map(seen, report.recurring)))
    _section("Recurring, and not answered", (">Seen", ">Last", "The bot", "Error"), list(map(seen, report.unfixed)))
    _section(
        f"Rising in the {counted(report.days, 'day')} to {day(report.until)}" if report.until else "Rising",
        (">Lately", ">Usually", "The bot", "Error"),
        [
            (f"{row.recent:,}", f"{row.usual:.1f}", _RESPONSES[row.bot], one_line(row.error, room))
            for row in report.rising
        ],
    )
    _section(
        "Answers voted down",
        (">Down", ">Up", "Error", "Answer"),
        [
            (str(vote.down), str(vote.up), one_line(vote.error or "-", room // 2), vote.thread.url or vote.thread.title)
            for vote in report.voted_down
        ],
    )
    _print_weeks(report.weeks)
    if still_open := [asked for week in report.weeks for asked in week.open_questions][:limit]:
        _section(
            "Still open, newest first",
            (">Asked", "Error", "Link"),
            [(day(asked.asked_at), one_line(asked.error or "-", room // 2), asked.url or "-") for asked in still_open],
        )
    if report.unfixed:
        click.echo("\nTo confirm a fix for an error, open the Queue page of `seenit serve`.")


def _print_weeks(weeks: list[Week]) -> None:
    _section(
        "Is it helping? The chat's questions",
        (">Week of", ">Seen", ">Answered", ">Confirmed fixed", ">Handed to a helper", ">Open"),
        [
            (day(week.start), *map(str, (week.seen, week.answered, week.fixed, week.handed, week.open)))
            for week in weeks
        ],
    )


def _section(title: str, headings: tuple[str, ...], rows: list[tuple[str, ...]]) -> None:
    click.secho(f"\n{title}", bold=True)
    if rows:
        print_table(headings, rows)
    else:
        click.echo("None.")
