"""Writes the reference of commands and settings from the code.

    python -m scripts.references [--check]

Only what follows the mark in the page is replaced. With --check nothing is written, and a stale page is a failure.
"""

import argparse
import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from bot.cli.main import COMMANDS, cli
from bot.settings.catalog import Setting, settings_by_table

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
MARK = "<!-- The rest of this page is written by `python -m scripts.references`. Change the code, and run that. -->"


def _item(name: str, meaning: str) -> str:
    return f"- {name}: {' '.join(meaning.split())}"


def _setting(setting: Setting) -> str:
    name = f"`{setting.name} = {setting.default}`" if setting.default else f"`{setting.name}`"
    bounds = f" ({setting.bounds})" if setting.bounds else ""
    return _item(name + bounds, setting.explanation + (f" Example: `{setting.example}`" if setting.example else ""))


def settings_reference() -> Iterator[str]:
    yield "\n## Settings\n\nEach is shown with its default, if it has one."
    explained: dict[tuple[str, str, str | None], str] = {}
    for table, settings in settings_by_table().items():
        yield f"\n### `[{table}]`\n"
        repeated: dict[str, list[str]] = {}
        for setting in settings:
            first = explained.setdefault((setting.name, setting.explanation, setting.default), table)
            if first == table:
                yield _setting(setting)
            else:
                repeated.setdefault(first, []).append(f"`{setting.name}`")
        for first, names in repeated.items():
            yield _item(", ".join(names), f"As under `[{first}]`.")


def _command(command: click.Command, context: click.Context) -> Iterator[str]:
    options = [option for option in command.params if isinstance(option, click.Option) and not option.hidden]
    pieces = ["[--json]" for option in options if option.opts == ["--json"]]
    pieces += [piece for piece in command.collect_usage_pieces(context) if piece != command.options_metavar]
    # click marks its examples with a backspace.
    paragraphs = (part for part in inspect.cleandoc(command.help or "").split("\n\n") if not part.startswith("\b"))
    yield f"\n### `{' '.join([context.command_path, *pieces])}`\n\n" + "\n".join(paragraphs)
    explained = [option for option in options if option.opts != ["--json"]]
    if explained:
        yield ""
    for option in explained:
        spelling, meaning = option.get_help_record(context) or ("", "")
        yield _item(f"`{spelling}`", meaning + (f" Also `{option.envvar}`." if option.envvar else ""))
    if isinstance(command, click.Group):
        for name, inner in command.commands.items():
            yield from _command(inner, click.Context(inner, context, name))


def command_reference() -> Iterator[str]:
    yield "\n## Commands\n"
    yield "`--json` prints [JSON](json.md). A file to ask about may hold 20 MB, and `-` is standard input."
    root = click.Context(cli, info_name="seenit")
    for name in COMMANDS:
        command = cli.get_command(root, name)
        assert command
        yield from _command(command, click.Context(command, root, name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    old = PAGE.read_text("utf-8")
    new = "\n".join([old[: old.index(MARK)] + MARK, *command_reference(), *settings_reference(), ""])
    if new != old and check:
        raise SystemExit("docs/reference.md no longer matches the code. Run `python -m scripts.references`.")
    if not check:
        PAGE.write_text(new, "utf-8")


if __name__ == "__main__":
    main()
