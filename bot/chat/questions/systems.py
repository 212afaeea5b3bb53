"""When to ask for the asker's system, and what to call it."""

from index.results import Answer
from knowledge.questions.asker import AskersSetup

SYSTEM_NAMES = {"linux": "Linux", "macos": "macOS", "windows": "Windows", "bsd": "BSD"}
_AS_GOOD = 0.5  # of the best fix's confidence


def label_of(setup: AskersSetup) -> str:
    """For a sentence such as "For Windows, try this"."""
    if setup.machine.system and not setup.machine.manager:
        return SYSTEM_NAMES[setup.machine.system]
    return "that version" if setup.versions and not setup.machine.system else "your system"


def described(setup: AskersSetup) -> str:
    """For a helper to read."""
    machine = setup.machine
    known = (SYSTEM_NAMES.get(machine.system or ""), machine.manager, machine.toolchain, *map(" ".join, setup.versions))
    return ", ".join(filter(None, known))


def systems_to_ask(answer: Answer) -> tuple[str, ...]:
    """Those that the best fixes are for, where they differ by system and the question names none."""
    if answer.setup.system or not answer.fixes or not answer.fixes[0].systems:
        return ()
    best, *others = (*answer.fixes, *answer.alternatives)
    rivals = (fix for fix in others if fix.confidence >= _AS_GOOD * best.confidence)
    elsewhere = {system for fix in rivals if set(fix.systems).isdisjoint(best.systems) for system in fix.systems}
    return tuple(system for system in SYSTEM_NAMES if system in (*best.systems, *elsewhere)) if elsewhere else ()
