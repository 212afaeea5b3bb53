"""The asker's system and versions: what is kept of them, and when to ask."""

from typing import Self

from msgspec import Struct

from index.results import Answer, OfferedFix
from knowledge.questions.log_facts import versions_in
from knowledge.questions.setups import Setup, read_setup

SYSTEM_NAMES = {"linux": "Linux", "macos": "macOS", "windows": "Windows", "bsd": "BSD"}

# The word that `read_setup` knows each by, where that is not its own name.
_WORDS = {
    "bsd": "freebsd",
    "apt": "ubuntu",
    "dnf": "fedora",
    "pacman": "arch linux",
    "apk": "alpine",
    "zypper": "opensuse",
    "emerge": "gentoo",
    "nix": "nixos",
    "pkg": "freebsd",
    "brew": "homebrew",
}
_MOST_VERSIONS = 4
_AS_GOOD = 0.5  # of the best fix's confidence


class AskersSetup(Struct, frozen=True, omit_defaults=True):
    machine: Setup = Setup()
    versions: tuple[tuple[str, str], ...] = ()

    @classmethod
    def said_in(cls, words: str) -> Self:
        versions = [(name[:30], numbers[-1]) for name, numbers in versions_in(words).items()]
        return cls(read_setup(words), tuple(versions[:_MOST_VERSIONS]))

    def updated_by(self, other: "AskersSetup") -> "AskersSetup":
        versions = tuple(dict(self.versions + other.versions).items())
        return AskersSetup(self.machine.updated_by(other.machine), versions[-_MOST_VERSIONS:])

    @property
    def words(self) -> str:
        known = filter(None, (self.machine.system, self.machine.manager, self.machine.toolchain))
        return ", ".join([*(_WORDS.get(name, name) for name in known), *map(" ".join, self.versions)])

    @property
    def label(self) -> str:
        """For a sentence such as "For Windows, try this"."""
        if self.machine.system and not self.machine.manager:
            return SYSTEM_NAMES[self.machine.system]
        return "that version" if self.versions and not self.machine.system else "your system"

    def can_use(self, fix: OfferedFix) -> bool:
        return not (fix.systems and self.machine.system) or self.machine.system in fix.systems


def systems_to_ask(answer: Answer) -> tuple[str, ...]:
    """Those that the best fixes are for, where they differ by system and the question names none."""
    if answer.systems or not answer.fixes or not answer.fixes[0].systems:
        return ()
    best, *others = (*answer.fixes, *answer.alternatives)
    rivals = (fix for fix in others if fix.confidence >= _AS_GOOD * best.confidence)
    elsewhere = {system for fix in rivals if set(fix.systems).isdisjoint(best.systems) for system in fix.systems}
    return tuple(system for system in SYSTEM_NAMES if system in (*best.systems, *elsewhere)) if elsewhere else ()
