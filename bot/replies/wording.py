"""Puts an answer together as a reply."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from bot.replies import labels
from bot.replies.error_line import error_line
from bot.replies.labels import NO_SCREENSHOTS as NO_SCREENSHOTS
from bot.replies.markdown import read_markdown, read_spans
from bot.replies.model import Block, Code, Line, Link, Quote, Reply, Span, Text, line, link, one_line, printable
from bot.replies.new_topic import new_topic_link
from index.results import Answer, Match, ScoredFix
from knowledge.errors import FoundError

_ERROR_LENGTH = 240
_FOLLOW_UP_LENGTH = 300
_TITLE_LENGTH = 150
_SHORT_TITLE_LENGTH = 70
_NAME_LENGTH = 60
_LONGEST_QUOTE = 20_000
_CREATIVE_COMMONS = re.compile(r"CC (BY(?:-[A-Z]{2})*) (\d\.\d)")


def reply_to(
    answer: Answer, *, forum: str | None = None, screenshot: bool = False, now: datetime | None = None
) -> Reply:
    """`forum` is where a new topic can be opened. `screenshot` says that the question came with an image."""
    now = now or datetime.now(UTC)
    error = answer.errors[0] if answer.errors else None
    blocks = _error_blocks(error)
    if answer.indexing:
        blocks.append(line(labels.INDEXING))
    if answer.verdict == "answer":
        return Reply((*blocks, *_solution(answer.fixes[0], now), *_nearest(answer.suggestions)))
    if answer.fixes:
        blocks += [
            line(f"{labels.heading(answer)}:"),
            *_things_to_try(answer.fixes, now),
            *_nearest(answer.suggestions),
        ]
    elif answer.suggestions:
        blocks += [line(f"{labels.heading(answer)}:"), *(_item(match, now) for match in answer.suggestions)]
    elif not answer.indexing and not (error and error.role == "wrapper"):
        blocks.append(line(f"{labels.heading(answer)}."))
    if advice := labels.next_step(answer, screenshot=screenshot):
        blocks.append(line(advice))
    return Reply(tuple(blocks), new_topic_link(forum, error) if forum else None)


def fixes_reply(
    heading: str, fixes: Sequence[ScoredFix], error: FoundError | None = None, now: datetime | None = None
) -> Reply:
    return Reply((*_error_blocks(error), line(heading), *_things_to_try(fixes, now or datetime.now(UTC))))


def list_reply(heading: str, matches: Sequence[Match], now: datetime | None = None) -> Reply:
    return Reply((line(heading), *(_item(match, now or datetime.now(UTC)) for match in matches)))


def _title(title: str, url: str | None, length: int, *, strong: bool = False) -> Link | Text:
    return link(one_line(title, length) or "Untitled", url, strong=strong)


def _item(match: Match, now: datetime) -> Line:
    fix = match.final_fix
    moment = (fix and fix.created_at) or match.created_at
    facts = [labels.state_in_list(match.kind, match.fix), *([age(moment, now)] if moment else [])]
    if gap := match.version_gap:
        facts.append(one_line(f"about {gap.name} {gap.thread}", _NAME_LENGTH))
    return line(_title(match.title, match.url, _TITLE_LENGTH), f" ({', '.join(facts)})", style="item")


def _nearest(matches: Sequence[Match]) -> list[Line]:
    parts: list[Span | str] = []
    for match in matches:
        state = labels.state_in_list(match.kind, match.fix)
        parts += [" · ", _title(match.title, match.url, _SHORT_TITLE_LENGTH), f" ({state})"]
    return [line(f"{labels.NEAREST}: ", *parts[1:], style="small")] if matches else []


def _error_blocks(error: FoundError | None) -> list[Block]:
    return [Code(error_line(error.text, _ERROR_LENGTH))] if error else []


def _solution(fix: ScoredFix, now: datetime) -> Iterator[Block]:
    yield line(f"{labels.fix_heading(fix.kind)}: ", _title(fix.title, fix.thread_url, _TITLE_LENGTH, strong=True))
    yield from _quoted(fix, now, is_headed=True)


def _things_to_try(fixes: Sequence[ScoredFix], now: datetime) -> Iterator[Block]:
    for number, fix in enumerate(fixes, 1):
        place = f"Fix {number}" if len(fixes) > 1 else "From"
        is_generated = fix.kind == "generated"
        if is_generated:
            place = f"{place}, generated" if len(fixes) > 1 else "Generated"
        basis = " based on " if is_generated and fix.url else " "
        yield line(Text(f"{place}:", strong=True), basis, _title(fix.title, fix.url, _SHORT_TITLE_LENGTH))
        yield from _quoted(fix, now, is_headed=False)


def _quoted(fix: ScoredFix, now: datetime, *, is_headed: bool) -> Iterator[Block]:
    """The title above it links to the post already, so a list spends no room on the address again."""
    is_cut = len(fix.text) > _LONGEST_QUOTE
    yield Quote(read_markdown(fix.text[:_LONGEST_QUOTE]), fix.url, is_cut or (is_headed and fix.shortened))
    if fix.change:
        yield line(*read_spans(printable(fix.change)))
    elif later := fix.follow_up:
        who = f"Later, from {one_line(later.author, _NAME_LENGTH)}" if later.author else "Later"
        yield line(link(who, later.url), ": ", *read_spans(one_line(later.text, _FOLLOW_UP_LENGTH)))
    if is_headed and (gap := fix.version_gap):
        name, old, new = (one_line(part, _NAME_LENGTH) for part in (gap.name, gap.thread, gap.asked))
        yield line(Text("Versions differ:", strong=True), f" that was {name} {old}, and you have {new}.")
    credit = line(*_credit(fix, now, is_headed=is_headed), style="small")
    if not (is_headed and fix.kind != "thread" and credit.text == labels.offered_label(fix)):
        yield credit
    if fix.leads_to:
        yield line("It points to: ", _title(fix.leads_to.title, fix.leads_to.url, _SHORT_TITLE_LENGTH))
        yield from _quoted(fix.leads_to, now, is_headed=False)


def _credit(fix: ScoredFix, now: datetime, *, is_headed: bool) -> Iterator[Span | str]:
    yield link(labels.offered_label(fix), fix.url if is_headed and fix.url != fix.thread_url else None)
    if fix.author:
        yield f"{', written' if fix.kind == 'note' and fix.url else ''} by {one_line(fix.author, _NAME_LENGTH)}"
    if fix.mailing_list:  # There may be no link, and then the reader finds the mail by list, subject and date.
        yield f" on {one_line(fix.mailing_list, _NAME_LENGTH)}"
    if fix.created_at:
        yield f", {_dated(fix.created_at, now) if is_headed or fix.mailing_list else age(fix.created_at, now)}"
    if fix.licence:
        site = re.match(r"https?://([^/]+)", fix.url or "")
        yield f" · {one_line(site[1], _NAME_LENGTH)}, " if site else " · "
        yield link(one_line(fix.licence, _NAME_LENGTH), _licence_url(fix.licence))
    if support := labels.support(fix):
        yield f" · {support}"
    if fix.shortened and not is_headed:
        yield " · shortened"


def _dated(moment: datetime, now: datetime) -> str:
    return f"{moment.day} {moment:%b %Y} ({age(moment, now)})"


def _licence_url(licence: str) -> str | None:
    found = _CREATIVE_COMMONS.fullmatch(licence)
    return found and f"https://creativecommons.org/licenses/{found[1].lower()}/{found[2]}/"


def age(moment: datetime, now: datetime) -> str:
    days = (now - moment).days
    for unit, length in (("year", 365), ("month", 30), ("day", 1)):
        if (count := days // length) > 0:
            return f"{count} {unit}{'s' * (count > 1)} ago"
    return "today"
