"""Causes a note's failure, applies its fix and sees it gone."""

import subprocess

from knowledge.errors import read_errors
from knowledge.notes.builtin import advise
from knowledge.problems import SeenitError
from knowledge.questions.setups import read_setup
from scripts.builtin.recipes import Capture, Case, Recipe
from scripts.builtin.workshop import Workshop


class UnprovenError(SeenitError):
    """The failure did not happen as described, does not bring up its note, or the fix did not cure it."""


def missing_needs(recipe: Recipe, workshop: Workshop) -> list[str]:
    needs = {*recipe.needs, *(need for case in recipe.cases for need in case.needs)}
    return [need for need in sorted(needs) if not workshop.has(need)]


def prove(recipe: Recipe, workshop: Workshop) -> tuple[Capture, ...]:
    """Returns what each case printed when it failed. Raises UnprovenError."""
    captures = []
    for number, case in enumerate(recipe.cases, 1):
        workshop.lay_out(case, recipe.needs + case.needs)
        try:
            captures.append(_cause(case, workshop))
            _must_be_offered(recipe.slug, captures[-1].output)
            _cure(case, workshop)
        except (UnprovenError, subprocess.TimeoutExpired) as error:
            raise UnprovenError(f"case {number}: {error}") from error
    return tuple(captures)


def _cause(case: Case, workshop: Workshop) -> Capture:
    if case.setup:
        _must_pass(case.setup, workshop, "the setup failed")
    result = workshop.run(case.run, case.broken_env)
    output = workshop.scrub(result.stdout)
    if result.returncode == 0:
        raise UnprovenError(f"`{case.run}` did not fail:\n{output}")
    if case.shows not in output:
        raise UnprovenError(f"`{case.run}` failed without printing {case.shows!r}:\n{output}")
    return Capture(case.run, output)


def _must_be_offered(slug: str, output: str) -> None:
    keys = [advice.key for advice in advise(read_errors(output), output, read_setup(output))]
    if keys[:1] != [f"id:builtin/{slug}"]:
        raise UnprovenError(f"the output gets {keys[0] if keys else 'no note'} instead:\n{output}")


def _cure(case: Case, workshop: Workshop) -> None:
    for name, old, new in case.edits:
        path = workshop.project / name
        text = path.read_text(encoding="utf-8") if path.is_file() else ""
        if old not in text:
            raise UnprovenError(f"the fix edits {old!r}, which {name} does not hold")
        path.write_text(text.replace(old, new), encoding="utf-8")
    if case.cure:
        _must_pass(case.cure, workshop, "the fix failed")
    _must_pass(case.rerun or case.run, workshop, "it still fails after the fix")


def _must_pass(command: str, workshop: Workshop, otherwise: str) -> None:
    result = workshop.run(command)
    if result.returncode != 0:
        raise UnprovenError(f"{otherwise}: `{command}`\n{workshop.scrub(result.stdout)}")
