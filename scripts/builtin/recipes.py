"""The format of cases/*.toml: how to cause and cure the failure that a note is about."""

from pathlib import Path

import msgspec

from knowledge.problems import SeenitError

CASES = Path(__file__).parent / "cases"


class Wheel(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An empty stand-in for a published package, so that pip needs no network."""

    name: str
    version: str = "1.0"
    module: str | None = None
    requires: tuple[str, ...] = ()
    python: str | None = None
    tag: str = "py3-none-any"


class Case(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One way to meet the error. Commands are bash, run in a new folder that holds `files`."""

    needs: tuple[str, ...] = ()  # on top of the note's
    files: dict[str, str] = {}
    wheels: tuple[Wheel, ...] = ()
    setup: str | None = None
    broken_env: dict[str, str] = {}  # set for the failing run alone, to hide something that is installed
    run: str  # must fail
    shows: str  # and print this
    edits: tuple[tuple[str, str, str], ...] = ()  # the fix, as (file, old text, new text)
    cure: str | None = None  # the fix, as a command
    rerun: str | None = None  # must then pass; by default `run`


class Recipe(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    slug: str
    needs: tuple[str, ...]
    cases: tuple[Case, ...] = msgspec.field(name="case")


class Capture(msgspec.Struct, frozen=True):
    """A command that failed, and what it printed."""

    command: str
    output: str


class _CaseFile(msgspec.Struct, forbid_unknown_fields=True):
    note: list[Recipe]


def load_recipes(folder: Path = CASES) -> list[Recipe]:
    recipes: dict[str, Recipe] = {}
    for path in sorted(folder.glob("*.toml")):
        try:
            found = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=_CaseFile).note
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise SeenitError(f"{path.name}: {error}. The format is in scripts/builtin/recipes.py.") from error
        for recipe in found:
            if recipe.slug in recipes:
                raise SeenitError(f"{path.name}: the slug {recipe.slug} is taken. Give this note another.")
            recipes[recipe.slug] = recipe
    return list(recipes.values())
