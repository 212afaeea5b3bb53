"""`seenit replay`"""

import textwrap
from collections import defaultdict
from datetime import datetime
from itertools import chain, zip_longest
from pathlib import Path

import click

from bot.cli.model_calls import agree_on_calls, with_model_option
from bot.cli.opening import open_archive
from bot.cli.tables import LONGEST_CELL, print_table
from bot.cli.terminal import print_json
from bot.core.archive import Archive
from bot.replay.caution import band_of
from bot.replay.review import Case, Review, Summary
from bot.replay.saved_replay import load_replay
from bot.replies.labels import is_accepted
from bot.replies.model import one_line
from bot.reports.formatting import (
    CAUTION_IN_WORDS,
    chat_judgements_in_words,
    counted,
    day,
    duration,
    notes_in_words,
    percent,
    standing_in_words,
)
from bot.reports.json_form import replay_json
from bot.reports.listed_thread import ListedThread
from knowledge.problems import SeenitError
from knowledge.viewer import MAINTAINER

_QUOTE_CHARS = 300
_FIX_CHARS = 1300  # all that a reply shows, since that is what is judged


@click.command("replay")
@click.option("--since", type=click.DateTime(["%Y-%m-%d"]), help="Ask only the questions from this day on.")
@click.option("--saved", is_flag=True, help="Show the last replay instead of running a new one.")
@click.option("--show", type=click.IntRange(0), default=5, show_default=True, help="How many answers to print.")
@click.option("--judge", is_flag=True, help="Go through the last replay's answers and say which are right.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures and every answer as JSON.")
@with_model_option
def command(since: datetime | None, saved: bool, show: int, judge: bool, as_json: bool, with_model: bool) -> None:
    """Show what the bot would have said to the archive's own error questions.

    Each is asked in date order, of only the threads and posts that existed at the time.
    """
    if (since or with_model) and (saved or judge):
        option = "--since" if since else "--with-model"
        raise click.UsageError(f"{option} starts a new replay, so it cannot go with --saved or --judge.")
    if judge and as_json:
        raise click.UsageError("--judge asks you questions, so it cannot go with --json.")
    with open_archive() as archive:
        if saved or judge:
            replay = load_replay(archive)
            if replay is None:
                raise SeenitError("No replay has been saved in this home by this release. Run `seenit replay` first.")
        else:
            from bot.replay.running import count_questions, run_replay

            if not archive.store.threads.count():
                raise SeenitError("There is nothing to replay. Import an archive first, with `seenit import`.")
            first_day = since.date() if since else None
            if with_model:
                agree_on_calls(archive, count_questions(archive, first_day))
            replay = run_replay(archive, first_day, assisted=with_model)
        if judge:
            _judge(archive, Review(archive, replay, MAINTAINER))
        review = Review(archive, replay, MAINTAINER)
        if as_json:
            print_json(replay_json(review))
            return
        summary = review.summary()
        for case in review.cases(review.answered(summary.caution)[: 0 if judge else show]):
            _print_case(case)
        _print_summary(summary, archive.home.settings_file)


def _judge(archive: Archive, review: Review) -> None:
    """One answer from each level in turn, since the advice needs judgements at every level."""
    bands = defaultdict(list)
    for asked in review.answered(standing="unknown"):
        bands[band_of(asked.offer.confidence if asked.offer else 0)].append(asked)
    in_turn = chain.from_iterable(zip_longest(*(bands[level] for level in sorted(bands, reverse=True))))
    for asked in filter(None, in_turn):
        for case in review.cases([asked]):
            _print_case(case)
            choices = click.Choice(["y", "n", "s", "q"], case_sensitive=False)
            choice = click.prompt("Would that have solved it? Yes, no, skip or quit", type=choices)
            click.echo()
            if choice == "q":
                return
            if choice != "s":
                archive.store.judgements.record(case.question.key, case.answer.key, choice == "y", case.fix_id)


def _print_field(label: str, text: str) -> None:
    click.echo(textwrap.fill(text, 110, initial_indent=f"  {label:<10}", subsequent_indent=" " * 12))


def _print_fix(side: ListedThread, length: int) -> None:
    for fix in filter(None, (side.fix, side.fix and side.fix.leads_to)):
        _print_field("", one_line(f"{fix.author}: {fix.text}" if fix.author else fix.text, length))
        if fix.url:
            click.echo(" " * 12 + one_line(fix.url, LONGEST_CELL))


def _ending(case: Case) -> str:
    if case.question.fix is None:
        return "No fix in its thread"
    solved = "Solved" if is_accepted(case.question.fix) else "Seems solved"
    return f"{solved} after {duration(case.waited_seconds)}" if case.waited_seconds else solved


def _print_case(case: Case) -> None:
    click.secho(f"{day(case.question.created_at)}  {one_line(case.question.title, 95)}", bold=True)
    if case.question.url:
        click.echo(f"  {'Asked':<10}{one_line(case.question.url, LONGEST_CELL)}")
    _print_field("Error", one_line(case.error, _QUOTE_CHARS))
    _print_field("The bot", f"{one_line(case.answer.title, _QUOTE_CHARS)} ({percent(case.confidence)} sure)")
    _print_fix(case.answer, _FIX_CHARS)
    _print_field("In fact", _ending(case))
    _print_fix(case.question, _QUOTE_CHARS)
    _print_field("Standing", standing_in_words(case))
    click.echo()


def _print_summary(summary: Summary, settings_file: Path) -> None:
    if summary.undated:
        click.echo(f"Left out: {counted(summary.undated, 'error question')} with no date.")
    if not summary.questions:
        click.echo("No dated thread opens with an error, so there was nothing to ask. Check --since, if you gave it.")
        return
    period = f"from {day(summary.first_asked_at)} to {day(summary.last_asked_at)}"
    click.echo(f"{counted(summary.questions, 'error question')}, {period}.\n")
    print_table(
        (">Caution", ">Answered", ">Share", ">Right", ">Wrong", ">Unknown", ">Median wait", ">Never solved", ""),
        [
            (
                f"{level.caution:.2f}",
                f"{level.answered:,}",
                percent(level.share),
                f"{level.right:,}",
                f"{level.wrong:,}",
                f"{level.unknown:,}",
                duration(level.median_wait_seconds) if level.median_wait_seconds else "-",
                f"{level.never_solved:,}",
                "your setting" if level.caution == summary.caution else "",
            )
            for level in summary.levels
        ],
    )
    click.echo("\nRight: a person linked that thread or named the same fix, or you judged it so.")
    click.echo("Median wait: how long those askers really waited for their fix.\n")
    for sentence in filter(None, (notes_in_words(summary), chat_judgements_in_words(summary))):
        click.echo(f"{sentence}\n")
    click.echo(CAUTION_IN_WORDS)
    click.echo(f"Yours is `caution = {summary.caution}`. Set it under [answers] in {settings_file}.\n")
    advice = summary.advice
    click.echo(advice.reason if advice.caution is None else f"Suggested: caution = {advice.caution}. {advice.reason}")
    if advice.judge_from is not None:
        click.echo("Judge with `seenit replay --judge`, or on the Replay page of `seenit serve`.")
