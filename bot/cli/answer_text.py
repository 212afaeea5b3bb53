"""Draws an answer in the terminal, in the same words as the bots use."""

import shutil
import textwrap
from collections.abc import Iterator

import click

from bot.cli.terminal import plain
from bot.replies import reply_to
from bot.replies.model import Block, Code, Line, Link, Mono, Quote, Span
from index.results import Answer
from knowledge.notes.advising import builtin_name

_WIDEST = 100
_SMALLEST_SHOWN = 0.05
_GLUE = "\0"  # stands for a space while wrapping, so that a command stays on one line and can be copied


def _span(span: Span) -> str:
    if isinstance(span, Mono):
        return f"`{plain(span.text)}`".replace(" ", _GLUE)
    return plain(f"{span.text} <{span.url}>" if isinstance(span, Link) and span.text != span.url else span.text)


def _line(line: Line, width: int) -> Iterator[str]:
    indents = ("- ", "  ") if line.style == "item" else ("", "")
    text = "".join(map(_span, line.spans))
    strong = any(getattr(span, "strong", False) for span in line.spans)
    wrapper = textwrap.TextWrapper(width, *indents, break_long_words=False, break_on_hyphens=False)
    for row in wrapper.wrap(text) or [""]:
        yield click.style(row.replace(_GLUE, " "), bold=strong, dim=line.style == "small")


def _block(block: Block, width: int) -> Iterator[str]:
    if isinstance(block, Quote):
        yield from (f"| {row}" for part in block.parts for row in _block(part, width - 2))
    elif isinstance(block, Code):
        yield from (click.style(f"    {row}", fg="cyan") for row in plain(block.text).splitlines())
    else:
        yield from _line(block, width)


def _explanation(answer: Answer) -> Iterator[str]:
    yield f"\nVerdict: {answer.verdict} ({answer.reason}). Below each match: what each part added, in log-odds."
    for fix in answer.fixes:
        if fix.is_builtin:
            yield f'To turn off "{fix.title}", add "{builtin_name(fix)}" to notes_off under [answers].'
    for place, match in enumerate(answer.matches, 1):
        yield f"{place:>2}. {match.title}  {match.url or ''}".rstrip()
        yield f"    confidence {match.confidence:.2f}, same problem {match.same_problem:.2f}"
        weights = sorted(match.reasons.items(), key=lambda item: -abs(item[1]))
        yield "    " + ", ".join(f"{part} {weight:+.1f}" for part, weight in weights if abs(weight) >= _SMALLEST_SHOWN)


def print_answer(answer: Answer, *, explain: bool) -> None:
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    if answer.errors:
        click.echo(f"The error, on line {answer.errors[0].line}:")
    for block in reply_to(answer).blocks:
        click.echo("\n".join(_block(block, width)))
    if explain:
        click.echo(plain("\n".join(_explanation(answer))))
