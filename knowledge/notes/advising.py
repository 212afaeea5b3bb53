"""All that seenit itself knows about a paste."""

from collections.abc import Sequence

from knowledge.errors import FoundError
from knowledge.fixes import Fix
from knowledge.notes import builtin, packages
from knowledge.questions.setups import Setup

_MOST_PACKAGES = 4


def builtin_fixes(errors: Sequence[FoundError], text: str, setup: Setup) -> list[Fix]:
    """Each is worded with the error's own names, for the asker's system."""
    return [*packages.advise(errors, text, setup)[:_MOST_PACKAGES], *builtin.advise(errors, text, setup)]
