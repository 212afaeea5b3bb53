"""The `seenit` command. Each subcommand is imported only when it is called, to start quickly."""

import errno
import importlib
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from bot.cli.system_errors import cause_and_remedy
from index.processes import collect_less
from knowledge.problems import SeenitError

_INTERRUPTED = 130  # what shells report for Ctrl-C

# name: (module that holds its `command`, its line in --help)
COMMANDS = {
    "ask": ("ask", "Find the fix for a pasted error or a question."),
    "errors": ("errors", "Only read the errors in a log."),
    "import": ("import_", "Store archives and bring the index up to date."),
    "sync": ("sync", "Add a live forum or repository, or bring all up to date."),
    "sources": ("sources", "List or remove live sources."),
    "rebuild": ("rebuild", "Build the index again from the store."),
    "export": ("export", "Print every thread as JSON Lines."),
    "status": ("status", "Show what the store and the index hold."),
    "serve": ("serve", "Run the bots, the web page and the syncs."),
    "mcp": ("mcp", "Serve a coding assistant on standard input and output."),
    "init": ("init", "Write a settings file and show how to connect the bots."),
    "doctor": ("doctor", "Check tokens, permissions, the model and the index."),
    "replay": ("replay", "Show what the bot would have said to past questions."),
    "report": ("report", "Show which errors keep coming back."),
    "forget": ("forget", "Remove a thread or an author for good."),
    "backup": ("backup", "Save everything that cannot be rebuilt."),
    "restore": ("restore", "Bring back a backup."),
}


@contextmanager
def _without_tracebacks() -> Iterator[None]:
    try:
        yield
    except SeenitError as problem:
        raise click.ClickException(str(problem)) from problem
    except OSError as problem:
        if problem.errno == errno.EPIPE:
            raise  # click ends quietly, as `| head` expects
        raise click.ClickException(". ".join(cause_and_remedy(problem))) from problem
    except KeyboardInterrupt:
        click.echo("\nStopped. What was stored so far is kept.", err=True)
        raise SystemExit(_INTERRUPTED) from None


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"bot.cli.{COMMANDS[cmd_name][0]}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            close = get_close_matches(args[0].lower(), COMMANDS, n=1)
            ctx.fail(f"No such command {args[0]!r}." + (f" Did you mean {close[0]!r}?" if close else ""))
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _without_tracebacks():  # --help and --version print from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _without_tracebacks():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="seenit", prog_name="seenit")
def cli() -> None:
    """Answers a pasted error with the thread where your community solved it.

    SEENIT_HOME names the folder that holds the settings, the store and the index.
    """


def main() -> None:
    collect_less()
    # The arrays here are small, and idle BLAS and OpenMP threads would spin on the cores that embedding needs.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed, as some schedulers leave it
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115, PTH123
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    cli(prog_name="seenit")
