"""The asker's system and versions."""

from typing import Self

from msgspec import Struct

from knowledge.questions.log_facts import versions_in
from knowledge.questions.setups import Setup, read_setup

_MOST_VERSIONS = 4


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

    def can_use(self, systems: tuple[str, ...]) -> bool:
        """Whether a fix for those systems may suit them."""
        return not (systems and self.machine.system) or self.machine.system in systems


NOTHING_SAID = AskersSetup()
